package glue_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/glue/gluetest"
)

func TestContract(t *testing.T) {
	fake := gluetest.New()
	openCatalog := func(*testing.T) catalog.Catalog { return fake.Catalog() }
	catalogtest.Run(t, catalogtest.Subject{Open: openCatalog, Concurrency: 16})
}

// registerTable registers r in fake, and returns the names of the actions that this called.
func registerTable(t *testing.T, fake *gluetest.Fake, r catalog.Registration) []string {
	t.Helper()
	fake.TakeCalls()
	if err := fake.Catalog().Register(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return fake.TakeCalls()
}

// assertRegistered extends [catalogtest.AssertRegistered] with a check of the column count of the partitions.
func assertRegistered(t *testing.T, fake *gluetest.Fake, expected catalog.Registration) {
	t.Helper()
	name := catalogtest.AssertRegistered(t, fake.Catalog(), expected).Name
	request := &sdk.GetPartitionsInput{DatabaseName: &name.Database, TableName: &name.Table}
	page, err := fake.GetPartitions(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, partition := range page.Partitions {
		if actual := len(partition.StorageDescriptor.Columns); actual != len(expected.Table.Columns) {
			t.Fatalf("partition %v has %d columns, expected %d", partition.Values, actual, len(expected.Table.Columns))
		}
	}
}

func TestCallCountIsIndependentOfPartitionCount(t *testing.T) {
	var callCounts []int
	for _, partitionCount := range []int{1, 1100} {
		fake := gluetest.New()
		name := catalogtest.NewTableName()
		var values []string
		for i := range partitionCount + 1 {
			values = append(values, fmt.Sprint(i))
		}
		fake.FailNextPartitions("ThrottlingException")
		registerTable(t, fake, catalogtest.NewRegistration(name, int64(partitionCount), 1, values[:partitionCount]...))
		next := catalogtest.NewRegistration(name, int64(partitionCount+1), 1, values...)
		callCounts = append(callCounts, len(registerTable(t, fake, next)))
		rerunCalls := registerTable(t, fake, next)
		if !slices.Equal(rerunCalls, []string{"GetTable"}) {
			t.Errorf("a rerun called %v, expected only GetTable", rerunCalls)
		}

		withNewColumn := catalogtest.NewRegistration(name, 2000, 2, values...)
		registerTable(t, fake, withNewColumn)
		assertRegistered(t, fake, withNewColumn)
		unpartitioned := catalogtest.NewRegistration(name, 2001, 1)
		registerTable(t, fake, unpartitioned)
		assertRegistered(t, fake, unpartitioned)
	}
	if callCounts[0] != callCounts[1] {
		t.Errorf("adding a partition took %v calls, expected equal counts", callCounts)
	}
}

// At each call in turn, the request fails, its response is lost, or a later commit is registered concurrently.
func TestRegisterConvergesAfterEveryInterruption(t *testing.T) {
	name := catalogtest.NewTableName()
	first := catalogtest.NewRegistration(name, 1, 1, "a")
	second := catalogtest.NewRegistration(name, 2, 2, "a", "b")
	third := catalogtest.NewRegistration(name, 3, 3, "a", "b", "c")
	for _, delimiter := range []string{";", "|"} {
		first.Table.Storage.Delimiter = delimiter
		for _, isConcurrent := range []bool{false, true} {
			for interruptAt := 1; ; interruptAt++ {
				fake := gluetest.New()
				registerTable(t, fake, first)
				expected := second
				hookCount := 0
				fake.SetHook(func(string, bool) error {
					hookCount++
					if hookCount != interruptAt {
						return nil
					}
					if !isConcurrent {
						return errors.New("connection lost")
					}
					expected = third
					return fake.Catalog().Register(t.Context(), third)
				})
				err := fake.Catalog().Register(t.Context(), second)
				fake.SetHook(nil)
				if err != nil {
					registerTable(t, fake, second)
				}
				assertRegistered(t, fake, expected)
				if hookCount < interruptAt {
					break
				}
			}
		}
	}
}
