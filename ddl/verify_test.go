package ddl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

func TestVerificationQueriesFitAthenaLimit(t *testing.T) {
	table := schema.Table{Name: schema.TableName{Database: "d", Table: "t"}, Location: "s3://b/t"}
	queries := ddl.Verification{Dialect: ddl.Athena, Table: table}
	var urls, terms []string
	for i := range 10_000 {
		urls = append(urls, fmt.Sprintf("s3://b/t/day=%d/a-run-00001.parquet", i))
		terms = append(terms, queries.FormatChecksumTerms(schema.Column{Name: fmt.Sprintf("%0250d", i)})...)
	}
	fileCount := 0
	for _, filter := range queries.FormatFileFilters(urls) {
		fileCount += strings.Count(filter, ".parquet")
		if size := len(queries.FormatSumQuery(terms[:queries.CountTermsPerQuery(terms)], filter)); size > ddl.MaxAthenaQueryBytes {
			t.Errorf("a statement has %d bytes", size)
		}
	}
	if fileCount != len(urls) {
		t.Errorf("the filters name %d of %d files", fileCount, len(urls))
	}
}

func TestFileFiltersUseThePathSyntaxOfEachEngine(t *testing.T) {
	for _, c := range []struct {
		dialect            ddl.Dialect
		location, expected string
	}{
		{ddl.Trino, "s3://b/t", `"$path" IN ('s3://b/t/f.parquet')`},
		{ddl.Athena, "s3a://b/t", `"$path" IN ('s3a://b/t/f.parquet', 's3://b/t/f.parquet')`},
		{ddl.Trino, "file:///t", `regexp_extract("$path", '[^/]*$') IN ('f.parquet')`},
		{ddl.Spark, "s3://b/t", "substring_index(input_file_name(), '/', -1) IN ('f.parquet')"},
		{ddl.Hive, "s3://b/t", "substring_index(INPUT__FILE__NAME, '/', -1) IN ('f.parquet')"},
	} {
		queries := ddl.Verification{Dialect: c.dialect, Table: schema.Table{Location: c.location}}
		if actual := queries.FormatFileFilters([]string{c.location + "/f.parquet"}); !slices.Equal(actual, []string{c.expected}) {
			t.Errorf("%s at %s: filters are %q, expected %q", c.dialect, c.location, actual, c.expected)
		}
	}
}

func TestEngineTypeNamesMatchSchemaTypes(t *testing.T) {
	for _, c := range []struct {
		engineName, schemaName string
		expected               bool
	}{
		{"VARCHAR(3)", "string", true},
		{"decimal(10, 2)", "decimal(10,2)", true},
		{"decimal", "decimal(10,2)", true},
		{"decimal(10,3)", "decimal(10,2)", false},
		{"integer", "int", true},
		{"integer", "bigint", false},
		{"real", "float", true},
		{"varbinary", "binary", true},
		{"row(a integer)", "struct<a:int>", true},
		{"array<int>", "array<int>", true},
		{"timestamp(3)", "date", false},
	} {
		if actual := ddl.MatchesTypeName(c.engineName, newColumn("c", c.schemaName).Type); actual != c.expected {
			t.Errorf("%q against %s is %t, expected %t", c.engineName, c.schemaName, actual, c.expected)
		}
	}
}
