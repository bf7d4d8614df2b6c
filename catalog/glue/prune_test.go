package glue_test

import (
	"errors"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/glue/gluetest"
	"github.com/s3hive/s3hive/schema"
)

// listDeprecated returns "table" if the table called name is deprecated, followed by the first value of each
// deprecated partition.
func listDeprecated(t *testing.T, fake *gluetest.Fake, name schema.TableName) []string {
	t.Helper()
	tables, err := fake.Catalog().TablesWith(t.Context(), name.Database, catalog.DeprecatedKey)
	if err != nil {
		t.Fatal(err)
	}
	var deprecated []string
	if slices.Contains(tables, name) {
		deprecated = append(deprecated, "table")
	}
	request := &sdk.GetPartitionsInput{DatabaseName: &name.Database, TableName: &name.Table}
	page, err := fake.GetPartitions(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, partition := range page.Partitions {
		if partition.Parameters[catalog.DeprecatedKey] != "" {
			deprecated = append(deprecated, partition.Values[0])
		}
	}
	return deprecated
}

func TestDeprecateReplacesPreviousMarks(t *testing.T) {
	fake := gluetest.New()
	r := catalogtest.NewRegistration(catalogtest.NewTableName(), 1, 1, "a", "b")
	registerTable(t, fake, r)
	for _, step := range []struct {
		deprecateTable bool
		partitions     []schema.Partition
		expected       []string
	}{
		{true, []schema.Partition{{Values: []string{"a"}}}, []string{"table", "a"}},
		{false, []schema.Partition{{Values: []string{"b"}}}, []string{"b"}},
		{false, nil, nil},
	} {
		if err := fake.Catalog().Deprecate(t.Context(), r.Table.Name, step.deprecateTable, step.partitions); err != nil {
			t.Fatal(err)
		}
		if actual := listDeprecated(t, fake, r.Table.Name); !slices.Equal(actual, step.expected) {
			t.Errorf("the deprecated entries are %q, expected %q", actual, step.expected)
		}
		assertRegistered(t, fake, r)
	}
}

func TestDropsAreIdempotent(t *testing.T) {
	fake := gluetest.New()
	name := catalogtest.NewTableName()
	registerTable(t, fake, catalogtest.NewRegistration(name, 1, 1, "a", "b"))
	for range 2 {
		if err := fake.Catalog().DropPartitions(t.Context(), name, []schema.Partition{{Values: []string{"b"}}}); err != nil {
			t.Fatal(err)
		}
		assertRegistered(t, fake, catalogtest.NewRegistration(name, 1, 1, "a"))
	}
	for range 2 {
		if err := fake.Catalog().DropTable(t.Context(), name); err != nil {
			t.Fatal(err)
		}
		if _, err := fake.Catalog().Table(t.Context(), name); !errors.Is(err, catalog.ErrNotFound) {
			t.Errorf("Table returned %v, expected ErrNotFound", err)
		}
	}
}
