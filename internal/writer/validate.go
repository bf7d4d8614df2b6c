package writer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// CheckColumns returns an error if columns cannot be written with encoding, or cannot be partitioned by keys.
// An empty encoding means Parquet.
func CheckColumns(columns []schema.Column, encoding Encoding, keys []schema.PartitionField) error {
	if err := checkNestedColumns(columns, cmp.Or(encoding, Parquet)); err != nil {
		return err
	}
	_, _, err := bindKeys(keys, &Schema{Columns: columns})
	return err
}

// checkNestedColumns returns an error if encoding is a text format and one of columns is nested, and otherwise nil.
func checkNestedColumns(columns []schema.Column, encoding Encoding) *fault.Error {
	nested := slices.DeleteFunc(slices.Clone(columns), func(c schema.Column) bool { return !c.Type.Kind.IsNested() })
	if encoding == Parquet || len(nested) == 0 {
		return nil
	}
	parquetHint := "write a new table with --format parquet in place of csv"
	if encoding == CSV {
		parquetHint = "end the output's name in .parquet"
	}
	var typeFlags []string
	for _, c := range nested {
		typeFlags = append(typeFlags, fault.FormatFlag("--type", c.Name+"=string"))
	}
	return fault.BadData("column %q is nested (%s), which text cannot hold", nested[0].Name, nested[0].Type.Kind).
		WithHint("%s; if the input is JSON, %s keeps nested values as text", parquetHint, strings.Join(typeFlags, " "))
}

// ValidateKeys returns a usage error if o.PartitionBy or o.MaxPartitions is invalid.
func (o Options) ValidateKeys() error {
	if o.MaxPartitions < 0 {
		return fault.Usage("--max-partitions is negative")
	}
	for i, key := range o.PartitionBy {
		if err := key.Validate(); err != nil {
			return err
		}
		if slices.ContainsFunc(o.PartitionBy[:i], func(k schema.PartitionField) bool { return k.Name == key.Name }) {
			return newDuplicateKeyError(key.Name)
		}
	}
	return nil
}

func newDuplicateKeyError(name string) error {
	return fault.Usage("--partition-by has the key %s twice", fault.Quote(name)).WithHint("give each key once")
}

// checkKeyType returns a usage error if the type of column c is invalid for a partition key, and otherwise nil.
// unit is the time unit of a key that is derived from c, or "" if c itself is the key.
func checkKeyType(unit string, c schema.Column) *fault.Error {
	kind := c.Type.Kind
	switch {
	case unit == "" && (kind.IsText() || kind.IsInteger() || kind == schema.Date || kind == schema.Boolean):
		return nil
	case unit == "":
		err := fault.Usage(
			"column %q has the type %s, and a partition key must be a string, an integer, a date or a boolean",
			c.Name, kind)
		if kind == schema.Timestamp {
			return err.WithHint("derive a key from it: --partition-by 'dt=day(%[1]s)' in place of %[1]s", c.Name)
		}
		return err.WithHint("choose another column, or keep this one as text with --type %s=string", c.Name)
	case kind == schema.Date && unit == "hour":
		return fault.Usage("column %q is a date, which has no hour", c.Name).
			WithHint("use day() in place of hour(), or make the column a timestamp with --type %s=timestamp", c.Name)
	case !kind.IsTime():
		return fault.Usage("%s() takes a date or a timestamp, and column %q has the type %s", unit, c.Name, kind).
			WithHint("--type %[1]s=timestamp or --type %[1]s=date shows the first value that is not one; "+
				"a column that an existing table has as a string needs --widen as well", c.Name)
	}
	return nil
}
