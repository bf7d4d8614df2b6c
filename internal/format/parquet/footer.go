package parquet

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetspec "github.com/parquet-go/parquet-go/format"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// Footer has the columns and the row count of a file, as an engine that reads the file directly sees them.
type Footer struct {
	Fields []schema.Field
	Rows   int64
}

const (
	magic = "PAR1"
	// trailerSize is the size of what follows the footer: its length in four bytes, and magic.
	trailerSize = 8
	// tailBufferSize is large enough for a typical footer, so that reading it takes one request.
	tailBufferSize = 64 << 10
)

var tailBufferPool = sync.Pool{New: func() any { return new([tailBufferSize]byte) }}

// ReadFooter reads the footer of file, which has size bytes, and ignores its Arrow and pandas metadata.
// name identifies the file in messages. The error is a [content.ReadError] if file cannot be read, and bad data if
// the footer is corrupt or a column has a type that engines do not read correctly.
func ReadFooter(name string, file io.ReaderAt, size int64) (footer Footer, err error) {
	defer recoverAsBadData(name, &err)
	buffer := tailBufferPool.Get().(*[tailBufferSize]byte)
	defer tailBufferPool.Put(buffer)
	encoded, err := readFooterBytes(file, size, buffer[:])
	if err != nil {
		return footer, err
	}
	// These are fields of parquetspec.FileMetaData. The row groups, which are its largest part, are skipped.
	var metadata struct {
		Schema  []parquetspec.SchemaElement `thrift:"2,required"`
		NumRows int64                       `thrift:"3,required"`
	}
	// The decoded names alias their input, so it must not be the pooled buffer.
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), slices.Clone(encoded), &metadata); err != nil {
		return footer, err
	}
	for i := range metadata.Schema {
		// Engines use the physical type of a column that has only NULLs.
		if _, isNull := metadata.Schema[i].LogicalType.Value.(*parquetspec.NullType); isNull {
			metadata.Schema[i].LogicalType.Value = nil
		}
	}
	mapper := schemaMapper{remaining: metadata.Schema}
	root, err := mapper.popElement()
	if err != nil {
		return footer, err
	}
	footer.Rows = metadata.NumRows
	for range root.NumChildren.V {
		field, err := mapper.mapColumn()
		if err != nil {
			return footer, newColumnError(field.Name, err)
		}
		footer.Fields = append(footer.Fields, field)
	}
	for _, leaf := range mapper.leaves {
		if description := leaf.describeUnsupportedValues(); description != "" {
			return footer, fault.BadData("column %s holds %s, which engines misread or reject",
				fault.Quote(leaf.columnName), description)
		}
	}
	return footer, nil
}

// describeUnsupportedValues returns a name for the values of t, such as "uint64", if engines misread or reject them
// when they read the file directly. Otherwise it returns "".
func (t leafType) describeUnsupportedValues() string {
	switch t.representation {
	case unsignedInteger:
		// uint8 and uint16 are stored in an INT32, and so are never negative when read as signed.
		return map[schema.Kind]string{schema.BigInt: "uint32", schema.Decimal: "uint64"}[t.logical.Kind]
	case timeOfDay:
		return "times of day"
	case binaryUUID:
		return "UUIDs as bytes"
	case halfFloat:
		return "16-bit floats"
	case wideDecimal:
		return fmt.Sprintf("decimals of more than %d digits", schema.MaxPrecision)
	default:
		return ""
	}
}

// readFooterBytes returns the Thrift-encoded FileMetaData of file, which has fileSize bytes. The result aliases buffer
// if the footer fits in it. A footer that is larger than tailBufferSize takes a second read.
func readFooterBytes(file io.ReaderAt, fileSize int64, buffer []byte) ([]byte, error) {
	readTail := func(length int64) ([]byte, error) {
		tail := slices.Grow(buffer[:0], int(length))[:length]
		if n, err := file.ReadAt(tail, fileSize-length); n < len(tail) {
			return nil, &content.ReadError{Err: err}
		}
		return tail, nil
	}
	tail, err := readTail(min(fileSize, tailBufferSize))
	if err != nil {
		return nil, err
	}
	const minFileSize = len(magic) + trailerSize
	if len(tail) < minFileSize || string(tail[len(tail)-len(magic):]) != magic {
		return nil, fmt.Errorf("it does not end in %s", magic)
	}
	lengthWithTrailer := int64(binary.LittleEndian.Uint32(tail[len(tail)-trailerSize:])) + trailerSize
	if lengthWithTrailer > fileSize {
		return nil, fmt.Errorf("its footer has %d bytes, but the file has %d", lengthWithTrailer, fileSize)
	}
	if lengthWithTrailer > int64(len(tail)) {
		tail, err = readTail(lengthWithTrailer)
		if err != nil {
			return nil, err
		}
	}
	return tail[int64(len(tail))-lengthWithTrailer : len(tail)-trailerSize], nil
}
