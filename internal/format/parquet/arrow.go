package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/s3hive/s3hive/schema"
)

// arrowType is a tag of the union Type in Arrow's Schema.fbs.
type arrowType uint8

const (
	arrowDate      arrowType = 8
	arrowTime      arrowType = 9
	arrowTimestamp arrowType = 10
	arrowInterval  arrowType = 11
	arrowDuration  arrowType = 18
)

// The indexes of fields in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeaderTypeSlot = 1
	messageHeaderSlot     = 2
	schemaFieldsSlot      = 1
	fieldNameSlot         = 0
	fieldTypeTagSlot      = 2
	fieldTypeSlot         = 3
	fieldChildrenSlot     = 5
	fieldMetadataSlot     = 6
	entryKeySlot          = 0
	entryValueSlot        = 1
	unitSlot              = 0 // of Date, Time, Timestamp and Duration
	timezoneSlot          = 1
)

// arrowTimeUnits has the length of each value of the enum TimeUnit.
var arrowTimeUnits = [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

// arrowColumn is a top-level field of an Arrow schema.
type arrowColumn struct {
	name string
	// leaves are the fields without children, depth first, which is the order of Parquet's leaves.
	leaves []arrowLeaf
}

// arrowLeaf is the type of a field without children.
type arrowLeaf struct {
	tag               arrowType
	unit              time.Duration
	hasTimezone       bool
	extensionName     string
	extensionMetadata string
}

// parseArrowSchema decodes the footer entry ARROW:schema, which is an IPC message in base64, and returns its
// top-level fields. It returns nil and an error if encoded is malformed.
func parseArrowSchema(encoded string) (columns []arrowColumn, err error) {
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	// The flatbuffers package panics on an offset outside the message.
	defer func() {
		if panicValue := recover(); panicValue != nil {
			columns = nil
			err = fmt.Errorf("%v", panicValue)
		}
	}()
	const continuationMarker = 0xffffffff // absent before Arrow 0.15
	if binary.LittleEndian.Uint32(message) == continuationMarker {
		message = message[4:]
	}
	message = slices.Clip(message[4:]) // after the length
	root := flatTable{flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}}
	const schemaHeader = 1
	header, found := root.getTable(messageHeaderSlot)
	if !found || root.GetByteSlot(getVTableOffset(messageHeaderTypeSlot), 0) != schemaHeader {
		return nil, errors.New("the message is not a schema")
	}
	const budgetPerByte = 4
	parser := arrowParser{budget: budgetPerByte * len(message)}
	for field := range header.iterateTables(schemaFieldsSlot) {
		name := field.getBytes(fieldNameSlot)
		parser.budget -= len(name)
		column := arrowColumn{name: string(name)}
		column.leaves, err = parser.appendLeaves(nil, field, 0)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// arrowParser bounds its work by the size of the message, in which offsets may share a table or form a cycle.
type arrowParser struct {
	// budget decreases by one for each table, and by the length of each string that is copied.
	budget int
}

var errArrowTooComplex = errors.New("its fields are cyclic or nested too deeply")

// appendLeaves appends to leaves the descendants of field that have no children, depth first, or field itself if it
// has none. depth is the number of ancestors of field. It returns errArrowTooComplex if depth or the budget is exceeded.
func (p *arrowParser) appendLeaves(leaves []arrowLeaf, field flatTable, depth int) ([]arrowLeaf, error) {
	p.budget--
	// A map takes two levels.
	if p.budget < 0 || depth > 2*schema.MaxDepth {
		return nil, errArrowTooComplex
	}
	leafCount := len(leaves)
	for child := range field.iterateTables(fieldChildrenSlot) {
		var err error
		leaves, err = p.appendLeaves(leaves, child, depth+1)
		if err != nil {
			return nil, err
		}
	}
	if len(leaves) > leafCount {
		return leaves, nil
	}
	leaf := parseArrowType(field)
	for entry := range field.iterateTables(fieldMetadataSlot) {
		p.budget--
		value := entry.getBytes(entryValueSlot)
		switch string(entry.getBytes(entryKeySlot)) {
		case "ARROW:extension:name":
			leaf.extensionName = string(value)
			p.budget -= len(value)
		case "ARROW:extension:metadata":
			leaf.extensionMetadata = string(value)
			p.budget -= len(value)
		}
		if p.budget < 0 {
			return nil, errArrowTooComplex
		}
	}
	return append(leaves, leaf), nil
}

// parseArrowType returns the type tag of field and, for a temporal type, its unit and whether it has a time zone.
// It returns the zero value if field has no type.
func parseArrowType(field flatTable) arrowLeaf {
	leaf := arrowLeaf{tag: arrowType(field.GetByteSlot(getVTableOffset(fieldTypeTagSlot), 0))}
	parameters, found := field.getTable(fieldTypeSlot)
	if !found {
		return arrowLeaf{}
	}
	// These values of TimeUnit are defaults, which FlatBuffers does not store.
	const (
		second      = 0
		millisecond = 1
	)
	switch leaf.tag {
	case arrowDuration, arrowTime:
		leaf.unit = arrowTimeUnits[parameters.GetInt16Slot(getVTableOffset(unitSlot), millisecond)]
	case arrowTimestamp:
		leaf.unit = arrowTimeUnits[parameters.GetInt16Slot(getVTableOffset(unitSlot), second)]
		leaf.hasTimezone = len(parameters.getBytes(timezoneSlot)) > 0
	default:
	}
	return leaf
}
