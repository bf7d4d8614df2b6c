package catalog

import (
	"fmt"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// FormatPartitionID returns a map key for the values of a partition. Only equal lists of values have equal keys.
func FormatPartitionID(values []string) string { return fmt.Sprintf("%q", values) }

// NewSerDeMismatchError returns the conflict error for the partition with the given values, whose SerDe differs
// from that of the table called name.
func NewSerDeMismatchError(name schema.TableName, values []string) error {
	return fault.Conflict("partition %q of table %s has another format than the table", values, name).
		WithHint("choose another --table and --location")
}
