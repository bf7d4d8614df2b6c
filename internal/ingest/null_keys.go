package ingest

import (
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/schema"
)

const nullKeyProblem = "Glue fails every query that filters on an integer key with a NULL partition"

// retypeNullIntegerKeys makes a string of each integer partition key that gets a NULL, in metadata and in result.
// Directory names stay valid and data files hold no key, so nothing is rewritten. A type that the user forced is
// bad data, and that of an existing table is a conflict unless l.mayWiden is set.
func (l *layout) retypeNullIntegerKeys(metadata *table.Metadata, result *convert.Result) error {
	mayRetype := l.target == nil || l.mayWiden
	for i := range metadata.PartitionKeys {
		key := &metadata.PartitionKeys[i]
		if !key.Type.Kind.IsInteger() {
			continue
		}
		column := new(convert.Column) // A fixed key has no column in result.
		if index := slices.IndexFunc(result.Columns, func(c convert.Column) bool { return c.Name == key.Name }); index >= 0 {
			column = &result.Columns[index]
		}
		getsNull := column.Nulls > 0 || l.keys[i].fixedValue == schema.NullPartition
		hasNull := slices.ContainsFunc(metadata.Partitions, func(partition table.Partition) bool {
			return partition.Values[i] == schema.NullPartition
		})
		isAffected := getsNull || hasNull && mayRetype
		if !isAffected {
			continue
		}
		switch {
		case column.Forced && mayRetype:
			return fault.BadData("partition key %s is forced to %s and has a NULL partition; %s", fault.Quote(key.Name), key.Type, nullKeyProblem).
				WithHint("force it to string instead, or omit its type")
		case mayRetype:
			result.Warnings = append(result.Warnings,
				fmt.Sprintf("partition key %q is a string and not %s, because %s", key.Name, key.Type, nullKeyProblem))
			key.Type = schema.Type{Kind: schema.String}
			column.Type = key.Type
		case hasNull:
			result.Warnings = append(
				result.Warnings,
				fmt.Sprintf(
					"partition key %q is %s, and %s; the next push of rows with --widen makes it a string",
					key.Name,
					key.Type,
					nullKeyProblem,
				),
			)
		default:
			hint := "--widen makes the key a string, and rewrites no file"
			if l.target.Evolve == evolveNever {
				hint = "without --evolve never, " + hint
			}
			return fault.Conflict("partition key %s is %s and would get a NULL partition; %s", fault.Quote(key.Name), key.Type, nullKeyProblem).
				WithHint("%s", hint)
		}
	}
	return nil
}
