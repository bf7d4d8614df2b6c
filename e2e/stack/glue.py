"""glue.py MOTO_ARGUMENT...: runs moto's server with patches that make its Glue behave more like the real one.

Trino requires that an empty Expression means no filter, that NumberOfBuckets has a default, that BatchGetPartition
returns UnprocessedKeys, and that column statistics can be read. Concurrent pushes require that UpdateTable rejects
a stale VersionId.
"""
import json
import threading

from moto.core.exceptions import JsonRESTError
from moto.core.responses import ActionResult
from moto.glue.responses import GlueResponse
from moto.server import main

table_lock = threading.Lock()
original_update_table = GlueResponse.update_table
original_batch_get_partition = GlueResponse.batch_get_partition


def apply_defaults(json_object):
    """Removes an empty Expression from one object of a request, and sets a missing NumberOfBuckets to 0."""
    if json_object.get("Expression") == "":
        del json_object["Expression"]
    if "StorageDescriptor" in json_object:
        json_object["StorageDescriptor"].setdefault("NumberOfBuckets", 0)
    return json_object


def parse_parameters(self):
    return json.loads(self.body, object_hook=apply_defaults)


def wrap_with_lock(handler):
    """Returns a handler that calls handler while it holds table_lock."""

    def call_with_lock(self):
        with table_lock:
            return handler(self)

    return call_with_lock


def update_table_if_latest(self):
    """Updates the table, unless the request has a VersionId that is not the latest."""
    request = self.parameters
    table = self.glue_backend.get_table(request["DatabaseName"], request["TableInput"]["Name"])
    latest_version = table.as_dict()["VersionId"]
    if request.get("VersionId", latest_version) != latest_version:
        raise JsonRESTError("ConcurrentModificationException", "the version is not the latest")
    return original_update_table(self)


def batch_get_partition(self):
    return ActionResult({**original_batch_get_partition(self).result, "UnprocessedKeys": []})


def get_empty_statistics(self):
    return ActionResult({"ColumnStatisticsList": []})


GlueResponse.parameters = property(parse_parameters)
GlueResponse.create_table = wrap_with_lock(GlueResponse.create_table)
GlueResponse.get_table = wrap_with_lock(GlueResponse.get_table)
GlueResponse.update_table = wrap_with_lock(update_table_if_latest)
GlueResponse.batch_get_partition = batch_get_partition
GlueResponse.get_column_statistics_for_table = get_empty_statistics
GlueResponse.get_column_statistics_for_partition = get_empty_statistics
main()
