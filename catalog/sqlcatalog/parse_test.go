package sqlcatalog

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/schema"
)

func TestConvertToHiveType(t *testing.T) {
	for trinoType, expected := range map[string]string{
		"varchar":                           "string",
		"varchar(10)":                       "varchar(10)",
		"varbinary":                         "binary",
		"decimal(9,2)":                      "decimal(9,2)",
		"timestamp(3)":                      "timestamp",
		"timestamp(3) with time zone":       "timestamp(3) with time zone",
		"array(varchar)":                    "array<string>",
		"map(varchar, array(decimal(9,2)))": "map<string,array<decimal(9,2)>>",
		`row("at" timestamp(3), n row(a bigint))`: "struct<at:timestamp,n:struct<a:bigint>>",
	} {
		if actual := convertToHiveType(trinoType); actual != expected {
			t.Errorf("convertToHiveType(%q) = %q, expected %q", trinoType, actual, expected)
		}
	}
}

func TestParseWithClause(t *testing.T) {
	statement := `CREATE TABLE hive.db.t (
   a varchar
)
COMMENT 'first line
   format = ORC'
WITH (
   external_location = 's3://lake/it''s',
   null_format = '',
   partitioned_by = ARRAY['p','q'],
   csv_escape = '\',
   csv_separator = U&'\0009\\\+01F600',
   skip_header_line_count = 1
)`
	expected := map[string]string{
		"external_location":      "s3://lake/it's",
		"null_format":            "",
		"partitioned_by":         "ARRAY['p','q']",
		"csv_escape":             `\`,
		"csv_separator":          "\t\\😀",
		"skip_header_line_count": "1",
	}
	if actual := parseWithClause(statement); !maps.Equal(actual, expected) {
		t.Errorf("parseWithClause returned %q, expected %q", actual, expected)
	}
}

// formatUnicodeLiteral formats text as a U& literal, with an escape for each character other than printable ASCII.
func formatUnicodeLiteral(text string) string {
	var content strings.Builder
	for _, c := range text {
		switch {
		case c == '\'' || c == '\\':
			content.WriteString(strings.Repeat(string(c), 2))
		case c >= ' ' && c <= '~':
			content.WriteRune(c)
		case c <= 0xffff:
			fmt.Fprintf(&content, `\%04X`, c)
		default:
			fmt.Fprintf(&content, `\+%06X`, c)
		}
	}
	return "U&'" + content.String() + "'"
}

func FuzzWithClauseRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "\t", `\0009`, "it's',", "ü😀\n", "\x01", "\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expected string) {
		if !utf8.ValidString(expected) {
			t.Skip("a SQL literal cannot contain invalid UTF-8")
		}
		statement := "CREATE TABLE t\nWITH (\n   key = " + formatUnicodeLiteral(expected) + ",\n   other = 1\n)"
		if actual := parseWithClause(statement)["key"]; actual != expected {
			t.Errorf("parseWithClause(%q) has the value %q, expected %q", statement, actual, expected)
		}
	})
}

func TestParseSparkDescription(t *testing.T) {
	actual := parseDescription([][]string{
		{"a", "bigint", "Id"},
		{"p", "string", ""},
		{"# Partition Information", "", ""},
		{"# col_name", "data_type", "comment"},
		{"p", "string", ""},
		{"", "", ""},
		{"# Detailed Partition Information", "", ""},
		{"Location", "s3://lake/t/p=1", ""},
		{"Storage Properties", "[field.delim=,, escape.delim=], serialization.format= ]", ""},
		{"# Storage Information", "", ""},
		{"Location", "s3://lake/t", ""},
	})
	expectedColumns := []schema.DeclaredColumn{{Name: "a", Type: "bigint", Comment: "Id"}}
	if !reflect.DeepEqual(actual.columns, expectedColumns) {
		t.Errorf("the columns are %v, expected %v", actual.columns, expectedColumns)
	}
	expectedKeys := []schema.DeclaredColumn{{Name: "p", Type: "string"}}
	if !reflect.DeepEqual(actual.partitionKeys, expectedKeys) {
		t.Errorf("the partition keys are %v, expected %v", actual.partitionKeys, expectedKeys)
	}
	if location := actual.attributes["location"]; location != "s3://lake/t/p=1" {
		t.Errorf("the location is %q, expected that of the partition", location)
	}
	expectedParameters := map[string]string{"field.delim": ",", "escape.delim": "]", "serialization.format": " "}
	if !maps.Equal(actual.serde.Parameters, expectedParameters) {
		t.Errorf("the SerDe parameters are %q, expected %q", actual.serde.Parameters, expectedParameters)
	}
}

func TestDecodeHiveParameter(t *testing.T) {
	for _, c := range []struct{ key, value, expected string }{
		{"field.delim", `\t`, "\t"},
		{"field.delim", `\u0001`, "\x01"},
		{"field.delim", "", " "},
		{"separatorChar", "", " "},
		{"comment", "", ""},
		{"comment", `invalid \q`, `invalid \q`},
	} {
		if actual := decodeHiveParameter(c.key, c.value); actual != c.expected {
			t.Errorf("decodeHiveParameter(%q, %q) = %q, expected %q", c.key, c.value, actual, c.expected)
		}
	}
}

func TestIsNotFound(t *testing.T) {
	for rejection, expected := range map[engine.Error]bool{
		{Code: "TABLE_NOT_FOUND"}:                     true,
		{Code: "SCHEMA_NOT_FOUND"}:                    true,
		{Message: "[TABLE_OR_VIEW_NOT_FOUND] db.t"}:   true,
		{Message: "SemanticException [Error 10001]:"}: true,
		{Code: "CATALOG_NOT_FOUND"}:                   false,
		{Code: "PERMISSION_DENIED"}:                   false,
	} {
		if actual := isNotFound(&rejection); actual != expected {
			t.Errorf("isNotFound(%#v) = %t, expected %t", rejection, actual, expected)
		}
	}
}

func TestFormatDropPartition(t *testing.T) {
	table := schema.Table{
		Name:          schema.TableName{Database: "db", Table: "t"},
		PartitionKeys: []schema.Column{{Name: "p"}, {Name: "q"}},
	}
	for dialect, expected := range map[ddl.Dialect]string{
		ddl.Hive:  "ALTER TABLE `db`.`t` DROP IF EXISTS PARTITION (`p` = 'a', `q` = 'it\\'s')",
		ddl.Trino: "CALL system.unregister_partition('db', 't', ARRAY['p', 'q'], ARRAY['a', 'it''s'])",
	} {
		actual := formatDropPartition(dialect, table, schema.Partition{Values: []string{"a", "it's"}})
		if actual != expected {
			t.Errorf("the statement for %s is %q, expected %q", dialect, actual, expected)
		}
	}
}
