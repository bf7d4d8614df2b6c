"""inputs.py FORMAT SOURCE TARGET: converts the generated CSV file SOURCE to TARGET with the function write_FORMAT."""
import bz2
import csv
import gzip
import itertools
import math
import os
import shutil
import sys
import zipfile

import duckdb

NESTED_QUERY = """SELECT id, ordered_at,
    {'id': customer_id, 'name': customer, 'address': {'country': country, 'city': city}} AS customer,
    [{'sku': sku, 'quantity': quantity + i, 'price': price} FOR i IN range(id % 4)] AS items,
    string_split(note, ' ') AS tags, paid FROM rows"""


def copy_with_duckdb(source, target, options, query="FROM rows"):
    """Writes the result of query to target with the COPY options. The query reads source as the table "rows"."""
    rows = duckdb.read_csv(source)  # noqa: F841, the query refers to this variable
    duckdb.sql(f"COPY ({query}) TO '{target}' ({options})")


def write_jsonl(source, target):
    copy_with_duckdb(source, target, "FORMAT json")


def write_nested_jsonl(source, target):
    copy_with_duckdb(source, target, "FORMAT json", NESTED_QUERY)


def write_json_array(source, target):
    copy_with_duckdb(source, target, "FORMAT json, ARRAY true")


def write_parquet(source, target):
    copy_with_duckdb(source, target, "FORMAT parquet")


def write_quoted(source, target):
    copy_with_duckdb(source, target, "FORMAT csv, FORCE_QUOTE *")


def write_zstd(source, target):
    copy_with_duckdb(source, target, "FORMAT csv, COMPRESSION zstd")


def write_gzipped(source, target):
    with open(source, "rb") as source_file, gzip.open(target, "wb", compresslevel=6) as target_file:
        shutil.copyfileobj(source_file, target_file)


def write_bzipped(source, target):
    with open(source, "rb") as source_file, bz2.open(target, "wb") as target_file:
        shutil.copyfileobj(source_file, target_file)


def write_zipped(source, target):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(source, "rows.csv")


def write_semicolons(source, target):
    """Writes CSV as a German spreadsheet does: with CRLF, semicolons and decimal commas."""
    with open(source, newline="") as source_file, open(target, "w", newline="") as target_file:
        rows = csv.reader(source_file)
        header = next(rows)
        amount_indexes = [header.index("price"), header.index("discount")]
        writer = csv.writer(target_file, delimiter=";")
        writer.writerow(header)
        for row in rows:
            for i in amount_indexes:
                row[i] = row[i].replace(".", ",")
            writer.writerow(row)


def write_thousand_files(source, target):
    """Splits the rows into at most 1,000 CSV files in the new directory target."""
    os.mkdir(target)
    with open(source, "rb") as source_file:
        header, *lines = source_file
    rows_per_file = math.ceil(len(lines) / 1000)
    for i, batch in enumerate(itertools.batched(lines, rows_per_file)):
        with open(os.path.join(target, f"{i:04}.csv"), "wb") as target_file:
            target_file.writelines((header, *batch))


def write_thousand_rows(source, target):
    """Copies the header and the first 1,000 rows."""
    with open(source, "rb") as source_file, open(target, "wb") as target_file:
        target_file.writelines(itertools.islice(source_file, 1001))


def write_late_type(source, target, rows_after=0):
    """Copies source, and makes the id non-numeric in the row that has rows_after rows after it."""
    with open(source, "rb") as source_file, open(target, "wb") as target_file:
        lines = source_file.readlines()
        lines[-1 - rows_after] = b"x" + lines[-1 - rows_after]
        target_file.writelines(lines)


def write_unsampled_type(source, target):
    """Like write_late_type, but the row is just before the last range that s3hive samples."""
    write_late_type(source, target, rows_after=2000)


duckdb.execute("SET enable_progress_bar = false")
globals()["write_" + sys.argv[1]](*sys.argv[2:])
