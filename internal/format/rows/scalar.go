package rows

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"time"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// primitiveKinds has the narrowest column kind that represents every value of each primitive Go kind.
var primitiveKinds = map[reflect.Kind]schema.Kind{
	reflect.Bool:    schema.Boolean,
	reflect.String:  schema.String,
	reflect.Float32: schema.Float,
	reflect.Float64: schema.Double,
	reflect.Int8:    schema.TinyInt,
	reflect.Int16:   schema.SmallInt,
	reflect.Int32:   schema.Int,
	reflect.Int64:   schema.BigInt,
	reflect.Int:     schema.BigInt,
	reflect.Uint8:   schema.SmallInt,
	reflect.Uint16:  schema.Int,
	reflect.Uint32:  schema.BigInt,
	reflect.Uint64:  schema.Decimal,
	reflect.Uint:    schema.Decimal,
}

var (
	timeType          = reflect.TypeFor[time.Time]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
)

// isScalar reports whether t is stored in a single leaf: a primitive, a time, bytes, or a type with MarshalText.
func isScalar(t reflect.Type) bool {
	return isPrimitive(t) || isTime(t) || isBytes(t) || isTextMarshaler(t)
}

// isPrimitive reports whether the underlying type of t is a boolean, a string, an integer or a float.
func isPrimitive(t reflect.Type) bool {
	_, found := primitiveKinds[t.Kind()]
	return found
}

// isTime reports whether t is time.Time, or a type that is defined as time.Time.
func isTime(t reflect.Type) bool { return t.Kind() == reflect.Struct && t.ConvertibleTo(timeType) }

// isBytes reports whether t is a slice or an array of byte.
func isBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem() == reflect.TypeFor[byte]()
}

// isTextMarshaler reports whether *t implements encoding.TextMarshaler. It returns false for a struct with an embedded
// field that does, because a promoted MarshalText would omit the other fields.
func isTextMarshaler(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if !field.Anonymous {
				continue
			}
			if field.Type.Implements(textMarshalerType) || reflect.PointerTo(field.Type).Implements(textMarshalerType) {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(textMarshalerType)
}

// compileScalar adds a vector for the scalar type t and returns the encoder that appends to it.
// It returns a usage error if the values of t cannot be converted to position.tagType.
func (s *shredder) compileScalar(t reflect.Type, position fieldPosition) (fieldEncoder, error) {
	leaf := &leafWriter{s, position, &column.Vector{Leaf: column.Leaf{MaxRep: position.rep}}}
	s.vectors = append(s.vectors, leaf.vector)
	s.lastLeaf = leaf

	var encoder fieldEncoder
	encoder.storedType.Kind, encoder.encode = leaf.selectEncodeFunc(t)
	if encoder.storedType.Kind == schema.Decimal {
		encoder.storedType.Precision = schema.MaxPrecision
	}
	encoder.declaredType = encoder.storedType
	if position.tagType == nil {
		return encoder, nil
	}
	if !isConvertible(encoder.storedType.Kind, position.tagType.Kind) {
		return encoder, position.newTagMismatchError(t)
	}
	encoder.declaredType = *position.tagType
	leaf.vector.IsNumericText = position.tagType.Kind.IsNumber()
	return encoder, nil
}

// isConvertible reports whether a tag may declare the kind to for scalars that are stored as the kind from.
// A string converts to any scalar, any scalar to text, and a number to any other number.
func isConvertible(from, to schema.Kind) bool {
	if to.IsNested() {
		return false
	}
	return from == to || from == schema.String || to.IsText() || from.IsNumber() && to.IsNumber()
}

// selectEncodeFunc returns the kind in which l stores values of the scalar type t, given its tag, and the function
// that appends them. For a timestamp it also marks the vector as UTC.
func (l *leafWriter) selectEncodeFunc(t reflect.Type) (schema.Kind, encodeFunc) {
	kind := primitiveKinds[t.Kind()]
	hasTag := l.tagType != nil
	hasTextTag := hasTag && l.tagType.Kind.IsText()
	switch zero := reflect.Zero(t); {
	case isTime(t) && hasTag && l.tagType.Kind == schema.Date:
		return schema.Date, l.encodeDate
	case isTime(t) && (!hasTextTag || !isTextMarshaler(t)):
		l.vector.IsUTC = true
		return schema.Timestamp, l.encodeTimestamp
	case isTextMarshaler(t) && (!hasTag || hasTextTag || !isPrimitive(t) && !isBytes(t)):
		return schema.String, l.encodeMarshaler
	case isBytes(t) && (hasTextTag || t == reflect.TypeFor[json.RawMessage]()):
		return schema.String, func(v reflect.Value, rep uint8) *fault.Error {
			return l.appendBytes(v.Bytes(), rep, true)
		}
	case isBytes(t):
		return schema.Binary, func(v reflect.Value, rep uint8) *fault.Error {
			return l.appendBytes(v.Bytes(), rep, false)
		}
	case kind == schema.String:
		return kind, l.encodeString
	case kind == schema.Boolean:
		return kind, l.encodeBoolean
	case kind == schema.Decimal:
		return kind, l.encodeUint64
	case zero.CanInt():
		return kind, func(v reflect.Value, rep uint8) *fault.Error {
			l.appendWord(uint64(v.Int()), rep)
			return nil
		}
	case zero.CanUint():
		return kind, func(v reflect.Value, rep uint8) *fault.Error {
			l.appendWord(v.Uint(), rep)
			return nil
		}
	}
	return kind, func(v reflect.Value, rep uint8) *fault.Error {
		l.appendWord(math.Float64bits(v.Float()), rep)
		return nil
	}
}
