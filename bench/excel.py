"""excel.py METHOD INPUT OUTPUT_DIRECTORY OPTIONS: converts a workbook with Polars, and prints the elapsed seconds.

It takes the arguments of peers.py, and ignores METHOD and OPTIONS. fastexcel needs a separate Python environment.
"""
import os
import sys
import time

import fastexcel  # noqa: F401, or Polars would import it while it is timed
import polars
import pyarrow  # noqa: F401

input_path, output_directory = sys.argv[2:4]
os.makedirs(output_directory)
start = time.perf_counter()
polars.read_excel(input_path).write_parquet(os.path.join(output_directory, "data.parquet"), compression="snappy")
print(time.perf_counter() - start)
