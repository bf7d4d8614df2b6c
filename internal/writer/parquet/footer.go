package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// Magic is the signature at the start and the end of a Parquet file.
const Magic = "PAR1"

// createdBy has the format that parquet-java parses. That library ignores the statistics of text columns if it cannot
// parse the writer's version.
const createdBy = "s3hive version 1.0.0 (build pqout)"

// Spark selects a file's calendar by this footer entry. From version 3.1.0 on, it reads dates and INT96 values as
// proleptic Gregorian, which they are. Without the entry, Spark 3 fails on dates before 1582-10-15 and on timestamps
// before 1900.
const (
	sparkVersionKey = "org.apache.spark.version"
	sparkVersion    = "3.1.0"
)

// Footer collects the metadata of a file that consists of [Magic], the row groups, and the encoded footer.
type Footer struct {
	metadata   format.FileMetaData
	nextOffset int64 // the file offset of the next row group
}

// NewFooter returns the footer of a file that has the given columns and no row groups yet.
func NewFooter(columns []schema.Column, options Options) *Footer {
	metadata := format.FileMetaData{
		Version:          1,
		Schema:           options.buildSchema(columns),
		RowGroups:        []format.RowGroup{},
		KeyValueMetadata: []format.KeyValue{{Key: sparkVersionKey, Value: sparkVersion}},
		CreatedBy:        createdBy,
	}
	for range column.ListLeaves(columns) {
		metadata.ColumnOrders = append(metadata.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	return &Footer{metadata: metadata, nextOffset: int64(len(Magic))}
}

// AddRowGroup records that the bytes of group come next in the file. It takes ownership of group.Columns, and
// converts their offsets to file offsets.
func (f *Footer) AddRowGroup(group format.RowGroup) {
	group.FileOffset = f.nextOffset
	group.Ordinal = int16(len(f.metadata.RowGroups))
	for i := range group.Columns {
		chunk := &group.Columns[i].MetaData
		chunk.DataPageOffset += f.nextOffset
		if chunk.DictionaryPageOffset == noDictionaryOffset {
			chunk.DictionaryPageOffset = 0
		} else {
			chunk.DictionaryPageOffset += f.nextOffset
		}
	}
	f.nextOffset += group.TotalCompressedSize
	f.metadata.NumRows += group.NumRows
	f.metadata.RowGroups = append(f.metadata.RowGroups, group)
}

// Encode returns the bytes that end the file: the metadata, its size, and [Magic].
func (f *Footer) Encode() ([]byte, error) {
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &f.metadata)
	if err != nil {
		return nil, fmt.Errorf("encode the Parquet footer: %w", err)
	}
	encoded = binary.LittleEndian.AppendUint32(encoded, uint32(len(encoded)))
	return append(encoded, Magic...), nil
}

// EstimateNextSize returns the approximate size of the encoded footer after one more row group is added.
func (f *Footer) EstimateNextSize() int64 {
	const bytesPerChunk = 128
	// The schema takes about as many bytes as a row group.
	return int64(bytesPerChunk * len(f.metadata.ColumnOrders) * (len(f.metadata.RowGroups) + 2))
}
