"""The peer of `bench -crawl`.

crawl.py write DIRECTORY FILE_COUNT: writes the Parquet files.
crawl.py read URL: prints the seconds that pyarrow needs to read their footers, and their total row count.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs


def write_files(directory, file_count):
    """Writes file_count files of 1,000 rows each into 20 partition directories."""
    for file_index in range(int(file_count)):
        rows = range(file_index * 1000, (file_index + 1) * 1000)
        columns = {f"n{i}": [row * (i + 1) for row in rows] for i in range(6)}
        columns |= {"price": [row / 8 for row in rows], "name": [f"item {row}" for row in rows]}
        partition = os.path.join(directory, f"part={file_index % 20}")
        os.makedirs(partition, exist_ok=True)
        pq.write_table(pa.table(columns), os.path.join(partition, f"{file_index}.parquet"))


def time_footer_reads(url):
    """Lists url, reads the footers on 16 threads and unifies their schemas. Prints the seconds and the row count."""
    start = time.perf_counter()
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ["AWS_ENDPOINT_URL"]
    s3 = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1")
    entries = s3.get_file_info(fs.FileSelector(url.removeprefix("s3://"), recursive=True))

    def read_footer(info):
        with s3.open_input_file(info.path) as file:
            return pq.read_metadata(file)

    with ThreadPoolExecutor(16) as pool:
        footers = list(pool.map(read_footer, [info for info in entries if info.is_file]))
    pa.unify_schemas([footer.schema.to_arrow_schema() for footer in footers])
    print(time.perf_counter() - start, sum(footer.num_rows for footer in footers))


COMMANDS = {"write": write_files, "read": time_footer_reads}
COMMANDS[sys.argv[1]](*sys.argv[2:])
