"""read_parquet.py pyarrow|DuckDB|layout DIRECTORY QUERY: reads the Parquet files in DIRECTORY, and prints JSON.

python.go encodes QUERY and decodes the output.
"""
import decimal
import json
import operator
import sys

OPERATORS = {
    "=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}


def format_value(value):
    """Returns value as text, or None for NULL."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    return None if value is None else str(value)


def format_result(types, rows):
    return {
        "types": [str(column_type) for column_type in types],
        "rows": [[format_value(value) for value in row] for row in rows],
    }


def open_dataset(directory, where):
    """Returns a pyarrow dataset, and the filter where as a pyarrow expression, which is None if where is None."""
    import pyarrow
    import pyarrow.dataset as ds

    # By default INT96 is read as nanoseconds, which overflow outside the years 1677 to 2262.
    dataset = ds.dataset(directory, format=ds.ParquetFileFormat(coerce_int96_timestamp_unit="us"))
    if where is None:
        return dataset, None
    column = ds.field(where["column"])
    if where["op"] == "IS NULL":
        return dataset, column.is_null()
    value = pyarrow.scalar(where["value"]).cast(dataset.schema.field(where["column"]).type)
    return dataset, OPERATORS[where["op"]](column, value)


def read_with_pyarrow(directory, query):
    dataset, condition = open_dataset(directory, query["where"])
    table = dataset.to_table(columns=query["columns"], filter=condition)
    table.validate(full=True)
    return format_result(table.schema.types, zip(*(column.to_pylist() for column in table.columns)))


def read_with_duckdb(directory, query):
    import duckdb

    rows = duckdb.read_parquet(directory + "/**/*.parquet", hive_partitioning=True).query("files", query["sql"])
    return format_result(rows.types, rows.fetchall())


def read_layout(directory, query):
    """Returns the row group count, the number of row groups that the filter cannot skip, and the codecs."""
    dataset, condition = open_dataset(directory, query["where"])
    files = list(dataset.get_fragments())
    groups = [file.metadata.row_group(i) for file in files for i in range(file.num_row_groups)]
    return {
        "row_groups": len(groups),
        "candidates": sum(len(file.split_by_row_group(condition)) for file in files),
        "codecs": sorted({group.column(i).compression.lower() for group in groups for i in range(group.num_columns)}),
    }


OPERATIONS = {"pyarrow": read_with_pyarrow, "DuckDB": read_with_duckdb, "layout": read_layout}
operation_name, data_directory, query_json = sys.argv[1:]
json.dump(OPERATIONS[operation_name](data_directory, json.loads(query_json)), sys.stdout)
