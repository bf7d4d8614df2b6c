"""peers.py METHOD INPUT OUTPUT_DIRECTORY OPTIONS: converts INPUT with read_METHOD, and prints the elapsed seconds.
peers.py scan DIRECTORY...: prints the seconds that DuckDB needs to read each directory.
peers.py versions: prints the peers' versions.

OPTIONS is the JSON encoding of peerOptions in workloads.go.
Each peer keeps its defaults, except that it parses dates and writes Snappy. The input "-" is stdin.
"""
import glob
import json
import os
import statistics
import sys
import time
import zipfile

import duckdb
import polars
import pyarrow.csv
import pyarrow.dataset
import pyarrow.fs
import pyarrow.json
import pyarrow.parquet

SCAN_COUNT = 9


def expand_directory(source):
    """Returns the sorted paths of the files in source if it is a directory, and otherwise source itself."""
    return sorted(glob.glob(source + "/*")) if os.path.isdir(source) else source


def open_source(source):
    """Returns a binary stream for a zip archive or stdin, and otherwise the result of expand_directory."""
    if source.endswith(".zip"):  # no peer opens an archive itself
        return zipfile.ZipFile(source).open("rows.csv")
    return sys.stdin.buffer if source == "-" else expand_directory(source)


def write_duckdb(rows, target, output_kind):
    """Writes rows, which is a relation or the text of a query, to target."""
    if output_kind == "schema":
        columns = [{"name": name, "type": str(column_type)} for name, column_type in zip(rows.columns, rows.types)]
        with open(target, "w") as target_file:
            json.dump({"columns": columns}, target_file)
    elif isinstance(rows, str):
        duckdb.execute(f"COPY ({rows}) TO '{target}' (COMPRESSION snappy)")
    elif output_kind == "text":
        rows.write_csv(target)
    else:
        partition_by = ["store"] if output_kind == "partitions" else None
        rows.write_parquet(target, compression="snappy", partition_by=partition_by)


def write_polars(rows, target, output_kind):
    is_lazy = isinstance(rows, polars.LazyFrame)
    if output_kind == "text":
        (rows.sink_csv if is_lazy else rows.write_csv)(target)
    elif output_kind == "partitions":
        rows.write_parquet(target, compression="snappy", partition_by="store")
    else:
        (rows.sink_parquet if is_lazy else rows.write_parquet)(target, compression="snappy")


def write_pyarrow(rows, target, output_kind):
    if output_kind == "text":
        pyarrow.csv.write_csv(rows, target)
    elif output_kind == "partitions":
        pyarrow.parquet.write_to_dataset(rows, target, partition_cols=["store"], compression="snappy")
    else:
        pyarrow.parquet.write_table(rows, target, compression="snappy")


def read_duckdb_sniff(source, **_):
    return duckdb.read_csv(source, sample_size=-1)


def read_duckdb_csv(source, semicolons=False, **_):
    if source == "-":  # a relation would read the start of the pipe twice
        return "FROM read_csv('/dev/stdin')"
    return duckdb.read_csv(expand_directory(source), **({"sep": ";", "decimal": ","} if semicolons else {}))


def build_polars_options(semicolons=False, **_):
    return {"try_parse_dates": True, "separator": ";" if semicolons else ",", "decimal_comma": semicolons}


def read_polars_csv_eager(source, **options):
    polars_source = source + "/*" if os.path.isdir(source) else open_source(source)
    return polars.read_csv(polars_source, **build_polars_options(**options))


def read_polars_csv_streaming(source, **options):
    return polars.scan_csv(expand_directory(source), **build_polars_options(**options))


def read_pyarrow_csv(source, line_breaks=False, semicolons=False, **_):
    options = {
        "parse_options": pyarrow.csv.ParseOptions(newlines_in_values=line_breaks, delimiter=";" if semicolons else ","),
        "convert_options": pyarrow.csv.ConvertOptions(decimal_point="," if semicolons else "."),
    }
    if os.path.isdir(source):
        return pyarrow.dataset.dataset(source, format=pyarrow.dataset.CsvFileFormat(**options)).to_table()
    if source.startswith("s3://"):
        store = pyarrow.fs.S3FileSystem(endpoint_override=os.environ["AWS_ENDPOINT_URL_S3"])
        return pyarrow.csv.read_csv(store.open_input_stream(source.removeprefix("s3://")), **options)
    return pyarrow.csv.read_csv(open_source(source), **options)


def read_duckdb_json(source, **_):
    return duckdb.read_json(source)


def read_polars_jsonl_eager(source, **_):
    return polars.read_ndjson(source)


def read_polars_jsonl_streaming(source, **_):
    return polars.scan_ndjson(source)


def read_polars_json(source, **_):
    return polars.read_json(source)


def read_pyarrow_jsonl(source, **_):
    return pyarrow.json.read_json(source)


def read_duckdb_parquet(source, **_):
    return duckdb.read_parquet(source)


def read_polars_parquet_eager(source, **_):
    return polars.read_parquet(source)


def read_polars_parquet_streaming(source, **_):
    return polars.scan_parquet(source)


def read_pyarrow_parquet(source, **_):
    return pyarrow.parquet.read_table(source)


def time_conversion(method, source, output_directory, options_json):
    """Converts source with read_METHOD and the write function of the same tool, and prints the elapsed seconds."""
    tool = method.split("_")[0]
    read_rows = globals()["read_" + method]
    write_rows = globals()["write_" + tool]
    options = json.loads(options_json)
    output_kind = options.get("output")
    output_name = {"schema": "schema.json", "text": "data.csv", "partitions": "data"}.get(output_kind, "data.parquet")
    os.makedirs(output_directory)
    duckdb.execute("SET enable_progress_bar = false")  # The progress bar would go to stdout.
    if source.startswith("s3://"):  # Polars does not read AWS_ENDPOINT_URL_S3.
        os.environ["AWS_ENDPOINT_URL"] = os.environ["AWS_ENDPOINT_URL_S3"]
    start = time.perf_counter()
    write_rows(read_rows(source, **options), os.path.join(output_directory, output_name), output_kind)
    print(time.perf_counter() - start)


def time_scans(*directories):
    """Prints, for each directory, the median seconds that DuckDB needs to read every value of its Parquet files."""
    duckdb.execute("SET enable_progress_bar = false")
    seconds = {directory: [] for directory in directories}
    for directory in directories * SCAN_COUNT:
        start = time.perf_counter()
        duckdb.execute(f"SELECT bit_xor(hash(COLUMNS(*))) FROM '{directory}/*.parquet'").fetchall()
        seconds[directory].append(time.perf_counter() - start)
    print(*(statistics.median(times) for times in seconds.values()))


if sys.argv[1] == "scan":
    time_scans(*sys.argv[2:])
elif sys.argv[1:] == ["versions"]:
    print(f"DuckDB {duckdb.__version__}, Polars {polars.__version__}, pyarrow {pyarrow.__version__}")
else:
    time_conversion(*sys.argv[1:])
