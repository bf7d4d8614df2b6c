// Package catalogtest contains the contract tests that every [catalog.Catalog] must pass. Start at [Run].
package catalogtest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// Subject is a catalog under test.
type Subject struct {
	// Open returns a new client of the catalog.
	Open func(t *testing.T) catalog.Catalog
	// PutFile writes a data file, for a catalog that discovers partitions by their directories. It may be nil.
	PutFile func(t *testing.T, url, content string)
	// Concurrency is the number of concurrent calls of Register to test. It is 0 for an emulator that loses updates.
	Concurrency int
}

// Run runs the contract tests against s, as parallel subtests of t.
func Run(t *testing.T, s Subject) {
	for name, test := range map[string]func(*testing.T){
		"NotFound":               s.testNotFound,
		"StorageFormats":         s.testStorageFormats,
		"SchemaChanges":          s.testSchemaChanges,
		"ConcurrentRegistration": s.testConcurrentRegistration,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// NewRegistration returns the registration for commit of a text table with columnCount bigint columns c0, c1, ....
// If there are partitionValues, the table has the string key p and one partition for each value. The nth partition
// was added by commit n, or by commit if that is smaller.
func NewRegistration(name schema.TableName, commit int64, columnCount int, partitionValues ...string) catalog.Registration {
	r := catalog.Registration{
		Table: schema.Table{
			Name:     name,
			Location: "s3://lake/" + name.Database + "/" + name.Table,
			Storage:  schema.TextStorage(";"),
		},
		Stamp: catalog.Stamp{Ledger: "l", Commit: commit},
	}
	for i := range columnCount {
		column := schema.Column{Name: fmt.Sprint("c", i), Type: schema.Type{Kind: schema.BigInt}}
		r.Table.Columns = append(r.Table.Columns, column)
	}
	if len(partitionValues) > 0 {
		r.Table.PartitionKeys = []schema.Column{{Name: "p"}}
	}
	for i, value := range partitionValues {
		r.Partitions = append(r.Partitions, catalog.Partition{Values: []string{value}, Commit: min(int64(i+1), commit)})
	}
	return r
}

// NewTableName returns the name of a table in a database with a random name, which does not exist.
func NewTableName() schema.TableName {
	return schema.TableName{Database: "c" + strings.ToLower(rand.Text()[:10]), Table: "t"}
}

// AssertRegistered fails the test unless c has the columns, keys, storage and location of expected.Table, and exactly
// the expected partitions. It returns the entry that c has.
func AssertRegistered(t *testing.T, c catalog.Catalog, expected catalog.Registration) catalog.Entry {
	t.Helper()
	actual, err := c.Table(t.Context(), expected.Table.Name)
	if err != nil || !ddl.Extends(actual.Table, expected.Table) || !ddl.Extends(expected.Table, actual.Table) {
		t.Fatalf("Table returned %+v, %v\nexpected %+v", actual, err, expected.Table)
	}
	partitions, err := c.Partitions(t.Context(), actual.Table)
	if err != nil || len(partitions) != len(expected.Partitions) {
		t.Fatalf("Partitions returned %v, %v; expected %v", partitions, err, expected.Partitions)
	}
	for _, expectedPartition := range expected.Partitions {
		expectedLocation := expected.Table.PartitionLocation(expectedPartition.Partition)
		isExpected := func(p schema.Partition) bool {
			return slices.Equal(p.Values, expectedPartition.Values) && ddl.SameLocation(p.Location, expectedLocation)
		}
		if !slices.ContainsFunc(partitions, isExpected) {
			t.Fatalf("partition %v is not among %v", expectedPartition, partitions)
		}
	}
	return actual
}

// putPartitionFiles writes a file with one row to each partition of r, unless s.PutFile is nil.
func (s Subject) putPartitionFiles(t *testing.T, r catalog.Registration) {
	if s.PutFile == nil {
		return
	}
	for _, partition := range r.Partitions {
		s.PutFile(t, r.Table.PartitionLocation(partition.Partition)+"/f", "1\n")
	}
}

// registerAndAssert writes the partition files of r, registers r in c, and calls [AssertRegistered] with expected.
func (s Subject) registerAndAssert(t *testing.T, c catalog.Catalog, r, expected catalog.Registration) catalog.Entry {
	t.Helper()
	s.putPartitionFiles(t, r)
	if err := c.Register(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return AssertRegistered(t, c, expected)
}

// testNotFound checks that a missing table and a missing database are reported as [catalog.ErrNotFound].
func (s Subject) testNotFound(t *testing.T) {
	c := s.Open(t)
	name := NewTableName()
	_, tableErr := c.Table(t.Context(), name)
	_, databaseErr := c.DatabaseLocation(t.Context(), name.Database)
	if !errors.Is(tableErr, catalog.ErrNotFound) || !errors.Is(databaseErr, catalog.ErrNotFound) {
		t.Fatalf("Table returned %v and DatabaseLocation %v, expected ErrNotFound", tableErr, databaseErr)
	}
}

// testStorageFormats registers one table with each storage format in turn, and checks that it is read back unchanged.
func (s Subject) testStorageFormats(t *testing.T) {
	c := s.Open(t)
	name := NewTableName()
	for i, storage := range []schema.Storage{
		{Format: schema.Text, Delimiter: "\t", HeaderLines: 1},
		{Format: schema.QuotedText, Delimiter: ",", Quote: `"`},
		{Format: schema.Parquet},
	} {
		r := NewRegistration(name, int64(i+1), 0)
		r.Table.Storage = storage
		r.Table.Columns = []schema.Column{{Name: "a"}}
		if storage.Format == schema.Parquet {
			nested := schema.StructOf(
				schema.Field{Name: "at", Type: schema.Type{Kind: schema.Timestamp}},
				schema.Field{Name: "n", Type: schema.DecimalOf(9, 2)})
			r.Table.Columns[0].Type = schema.MapOf(schema.Type{}, schema.ArrayOf(nested))
		}
		actual := s.registerAndAssert(t, c, r, r)
		if actual.Storage != storage || actual.Stamp != r.Stamp || len(actual.Properties) > 0 {
			t.Errorf("the entry is %+v, expected the storage %+v, the stamp %v and no properties", actual, storage, r.Stamp)
		}
	}
}

// testSchemaChanges checks that Register adds and retypes columns and changes partition keys, that it preserves
// comments and properties, that it ignores an older commit, and that it rejects another location.
func (s Subject) testSchemaChanges(t *testing.T) {
	c := s.Open(t)
	name := NewTableName()
	first := NewRegistration(name, 1, 1, "a")
	first.Table.Comment = "it's"
	first.Table.Properties = map[string]string{"team": "x"}
	first.Table.Columns[0].Comment = "Id"
	s.registerAndAssert(t, c, first, first)

	second := NewRegistration(name, 2, 2, "a", "b")
	s.registerAndAssert(t, c, second, second)
	s.registerAndAssert(t, c, first, second)

	retyped := NewRegistration(name, 3, 2, "a", "b")
	retyped.Table.Columns[0].Type = schema.Type{Kind: schema.Double}
	actual := s.registerAndAssert(t, c, retyped, retyped)
	if actual.Comment != "it's" || actual.Properties["team"] != "x" || actual.Columns[0].Comment != "Id" {
		t.Errorf("a comment or a property is missing from %+v", actual)
	}

	rekeyed := NewRegistration(name, 4, 1, "z")
	rekeyed.Table.PartitionKeys[0].Name = "q"
	rekeyed.Stamp = catalog.Stamp{}
	s.registerAndAssert(t, c, rekeyed, rekeyed)

	rekeyed.Table.Location += "2"
	if err := c.Register(t.Context(), rekeyed); !errors.Is(err, fault.ErrConflict) {
		t.Errorf("Register at another location returned %v, expected a conflict", err)
	}
}

// testConcurrentRegistration registers s.Concurrency successive commits at once, and checks that the last one prevails.
func (s Subject) testConcurrentRegistration(t *testing.T) {
	if s.Concurrency == 0 {
		t.Skip("the server loses concurrent updates")
	}
	name := NewTableName()
	var partitionValues []string
	var latest catalog.Registration
	var group sync.WaitGroup
	for i := range s.Concurrency {
		partitionValues = append(partitionValues, fmt.Sprint("v", i))
		c := s.Open(t)
		r := NewRegistration(name, int64(i+1), 1+i/2, partitionValues...)
		s.putPartitionFiles(t, r)
		latest = r
		group.Go(func() {
			if err := c.Register(t.Context(), r); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	AssertRegistered(t, s.Open(t), latest)
}
