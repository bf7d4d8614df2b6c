"""compare_outputs.py OPTIONS S3HIVE_DIRECTORY PEER_DIRECTORY...: fails unless all directories contain the same rows.

It compares the row count, a checksum of each column and a checksum of whole rows. OPTIONS is the JSON encoding of
peerOptions in workloads.go. Unless it sets "untyped", values are not cast, so a date that a peer read as text differs.
"""
import json
import os
import sys

import duckdb

options_json, s3hive_directory, *peer_directories = sys.argv[1:]
options = json.loads(options_json)
output_kind = options.get("output")


def build_value_expression(name, column_type, s3hive_type, is_peer):
    """Returns SQL for the values of a column, normalized so that equal data has equal hashes for all writers."""
    expression = f'"{name}"'
    if is_peer and options.get("untyped"):
        if column_type == "VARCHAR":
            expression = f"nullif({expression}, '')"
        expression = f"CAST({expression} AS {s3hive_type})"
        column_type = s3hive_type
    if str(column_type).startswith("TIMESTAMP"):  # The unit and the UTC flag differ between writers.
        return f"epoch_us({expression})"
    if str(column_type) == "VARCHAR" and is_peer:  # pyarrow reads an empty field as "", and no input has a quoted "".
        return f"nullif({expression}, '')"
    return expression


def read_table(directory, is_peer):
    """Returns the data files in directory as a DuckDB relation."""
    if output_kind != "text":
        pattern = os.path.join(directory, "**", "*.parquet")
        return duckdb.read_parquet(pattern, hive_partitioning=output_kind == "partitions")
    if is_peer:
        return duckdb.read_csv(os.path.join(directory, "*"))
    names = read_table(peer_directories[0], is_peer=True).columns  # The text files of s3hive have no header.
    pattern = os.path.join(directory, "*.csv")
    return duckdb.read_csv(pattern, sep=";", quotechar="", header=False, names=names, na_values=r"\N")


def compute_checksums(directory, is_peer):
    """Returns the row count and the checksums of the data files in directory, keyed by a description of each."""
    table = read_table(directory, is_peer)
    s3hive_table = read_table(s3hive_directory, is_peer=False)
    s3hive_types = dict(zip(s3hive_table.columns, s3hive_table.types))
    expressions = {
        name: build_value_expression(name, column_type, s3hive_types.get(name, column_type), is_peer)
        for name, column_type in sorted(dict(zip(table.columns, table.types)).items())
    }
    aggregates = {f"column {name}": f"sum(hash({expression}))" for name, expression in expressions.items()}
    aggregates["the row count"] = "count(*)"
    aggregates["whole rows"] = f"sum(hash({', '.join(expressions.values())}))"
    return dict(zip(aggregates, table.aggregate(", ".join(aggregates.values())).fetchone()))


def summarize_output(directory, is_peer):
    """Returns the values to compare: the Hive type of each column for a schema, and otherwise the checksums."""
    if output_kind != "schema":
        return compute_checksums(directory, is_peer)
    with open(os.path.join(directory, "schema.json")) as schema_file:
        columns = json.load(schema_file)["columns"]
    return {column["name"]: column["type"].lower().replace("varchar", "string") for column in columns}


duckdb.execute("SET enable_progress_bar = false")
s3hive_summary = summarize_output(s3hive_directory, is_peer=False)
for peer_directory in peer_directories:
    peer_summary = summarize_output(peer_directory, is_peer=True)
    differing_keys = [key for key in s3hive_summary | peer_summary if s3hive_summary.get(key) != peer_summary.get(key)]
    if differing_keys:
        sys.exit(f"{os.path.basename(peer_directory)} differs from s3hive in: {', '.join(differing_keys)}")
