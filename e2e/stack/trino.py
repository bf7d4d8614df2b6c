"""trino.py URL SQL: runs one statement and prints its rows as JSON lines."""
import json
import sys
import urllib.request

HEADERS = {
    "X-Trino-User": "test",
    "X-Trino-Catalog": "hive",
    "X-Trino-Schema": "default",
    "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
}

opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # The server is on loopback, so use no proxy.
url = sys.argv[1] + "/v1/statement"
body = sys.argv[2].strip().rstrip(";").encode()
while url:
    page = json.load(opener.open(urllib.request.Request(url, body, HEADERS)))
    if "error" in page:
        sys.exit("trino: " + page["error"]["message"])
    for row in page.get("data", []):
        print(json.dumps({column["name"]: value for column, value in zip(page["columns"], row)}, ensure_ascii=False))
    url = page.get("nextUri")
    body = None  # Only the first request is a POST.
