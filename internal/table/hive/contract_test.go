package hive_test

import (
	"context"
	"testing"

	"github.com/s3hive/s3hive/internal/objkey"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table"
	"github.com/s3hive/s3hive/internal/table/hive"
	"github.com/s3hive/s3hive/internal/table/tabletest"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// newConfig returns the configuration of a new run on the contract's table in store.
func newConfig(store upload.Store) hive.Config {
	location, _ := upload.ParseLocation(store.URL()) // A store's URL always parses.
	metadata := tabletest.NewMetadata()
	return hive.Config{
		Name:           metadata.Name,
		Location:       location,
		Store:          store,
		RunID:          staging.NewRunID(),
		ReadFileSchema: func(context.Context, []upload.Object) ([]schema.Column, error) { return metadata.Columns, nil },
	}
}

// listVisibleFiles lists the table's directory as an engine does.
func listVisibleFiles(ctx context.Context, store upload.Store) ([]string, error) {
	var keys []string
	for object, err := range store.List(ctx, "") {
		if err != nil {
			return nil, err
		}
		if !objkey.IsHidden(object.Key) {
			keys = append(keys, object.Key)
		}
	}
	return keys, nil
}

func TestContractWithLedger(t *testing.T) {
	tabletest.RunContract(t, tabletest.Subject{
		Open:             func(store upload.Store) table.Table { return hive.New(newConfig(store)) },
		ListVisibleFiles: listVisibleFiles,
	})
}

func TestContractWithoutLedger(t *testing.T) {
	tabletest.RunContract(t, tabletest.Subject{
		Open:             func(store upload.Store) table.Table { return hive.NewWithoutLedger(newConfig(store)) },
		ListVisibleFiles: listVisibleFiles,
	})
}
