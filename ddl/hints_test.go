package ddl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func TestDialectHintsWork(t *testing.T) {
	newTable := func(columnCount int, name string, storage schema.Storage) schema.Table {
		table := newParquetTable()
		table.Storage = storage
		table.Columns = nil
		for i := range columnCount {
			table.Columns = append(table.Columns, newColumn(fmt.Sprint(name, i), "int"))
		}
		return table
	}
	parquet := schema.Storage{Format: schema.Parquet}
	quoted := schema.Storage{Format: schema.QuotedText, Delimiter: ","}
	longName := strings.Repeat("c", 200)
	hive := ddl.Options{}
	athena := ddl.Options{Dialect: ddl.Athena}
	redshift := ddl.Options{Dialect: ddl.Redshift}
	trino := ddl.Options{Dialect: ddl.Trino}
	redshiftIfNotExists := ddl.Options{Dialect: ddl.Redshift, IfNotExists: true}
	for _, c := range []struct {
		table          schema.Table
		invalid, valid ddl.Options
		hint           string
	}{
		{newTable(1, "c", parquet), redshiftIfNotExists, redshift, "omit --if-not-exists"},
		{newTable(1600, "c", parquet), redshift, hive, "another --dialect"},
		{newTable(1, longName, parquet), redshift, hive, "another --dialect"},
		{newTable(1, "c", quoted), trino, hive, "another --dialect"},
		{newTable(1, "a,b", parquet), trino, hive, "another --dialect"},
		{newTable(1, "it's", parquet), hive, trino, "another --dialect"},
		{newTable(1500, longName, parquet), athena, hive, "omit --dialect athena"},
	} {
		if _, err := ddl.Create(c.table, c.invalid); !strings.Contains(fault.Hint(err), c.hint) {
			t.Errorf("error is %v with the hint %q, expected %q", err, fault.Hint(err), c.hint)
		}
		if _, err := ddl.Create(c.table, c.valid); err != nil {
			t.Errorf("following %q gave %v", c.hint, err)
		}
	}
	// No dialect allows a control character, so the hint must not suggest another dialect.
	if _, err := ddl.Create(newTable(1, "a\tb", parquet), hive); fault.Hint(err) != "change the name" {
		t.Errorf("error is %v with the hint %q", err, fault.Hint(err))
	}
}
