package ddl

import (
	"strings"

	"github.com/s3hive/s3hive/schema"
)

// NormalizeS3Location returns an s3://, s3a:// or s3n:// location in the form that AWS services require, with s3:// and one
// final slash, and true. It returns any other location unchanged, and false.
func NormalizeS3Location(location string) (string, bool) {
	scheme, path, _ := strings.Cut(location, "://")
	switch scheme {
	case "s3", "s3a", "s3n":
		return "s3://" + strings.TrimRight(path, "/") + "/", true
	}
	return location, false
}

// SameLocation reports whether the URLs a and b name the same directory. It ignores final slashes,
// the variant of the S3 scheme, and a file: scheme.
func SameLocation(a, b string) bool {
	return normalizeLocation(a) == normalizeLocation(b)
}

// normalizeLocation returns location with s3:// for any S3 scheme, without a file: scheme and without final slashes.
func normalizeLocation(location string) string {
	location, _ = NormalizeS3Location(location)
	if path, isLocal := strings.CutPrefix(location, "file:"); isLocal {
		location = "/" + strings.TrimLeft(path, "/")
	}
	return strings.TrimRight(location, "/")
}

// HasDefaultLocation reports whether partition is located at its default path, key=value below the location of table.
func HasDefaultLocation(table schema.Table, partition schema.Partition) bool {
	defaultLocation := table.PartitionLocation(schema.Partition{Values: partition.Values})
	return SameLocation(table.PartitionLocation(partition), defaultLocation)
}
