package ingest

import (
	"encoding/json"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/schema"
)

// The ledger stores the hashes that this file computes, so their inputs are part of ledger format 1: the names,
// order and zero values of the JSON fields, as encoding/json version 1 writes them. A new field must be omitted
// when it is zero.

// hashJSON returns a 64-bit hash of the JSON encoding of value.
func hashJSON[T any](value T) string {
	data, _ := json.Marshal(value) // options and table descriptions always encode
	return fmt.Sprintf("%016x", xxh3.Hash(data))
}

// hashReadOptions returns the value of table.SourceRecord.ReadOptionsHash. The JSON tags of ReadOptions define it.
func hashReadOptions(options convert.ReadOptions) string { return hashJSON(options) }

// hashWriteOptions returns the value of table.SourceRecord.WriteOptionsHash.
func hashWriteOptions(options convert.WriteOptions) string {
	return hashJSON(struct {
		Encoding       convert.Encoding        `json:"Encoding"`
		Compression    string                  `json:"Compression"`
		Timestamps     string                  `json:"Timestamps"`
		Delimiter      string                  `json:"Delimiter"`
		Newlines       string                  `json:"Newlines"`
		MaxFileSize    int64                   `json:"MaxFileSize"`
		Storage        *schema.Storage         `json:"Storage"`
		PartitionBy    []schema.PartitionField `json:"PartitionBy"`
		MaxPartitions  int                     `json:"MaxPartitions"`
		EmptyKeyIsNull bool                    `json:"EmptyKeyIsNull"`
	}{
		options.Encoding, options.Compression, options.Timestamps, options.Delimiter, options.Newlines,
		options.MaxFileSize, options.Storage, options.PartitionBy, options.MaxPartitions, options.EmptyKeyIsNull,
	})
}

// hashPathValues returns the value of table.SourceRecord.PathValuesHash for the values of a source's k=v directories.
// It is "" if there are none.
func hashPathValues(constants []convert.ConstantColumn) string {
	type pathValue struct {
		Name  string  `json:"Name"`
		Value *string `json:"Value"`
	}
	if len(constants) == 0 {
		return ""
	}
	values := make([]pathValue, len(constants))
	for i, constant := range constants {
		values[i] = pathValue{constant.Name, constant.Value}
	}
	return hashJSON(values)
}

// hashCommand returns the value of staging.Intent.CommandHash for the parts that identify a command.
func hashCommand(parts ...string) string { return hashJSON(parts) }
