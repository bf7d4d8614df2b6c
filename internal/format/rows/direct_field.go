package rows

import (
	"math"
	"reflect"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/s3hive/s3hive/internal/fault"
)

// directField lets encodeFields read a struct field of a common type through its address, which is several times
// faster than reflection. The zero value means that the field needs reflection.
type directField struct {
	leaf      *leafWriter
	kind      reflect.Kind // kind of the value, where reflect.Struct stands for time.Time
	offset    uintptr      // offset of the field in its struct
	isPointer bool         // the field is a pointer to the value
}

// newDirectField returns the directField for field, which must be the last one that s compiled. It returns the zero
// value unless field, or what it points to, is a primitive without MarshalText or a time.Time without a tag type.
func (s *shredder) newDirectField(field reflect.StructField, position fieldPosition) directField {
	t := dereferenceType(field.Type)
	isUntaggedTime := t == timeType && position.tagType == nil
	isPlainPrimitive := isPrimitive(t) && !isTextMarshaler(t)
	if !isUntaggedTime && !isPlainPrimitive {
		return directField{}
	}
	return directField{
		leaf:      s.lastLeaf,
		kind:      t.Kind(),
		offset:    field.Offset,
		isPointer: field.Type.Kind() == reflect.Pointer,
	}
}

// encodeFields appends each field of the addressable struct v, with the repetition level rep, and returns the first
// error. It reads a field directly if it can. Any other field, and any invalid value, goes to the field's encodeFunc.
func encodeFields(fields []fieldEncoder, v reflect.Value, rep uint8) *fault.Error {
	base := unsafe.Pointer(v.UnsafeAddr())
	for i := range fields {
		field := &fields[i]
		leaf := field.direct.leaf
		address := unsafe.Add(base, field.direct.offset)
		if field.direct.isPointer {
			address = *(*unsafe.Pointer)(address)
			if address == nil {
				leaf.appendLevels(leaf.vector, leaf.def-1, rep)
				continue
			}
		}
		var word uint64
		hasWord := true
		switch field.direct.kind {
		case reflect.String:
			if text := *(*string)(address); utf8.ValidString(text) {
				leaf.appendString(text, rep)
				continue
			}
			hasWord = false
		case reflect.Int64, reflect.Float64:
			word = *(*uint64)(address)
		case reflect.Int:
			word = uint64(*(*int)(address))
		case reflect.Int32:
			word = uint64(*(*int32)(address))
		case reflect.Float32:
			word = math.Float64bits(float64(*(*float32)(address)))
		case reflect.Bool:
			word = uint64(*(*uint8)(address))
		case reflect.Struct:
			t := (*time.Time)(address)
			word = uint64(t.UnixMicro())
			hasWord = t.Nanosecond()%nanosPerMicro == 0 && isInYearRange(t.Unix())
		default:
			hasWord = false
		}
		if hasWord {
			leaf.appendWord(word, rep)
		} else if err := field.encode(v, rep); err != nil {
			return err
		}
	}
	return nil
}
