package parquet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetspec "github.com/parquet-go/parquet-go/format"
)

const (
	required = parquetspec.Required
	optional = parquetspec.Optional
	repeated = parquetspec.Repeated
)

// elements is a schema element followed by its descendants, depth first.
type elements []parquetspec.SchemaElement

func newInt32Element(repetition parquetspec.FieldRepetitionType, name string) elements {
	return elements{{Name: name, RepetitionType: thrift.New(repetition), Type: thrift.New(parquetspec.Int32)}}
}

func newGroup(repetition parquetspec.FieldRepetitionType, name string, children ...elements) elements {
	group := elements{{Name: name, RepetitionType: thrift.New(repetition), NumChildren: thrift.New(int32(len(children)))}}
	return append(group, slices.Concat(children...)...)
}

// setConvertedType annotates the first element of e, and returns e.
func (e elements) setConvertedType(converted deprecated.ConvertedType) elements {
	e[0].ConvertedType = thrift.New(converted)
	return e
}

func newList(child elements) elements {
	return newGroup(optional, "v", child).setConvertedType(deprecated.List)
}

func newMap(key, value elements) elements {
	return newGroup(optional, "v", newGroup(repeated, "key_value", key, value)).setConvertedType(deprecated.Map)
}

// The list cases are those of the backward-compatibility rules in Parquet's LogicalTypes.md. In a vector, a list has
// the definition levels 0 for NULL, 1 for empty, 2 for a NULL element and 3 for a value.
func TestMapColumnTypesAndDefinitionLevels(t *testing.T) {
	a := newInt32Element(required, "a")
	b := newInt32Element(optional, "b")
	for _, test := range []struct {
		name                         string
		column                       elements
		expectedType, expectedLevels string
	}{
		{"required", a, "int", "[[1]]"},
		{"optional", b, "int", "[[0 1]]"},
		{"required struct", newGroup(required, "v", a, b), "struct<a:int,b:int>", "[[2] [1 2]]"},
		{"optional struct", newGroup(optional, "v", a, b), "struct<a:int,b:int>", "[[0 2] [0 1 2]]"},
		{"repeated field", newInt32Element(repeated, "v"), "array<int>", "[[1 3]]"},
		{"optional elements", newList(newGroup(repeated, "list", b)), "array<int>", "[[0 1 2 3]]"},
		{"required elements", newList(newGroup(repeated, "list", a)), "array<int>", "[[0 1 3]]"},
		{"two levels", newList(newInt32Element(repeated, "element")), "array<int>", "[[0 1 3]]"},
		{"two fields", newList(newGroup(repeated, "e", a, b)), "array<struct<a:int,b:int>>", "[[0 1 4] [0 1 3 4]]"},
		{"group named array", newList(newGroup(repeated, "array", a)), "array<struct<a:int>>", "[[0 1 4]]"},
		{"group named tuple", newList(newGroup(repeated, "v_tuple", a)), "array<struct<a:int>>", "[[0 1 4]]"},
		{"map", newMap(a, b), "map<int,int>", "[[0 1 2] [0 1 2 3]]"},
		{"optional map key", newMap(b, a), "map<int,int>", "[[0 1 2 2] [0 1 3]]"},
	} {
		mapper := schemaMapper{remaining: test.column}
		field, err := mapper.mapColumn()
		var levelMaps [][]uint8
		for _, leaf := range mapper.leaves {
			levelMaps = append(levelMaps, leaf.levelMap)
		}
		if err != nil || field.Type.String() != test.expectedType || fmt.Sprint(levelMaps) != test.expectedLevels {
			t.Errorf("%s: actual %s %v (error %v), expected %s %s",
				test.name, field.Type, levelMaps, err, test.expectedType, test.expectedLevels)
		}
	}
}

func TestMapColumnAppliesConvertedType(t *testing.T) {
	for converted, expected := range map[deprecated.ConvertedType]string{
		deprecated.Int8:            "tinyint",
		deprecated.Int16:           "smallint",
		deprecated.Int32:           "int",
		deprecated.Int64:           "bigint",
		deprecated.Uint8:           "smallint",
		deprecated.Uint16:          "int",
		deprecated.Uint32:          "bigint",
		deprecated.Uint64:          "decimal(38,0)",
		deprecated.Date:            "date",
		deprecated.TimeMillis:      "string",
		deprecated.TimestampMicros: "timestamp",
		deprecated.Enum:            "string",
	} {
		mapper := schemaMapper{remaining: newInt32Element(required, "v").setConvertedType(converted)}
		field, err := mapper.mapColumn()
		if err != nil || field.Type.String() != expected {
			t.Errorf("converted type %d: actual %s (error %v), expected %s", converted, field.Type, err, expected)
		}
	}
}

func TestMapColumnRejectsInvalidSchema(t *testing.T) {
	a := newInt32Element(required, "a")
	deep := a
	for range 200 {
		deep = newGroup(required, "v", deep)
	}
	for expectedMessage, column := range map[string]elements{
		"group with no fields": newGroup(optional, "v"),
		"schema is truncated":  newGroup(optional, "v", a)[:1],
		`two fields named "a"`: newGroup(optional, "v", a, a),
		"nested keys":          newMap(newGroup(required, "key", a), a),
		"nests deeper":         deep,
		"decimal(0,0)":         newInt32Element(required, "v").setConvertedType(deprecated.Decimal),
	} {
		mapper := schemaMapper{remaining: column}
		if _, err := mapper.mapColumn(); err == nil || !strings.Contains(err.Error(), expectedMessage) {
			t.Errorf("error %v, expected one with %q", err, expectedMessage)
		}
	}
}
