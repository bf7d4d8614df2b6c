// Package schema describes tables: types, names and storage. Start with [Table], from which both the DDL and the
// catalog entries are generated, and [ParseType].
package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds. The integers are in order of width.
const (
	String Kind = iota
	Varchar
	Binary
	Boolean
	TinyInt
	SmallInt
	Int
	BigInt
	Float
	Double
	Decimal
	Date
	Timestamp
	Array
	Map
	Struct
)

var kindNames = [...]string{
	"string", "varchar", "binary", "boolean", "tinyint", "smallint", "int", "bigint",
	"float", "double", "decimal", "date", "timestamp", "array", "map", "struct",
}

// String returns Hive's name for the kind.
func (k Kind) String() string { return kindNames[k] }

// IsText reports whether the kind is string or varchar.
func (k Kind) IsText() bool { return k == String || k == Varchar }

// IsInteger reports whether the kind is one of the four integers.
func (k Kind) IsInteger() bool { return k >= TinyInt && k <= BigInt }

// IsNumber reports whether the kind is an integer, a float, a double or a decimal.
func (k Kind) IsNumber() bool { return k >= TinyInt && k <= Decimal }

// IsTime reports whether the kind is date or timestamp.
func (k Kind) IsTime() bool { return k == Date || k == Timestamp }

// IsNested reports whether the kind is array, map or struct.
func (k Kind) IsNested() bool { return k >= Array }

// Limits that every engine shares.
const (
	MaxPrecision = 38
	MaxVarchar   = 65535
	MaxColumns   = 16384
	MaxDepth     = 64
)

// Type is a column's type. The zero value is string.
type Type struct {
	Kind      Kind
	Precision int     // The total number of digits of a decimal.
	Scale     int     // The number of fractional digits of a decimal.
	Length    int     // The maximum length of a varchar, in code points.
	Fields    []Field // A struct's fields, an array's element, or a map's key and value.
}

// Field is one child of a nested type.
type Field struct {
	Name   string
	Type   Type
	Header string // The key of a struct's field in the input, if it is known.
}

// DecimalOf returns decimal(precision,scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// VarcharOf returns varchar(length).
func VarcharOf(length int) Type { return Type{Kind: Varchar, Length: length} }

// ArrayOf returns array<element>.
func ArrayOf(element Type) Type {
	return Type{Kind: Array, Fields: []Field{{Name: "element", Type: element}}}
}

// MapOf returns map<key,value>.
func MapOf(key, value Type) Type {
	return Type{Kind: Map, Fields: []Field{{Name: "key", Type: key}, {Name: "value", Type: value}}}
}

// StructOf returns struct<fields>.
func StructOf(fields ...Field) Type { return Type{Kind: Struct, Fields: fields} }

// Leaves returns the number of scalar types in t, at any depth. It is 1 for a scalar type.
func (t Type) Leaves() (count int) {
	for _, field := range t.Fields {
		count += field.Type.Leaves()
	}
	return max(count, 1)
}

// Equal reports whether two types have the same kind, parameters, field names and field types.
// It ignores the headers of fields, as the type string does.
func (t Type) Equal(other Type) bool {
	return t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale && t.Length == other.Length &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// String returns the Hive type string as Glue stores it: lower case, with no spaces.
func (t Type) String() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Kind == Varchar:
		return fmt.Sprintf("varchar(%d)", t.Length)
	case !t.Kind.IsNested():
		return t.Kind.String()
	}
	parts := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		parts[i] = field.Type.String()
		if t.Kind == Struct {
			parts[i] = field.Name + ":" + parts[i]
		}
	}
	return t.Kind.String() + "<" + strings.Join(parts, ",") + ">"
}

// MarshalText returns the Hive type string.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText parses a Hive type string.
func (t *Type) UnmarshalText(text []byte) (err error) {
	*t, err = ParseType(string(text))
	return err
}
