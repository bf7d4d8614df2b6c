package catalog_test

import (
	"context"
	"errors"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// stubDetector is a [catalog.SparkDetector] with a fixed result.
type stubDetector struct {
	catalog.Catalog
	isSpark bool
	err     error
}

func (d stubDetector) IsSpark(context.Context) (bool, error) { return d.isSpark, d.err }

func TestCheckSparkReads(t *testing.T) {
	errProbe := errors.New("probe failed")
	text := schema.TextStorage(",")
	withHeader := schema.Table{Location: "s3://lake/t", Storage: text}
	withHeader.Storage.HeaderLines = 1
	newTable := func(location string, storage schema.Storage, keyNames ...string) schema.Table {
		table := schema.Table{Location: location, Storage: storage}
		for _, name := range keyNames {
			table.PartitionKeys = append(table.PartitionKeys, schema.Column{Name: name})
		}
		return table
	}
	for _, c := range []struct {
		name     string
		detector catalog.Catalog
		dialect  ddl.Dialect
		table    schema.Table
		expected error
	}{
		{"header", nil, ddl.Spark, withHeader, fault.ErrConflict},
		{"hidden table directory", nil, ddl.Spark, newTable("s3://lake/_t/", text), fault.ErrConflict},
		{"hidden last key", nil, ddl.Spark, newTable("s3://lake/t", text, "p", "_q"), fault.ErrConflict},
		{"hidden ancestors", nil, ddl.Spark, newTable("s3://lake/_t", text, "_p", "q"), nil},
		{"Parquet", nil, ddl.Spark, newTable("s3://lake/_t", schema.Storage{Format: schema.Parquet}), nil},
		{"no catalog", nil, ddl.Hive, withHeader, nil},
		{"Hive server", stubDetector{}, ddl.Hive, withHeader, nil},
		{"Spark server", stubDetector{isSpark: true}, ddl.Hive, withHeader, fault.ErrConflict},
		{"failed probe", stubDetector{err: errProbe}, ddl.Hive, withHeader, errProbe},
		{"no probe for a readable table", stubDetector{err: errProbe}, ddl.Hive, newTable("s3://lake/t", text), nil},
	} {
		if err := catalog.CheckSparkReads(t.Context(), c.detector, c.dialect, c.table); !errors.Is(err, c.expected) {
			t.Errorf("%s: CheckSparkReads returned %v, expected %v", c.name, err, c.expected)
		}
	}
}
