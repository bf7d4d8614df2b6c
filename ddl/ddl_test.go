package ddl_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func newColumn(name, typeName string) schema.Column {
	t, err := schema.ParseType(typeName)
	if err != nil {
		panic(err)
	}
	return schema.Column{Name: name, Type: t}
}

func newTextTable() schema.Table {
	return schema.Table{
		Name: schema.TableName{Database: "ext", Table: "t"}, Location: "s3a://lake/it's/${env:X}",
		Storage: schema.TextStorage(";"),
		Comment: "a; -- b\n\\", Properties: map[string]string{"team": "o'brien"},
		Columns: []schema.Column{
			{Name: "date", Comment: "Date'); DROP TABLE t; --"},
			newColumn("code", "varchar(512)"), newColumn("price", "decimal(38,2)"), newColumn("at", "timestamp"),
		},
	}
}

func newParquetTable() schema.Table {
	return schema.Table{
		Name: schema.TableName{Database: "ext", Table: "p"}, Location: "s3://lake/p",
		Storage: schema.Storage{Format: schema.Parquet},
		Columns: []schema.Column{
			newColumn("a", "tinyint"), newColumn("b", "int"), newColumn("c", "float"),
			newColumn("d", "double"), newColumn("e", "binary"),
			newColumn("f", "array<struct<user:string,tags:map<string,bigint>>>"),
		},
	}
}

// assertGoldenFile compares statements with a file in testdata, which go test -update rewrites.
func assertGoldenFile(t *testing.T, name string, statements []string) {
	t.Helper()
	path := filepath.Join("testdata", name+".sql")
	actual := ddl.Script(statements)
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if expected, err := os.ReadFile(path); err != nil || actual != string(expected) {
		t.Errorf("%s differs (%v); actual:\n%s", path, err, actual)
	}
}

func TestCreateMatchesGoldenFiles(t *testing.T) {
	for _, dialect := range ddl.Dialects() {
		text, err := ddl.Create(newTextTable(), ddl.Options{Dialect: dialect, CreateDatabase: true})
		if err != nil {
			t.Fatal(err)
		}
		parquet, err := ddl.Create(newParquetTable(), ddl.Options{Dialect: dialect})
		if err != nil {
			t.Fatal(err)
		}
		assertGoldenFile(t, "create_"+string(dialect), append(text, parquet...))
	}
}

func TestPropertiesThatWouldChangeValuesAreRejected(t *testing.T) {
	for key, value := range map[string]string{
		"skip.header.line.count": "1", "field.delim": ",", "EXTERNAL": "FALSE", "serialization.null.format": "",
		"a\nb": "",
	} {
		table := newTextTable()
		table.Properties = map[string]string{key: value}
		if _, err := ddl.Create(table, ddl.Options{}); !errors.Is(err, fault.ErrUsage) {
			t.Errorf("property %q: error is %v, expected a usage error", key, err)
		}
	}
}
