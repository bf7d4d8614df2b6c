package glue_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/smithy-go"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/catalogtest"
	"github.com/s3hive/s3hive/catalog/glue/gluetest"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// newIndexedTable registers a table with the key p, two partitions and the index "by_p".
func newIndexedTable(t *testing.T) (*gluetest.Fake, catalog.Registration) {
	t.Helper()
	fake := gluetest.New()
	first := catalogtest.NewRegistration(catalogtest.NewTableName(), 1, 1, "a", "b")
	registerTable(t, fake, first)
	name := first.Table.Name
	_, err := fake.CreatePartitionIndex(t.Context(), &sdk.CreatePartitionIndexInput{
		DatabaseName: &name.Database, TableName: &name.Table,
		PartitionIndex: &types.PartitionIndex{IndexName: new("by_p"), Keys: []string{"p"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	fake.TakeCalls()
	return fake, first
}

func deleteIndex(t *testing.T, fake *gluetest.Fake, name schema.TableName) {
	t.Helper()
	_, err := fake.DeletePartitionIndex(t.Context(), &sdk.DeletePartitionIndexInput{
		DatabaseName: &name.Database, TableName: &name.Table, IndexName: new("by_p"),
	})
	if err != nil {
		t.Fatal(err)
	}
}

// denyCall makes every call of the action deniedCall fail with AccessDeniedException.
func denyCall(fake *gluetest.Fake, deniedCall string) {
	fake.SetHook(func(call string, _ bool) error {
		if call == deniedCall {
			return &smithy.GenericAPIError{Code: "AccessDeniedException"}
		}
		return nil
	})
}

// newRekeyedRegistration returns commit 2 with these keys, and one partition if there are any.
func newRekeyedRegistration(name schema.TableName, keys ...schema.Column) catalog.Registration {
	next := catalogtest.NewRegistration(name, 2, 1)
	next.Table.PartitionKeys = keys
	if len(keys) > 0 {
		next.Partitions = []catalog.Partition{{Values: slices.Repeat([]string{"7"}, len(keys)), Commit: 2}}
	}
	return next
}

func TestIndexForbidsKeyChangeAndKeepsPartitions(t *testing.T) {
	for change, keys := range map[string][]schema.Column{
		"renamed": {{Name: "q"}},
		"retyped": {{Name: "p", Type: schema.Type{Kind: schema.Int}}},
		"moved":   {{Name: "q"}, {Name: "p"}},
		"removed": nil,
	} {
		for _, deniedCall := range []string{"", "GetPartitionIndexes"} {
			t.Run(change+"/"+deniedCall, func(t *testing.T) {
				fake, first := newIndexedTable(t)
				next := newRekeyedRegistration(first.Table.Name, keys...)
				denyCall(fake, deniedCall)
				err := fake.Catalog().Register(t.Context(), next)
				if deniedCall == "" && slices.Contains(fake.TakeCalls(), "BatchDeletePartition") {
					t.Error("partitions were deleted")
				}
				assertRegistered(t, fake, first)
				hasHint := strings.Contains(fault.Hint(err), "aws glue delete-partition-index")
				if !errors.Is(err, fault.ErrConflict) || !hasHint {
					t.Fatalf("actual: %v with the hint %q", err, fault.Hint(err))
				}
				deleteIndex(t, fake, first.Table.Name)
				registerTable(t, fake, next)
				assertRegistered(t, fake, next)
			})
		}
	}
}

func TestIndexAllowsAnAppendedKey(t *testing.T) {
	fake, first := newIndexedTable(t)
	next := newRekeyedRegistration(first.Table.Name, schema.Column{Name: "p"}, schema.Column{Name: "q"})
	registerTable(t, fake, next)
	assertRegistered(t, fake, next)
}

func TestDeniedUpdateDeletesNoPartition(t *testing.T) {
	fake, first := newIndexedTable(t)
	deleteIndex(t, fake, first.Table.Name)
	next := newRekeyedRegistration(first.Table.Name, schema.Column{Name: "q"})
	denyCall(fake, "UpdateTable")
	err := fake.Catalog().Register(t.Context(), next)
	calls := fake.TakeCalls()
	if !strings.Contains(fault.Hint(err), "allow glue:UpdateTable") || slices.Contains(calls, "BatchDeletePartition") {
		t.Fatalf("actual: %v after the calls %v", err, calls)
	}
	fake.SetHook(nil)
	registerTable(t, fake, next)
	assertRegistered(t, fake, next)
}

// Each call fails in turn, either alone or together with all later calls, as if the process had been killed.
func TestKeyChangeConvergesAfterEveryFailure(t *testing.T) {
	for _, killed := range []bool{false, true} {
		hookCount := 1
		for failAt := 1; failAt <= hookCount+1; failAt++ {
			fake, first := newIndexedTable(t)
			deleteIndex(t, fake, first.Table.Name)
			next := newRekeyedRegistration(first.Table.Name, schema.Column{Name: "q"}, schema.Column{Name: "r"})
			hookCount = 0
			fake.SetHook(func(string, bool) error {
				hookCount++
				if hookCount == failAt || killed && hookCount > failAt {
					return errors.New("connection lost")
				}
				return nil
			})
			err := fake.Catalog().Register(t.Context(), next)
			fake.SetHook(nil)
			if err != nil {
				registerTable(t, fake, next)
			}
			assertRegistered(t, fake, next)
		}
	}
}

func TestFakeRejectsFilterOnKeyWithMistypedValue(t *testing.T) {
	for _, c := range []struct {
		kind                            schema.Kind
		value, expression, expectedCode string
	}{
		{schema.BigInt, schema.NullPartition, "p >= 0", "InvalidStateException"},
		{schema.Date, schema.NullPartition, "(p = '2026-01-01')", "InvalidStateException"},
		{schema.Boolean, "true", "p = true", "InvalidInputException"},
		{schema.BigInt, schema.NullPartition, "", ""},
		{schema.BigInt, "7", "p >= 0", ""},
		{schema.String, schema.NullPartition, "p = 'a'", ""},
	} {
		fake := gluetest.New()
		r := catalogtest.NewRegistration(catalogtest.NewTableName(), 1, 1, c.value)
		r.Table.PartitionKeys[0].Type.Kind = c.kind
		registerTable(t, fake, r)
		assertRegistered(t, fake, r)
		_, err := fake.GetPartitions(t.Context(), &sdk.GetPartitionsInput{
			DatabaseName: &r.Table.Name.Database, TableName: &r.Table.Name.Table, Expression: &c.expression,
		})
		if awsclient.GetErrorCode(err) != c.expectedCode {
			t.Errorf("%+v: GetPartitions returned %v", c, err)
		}
	}
}

func TestRerunAfterContentionRegistersTheTable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake, first := newIndexedTable(t)
		next := catalogtest.NewRegistration(first.Table.Name, 2, 2, "a", "b")
		fake.SetHook(func(call string, _ bool) error {
			if call == "UpdateTable" {
				return &smithy.GenericAPIError{Code: "ConcurrentModificationException"}
			}
			return nil
		})
		registerErr := fake.Catalog().Register(t.Context(), next)
		deprecateErr := fake.Catalog().Deprecate(t.Context(), next.Table.Name, true, nil)
		for _, err := range []error{registerErr, deprecateErr} {
			if fault.Hint(err) != "run the command again" {
				t.Fatalf("actual: %v with the hint %q", err, fault.Hint(err))
			}
		}
		fake.SetHook(nil)
		registerTable(t, fake, next)
		assertRegistered(t, fake, next)
	})
}
