"""prepare.py s3|glue: creates the bucket or the default database. It fails until the server is ready."""
import sys

import boto3

client = boto3.client(sys.argv[1])
if sys.argv[1] == "s3":
    if "lake" not in [bucket["Name"] for bucket in client.list_buckets()["Buckets"]]:
        client.create_bucket(Bucket="lake")
    client.put_object(Bucket="lake", Key="_ready", Body=b"x")
    client.delete_object(Bucket="lake", Key="_ready")
else:
    try:
        client.create_database(DatabaseInput={"Name": "default"})
    except client.exceptions.AlreadyExistsException:
        pass
