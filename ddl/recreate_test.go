package ddl_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/schema"
)

func TestDefinitionIsAcceptedBeforeTheTableIsDropped(t *testing.T) {
	old := newTextTable()
	next := newTextTable()
	next.Storage = schema.Storage{Format: schema.Parquet}
	next.Properties["external.table.purge"] = "true"
	for _, dialect := range ddl.Dialects() {
		statements, _, err := ddl.Alter(old, next, ddl.Options{Dialect: dialect})
		if err != nil {
			t.Fatal(err)
		}
		firstCreate := slices.IndexFunc(statements, func(s string) bool { return strings.HasPrefix(s, "CREATE") })
		if firstCreate > slices.Index(statements, "DROP TABLE IF EXISTS "+dialect.TableName(old.Name)) {
			t.Errorf("%s drops the table first", dialect)
		}
		if strings.Contains(statements[firstCreate], "purge") {
			t.Errorf("in %s, dropping the staging table deletes the files", dialect)
		}
	}
}

func TestTrinoAltersInPlaceOnlyWhereEveryStepReadsCorrectly(t *testing.T) {
	old := newParquetTable()
	next := newParquetTable()
	old.Columns = []schema.Column{newColumn("a", "int"), newColumn("unused", "int"), newColumn("b", "int")}
	next.Columns = []schema.Column{newColumn("a", "int"), newColumn("b", "int"), newColumn("c", "double")}
	expected := []string{`ALTER TABLE "ext"."p" ADD COLUMN "c" DOUBLE`, `ALTER TABLE "ext"."p" DROP COLUMN "unused"`}
	if statements := ddl.AlterInPlace(old, next, ddl.Trino); !slices.Equal(statements, expected) {
		t.Errorf("statements are %q, expected %q", statements, expected)
	}
	if _, recreated, err := ddl.Alter(old, next, ddl.Options{Dialect: ddl.Trino}); err != nil || !recreated {
		t.Errorf("the printed script does not recreate the table (%v)", err)
	}

	retyped := next
	oldText := old
	nextText := next
	retyped.Columns = []schema.Column{newColumn("a", "double"), newColumn("b", "int")}
	oldText.Storage = schema.TextStorage(";")
	nextText.Storage = oldText.Storage
	statements := slices.Concat(ddl.AlterInPlace(old, retyped, ddl.Trino), ddl.AlterInPlace(oldText, nextText, ddl.Trino))
	if statements != nil {
		t.Errorf("a new type or a text table gave %q, expected no statement", statements)
	}
}
