package rows

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// The indexes in schema.Type.Fields of the children of an array and of a map.
const (
	elementIndex  = 0
	mapKeyIndex   = 0
	mapValueIndex = 1
)

// The definition levels that a child adds to its collection: one for the repeated group, and one if it is optional.
const (
	requiredChildLevels = 1
	optionalChildLevels = 2
)

// getChildPosition returns the position of an element, a key or a value of the collection at p. fieldIndex selects
// the child's type from p.tagType, and levelCount is added to the definition level.
func (p fieldPosition) getChildPosition(fieldIndex int, levelCount uint8) fieldPosition {
	p.def += levelCount
	p.rep++
	if p.tagType != nil {
		p.tagType = &p.tagType.Fields[fieldIndex].Type
	}
	return p
}

// compileList returns the encoder that stores the slice or array type t as an array. A nil slice is NULL.
func (s *shredder) compileList(t reflect.Type, position fieldPosition) (fieldEncoder, error) {
	firstVector := len(s.vectors)
	element, err := s.compileType(t.Elem(), position.getChildPosition(elementIndex, optionalChildLevels))
	if err != nil {
		return fieldEncoder{}, err
	}
	appendAbsent := s.newLevelAppender(firstVector)
	isSlice := t.Kind() == reflect.Slice
	encode := func(v reflect.Value, rep uint8) *fault.Error {
		if isSlice && v.IsNil() {
			appendAbsent(position.def-1, rep)
		} else if v.Len() == 0 {
			appendAbsent(position.def, rep)
		}
		for i := range v.Len() {
			if err := element.encode(v.Index(i), rep); err != nil {
				return err
			}
			rep = position.rep + 1
		}
		return nil
	}
	return fieldEncoder{
		storedType:   schema.ArrayOf(element.storedType),
		declaredType: schema.ArrayOf(element.declaredType),
		encode:       encode,
	}, nil
}

// compileMap returns the encoder for the map type t. It appends the entries in the order of their keys, so that equal
// rows have equal hashes. A nil map is NULL, and a map in which two keys have the same text is bad data.
func (s *shredder) compileMap(t reflect.Type, position fieldPosition) (fieldEncoder, error) {
	firstVector := len(s.vectors)
	key, err := s.compileScalar(t.Key(), position.getChildPosition(mapKeyIndex, requiredChildLevels))
	compareKeys := newKeyComparator(t.Key(), key.storedType.Kind)
	if compareKeys == nil { // This error takes precedence over a mismatch between the key and the tag.
		return fieldEncoder{}, position.newUsageError("the keys of %s are not strings or integers", t)
	}
	if err != nil {
		return fieldEncoder{}, err
	}
	if key.storedType.Kind == schema.String && !key.declaredType.Kind.IsText() {
		// Parsing the keys could merge two of them, such as "1" and "01".
		return fieldEncoder{}, position.newTagMismatchError(t)
	}
	value, err := s.compileType(t.Elem(), position.getChildPosition(mapValueIndex, optionalChildLevels))
	if err != nil {
		return fieldEncoder{}, err
	}
	appendAbsent := s.newLevelAppender(firstVector)
	// An encodeFunc needs an addressable value, so each entry is copied into these.
	keyCopy := reflect.New(t.Key()).Elem()
	valueCopy := reflect.New(t.Elem()).Elem()
	encode := func(v reflect.Value, rep uint8) *fault.Error {
		if v.IsNil() {
			appendAbsent(position.def-1, rep)
		} else if v.Len() == 0 {
			appendAbsent(position.def, rep)
		}
		keys := v.MapKeys()
		slices.SortFunc(keys, compareKeys)
		for i, k := range keys {
			keyCopy.Set(k)
			valueCopy.Set(v.MapIndex(k))
			if err := key.encode(keyCopy, rep); err != nil {
				return err
			}
			if err := value.encode(valueCopy, rep); err != nil {
				return err
			}
			if i > 0 && compareKeys(keys[i-1], k) == 0 {
				return fault.BadData("column %q: two keys have the same text, so one of their values would be lost",
					position.path).WithHint("use string or integer keys in the map")
			}
			rep = position.rep + 1
		}
		return nil
	}
	return fieldEncoder{
		storedType:   schema.MapOf(key.storedType, value.storedType),
		declaredType: schema.MapOf(key.declaredType, value.declaredType),
		encode:       encode,
	}, nil
}

// newKeyComparator returns a function that orders map keys of the Go type t by the values that they have when stored
// as storedKind. It returns nil if t is not a string, an integer or a type with MarshalText.
func newKeyComparator(t reflect.Type, storedKind schema.Kind) func(a, b reflect.Value) int {
	switch zero := reflect.Zero(t); {
	case storedKind == schema.String && isTextMarshaler(t):
		keyCopy := reflect.New(t).Elem()
		formatKey := func(key reflect.Value) string {
			keyCopy.Set(key)
			text, _ := marshalText(keyCopy) // Encoding the key reports the error.
			return string(text)
		}
		return func(a, b reflect.Value) int { return cmp.Compare(formatKey(a), formatKey(b)) }
	case zero.Kind() == reflect.String:
		return func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) }
	case zero.CanInt():
		return func(a, b reflect.Value) int { return cmp.Compare(a.Int(), b.Int()) }
	case zero.CanUint() && isPrimitive(t): // uintptr has no column type
		return func(a, b reflect.Value) int { return cmp.Compare(a.Uint(), b.Uint()) }
	}
	return nil
}
