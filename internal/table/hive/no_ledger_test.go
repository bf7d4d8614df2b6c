package hive_test

import (
	"context"
	"errors"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
	"github.com/s3hive/s3hive/upload"
)

// listOnlyStore is the store of a role that may list and write, but not read.
type listOnlyStore struct{ upload.Store }

func (listOnlyStore) Get(context.Context, string) ([]byte, upload.Version, error) {
	return nil, "", upload.ErrDenied
}

func (listOnlyStore) Open(context.Context, upload.Object) (upload.Reader, error) {
	return nil, upload.ErrDenied
}

func TestNoLedgerWithARoleThatMayListButNotRead(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	openStore := func(ctx context.Context, url string) (upload.Store, error) {
		store, err := env.OpenStore(ctx, url)
		return listOnlyStore{store}, err
	}
	options := env.NewPushOptions(pushtest.DisableLedger, pushtest.DisableCatalog)
	for _, rows := range []string{"id 1", "id 2"} {
		input := s3hive.Files(env.WriteInput("a.csv", rows))
		if _, err := s3hive.Push(t.Context(), openStore, input, options); err != nil {
			t.Fatal(err)
		}
	}
	env.AssertTableContents("1 2", "")
}

func TestNoLedgerNeedsNoReadPermission(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.Hook = pushtest.FailCalls(upload.ErrDenied, "Get", "List", "Delete")
	_, err := env.TryPush(s3hive.Files(env.WriteInput("a.csv", "id 1.5")))
	if !errors.Is(err, upload.ErrDenied) {
		t.Errorf("the push with the ledger returned %v, expected %v", err, upload.ErrDenied)
	}
	env.PushRows("a.csv", "id 1.5", pushtest.DisableLedger)
	env.PushRows("a.csv", "id 2", pushtest.DisableLedger)
	env.AssertTableContents("1.5d 2d", "id:double")
}

// alterColumnType changes the type of the table's first column in Glue.
func alterColumnType(env *pushtest.Environment, typeName string) {
	env.Helper()
	env.AlterTable(func(storage *types.StorageDescriptor) { storage.Columns[0].Type = &typeName })
}

func TestColumnAlteredInTheCatalogIsAConflict(t *testing.T) {
	for name, option := range map[string]pushtest.Option{
		"ledger":    pushtest.WithMode(s3hive.Append),
		"no ledger": pushtest.DisableLedger,
	} {
		t.Run(name, func(t *testing.T) {
			env := pushtest.NewEnvironment(t)
			env.PushRows("a.csv", "id 1")
			alterColumnType(env, "string")
			env.AssertPushConflict("b.csv", "id 2", "undo that change", option)
			alterColumnType(env, "bigint")
			env.PushRows("b.csv", "id 2", option)
			env.AssertTableContents("1 2", "id:bigint")

			alterColumnType(env, "string")
			env.AssertPushConflict("c.csv", "id 3", "drop the table from the catalog", option)
			deleteInput := &glue.DeleteTableInput{DatabaseName: new("ext"), Name: new("t")}
			if _, err := env.Glue.DeleteTable(t.Context(), deleteInput); err != nil {
				t.Fatal(err)
			}
			env.PushRows("c.csv", "id 3", option)
			env.AssertTableContents("1 2 3", "id:bigint")
		})
	}
}
