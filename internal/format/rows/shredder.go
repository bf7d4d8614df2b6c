package rows

import (
	"reflect"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// shredder compiles Go types to encoders, and owns the vectors to which they append. Shredding is Parquet's term for
// splitting nested records into leaf columns with definition and repetition levels.
// Neither a shredder nor its encoders are safe for concurrent use.
type shredder struct {
	vectors []*column.Vector
	// bufferedSize is the size in bytes of the values and definition levels in vectors.
	bufferedSize int
	// lastLeaf is the writer of the last element of vectors.
	lastLeaf *leafWriter
	// enclosingTypes is the stack of the types that are being compiled, which detects a recursive type.
	enclosingTypes []reflect.Type
}

// encodeFunc appends the addressable value v to the vectors of its leaves. rep is the repetition level of the first
// entry in each vector. The error is bad data, and has no file or line.
type encodeFunc func(v reflect.Value, rep uint8) *fault.Error

// fieldEncoder encodes a column, or a struct field, list element, map key or map value inside one.
type fieldEncoder struct {
	name string
	// storedType is the type of the values in the vectors.
	storedType schema.Type
	// declaredType is the type to which the loader converts them. It differs from storedType only because of a tag.
	declaredType schema.Type
	encode       encodeFunc
	// direct is set only for a field of a struct.
	direct directField
}

// fieldPosition is the position of a field in its row.
type fieldPosition struct {
	path     string // the dotted column name, for messages
	def, rep uint8  // the definition level of a non-NULL value, and the maximum repetition level
	// tagType is the type that a struct tag or the database declares for the field, or nil.
	tagType *schema.Type
}

// newUsageError returns a usage error that says why the Go type or the tag of the field at p is not supported.
func (p fieldPosition) newUsageError(format string, args ...any) error {
	return fault.Usage("column %q: %w", p.path, fault.Usage(format, args...)).
		WithHint("give the field another Go type or tag, or omit it with `s3hive:\"-\"`")
}

// newTagMismatchError returns the usage error for a field whose Go type t cannot be converted to p.tagType.
func (p fieldPosition) newTagMismatchError(t reflect.Type) error {
	return p.newUsageError("%s cannot be %s", t, p.tagType)
}

// compileType adds a vector for each leaf of the Go type t, and returns the encoder that appends to them. It returns
// a usage error if t is recursive or nested too deeply, has no column type, or does not match position.tagType.
func (s *shredder) compileType(t reflect.Type, position fieldPosition) (fieldEncoder, error) {
	if slices.Contains(s.enclosingTypes, t) || position.def > schema.MaxDepth {
		return fieldEncoder{}, position.newUsageError("%s is recursive, or is nested too deeply", t)
	}
	s.enclosingTypes = append(s.enclosingTypes, t)
	defer func() { s.enclosingTypes = s.enclosingTypes[:len(s.enclosingTypes)-1] }()
	tagType := position.tagType
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return s.compileOptional(t.Elem(), position, func(v reflect.Value) (reflect.Value, bool) {
			return v.Elem(), !v.IsNil()
		})
	case isNullable(t):
		return s.compileNullable(t, position)
	case isWrapper(t):
		return s.compileOptional(t.Field(0).Type, position, func(v reflect.Value) (reflect.Value, bool) {
			return v.Field(0), true
		})
	case isScalar(t):
		return s.compileScalar(t, position)
	case kind == reflect.Struct && tagType == nil:
		return s.compileStruct(t, position)
	case (kind == reflect.Slice || kind == reflect.Array) && (tagType == nil || tagType.Kind == schema.Array):
		return s.compileList(t, position)
	case kind == reflect.Map && (tagType == nil || tagType.Kind == schema.Map):
		return s.compileMap(t, position)
	case tagType != nil:
		return fieldEncoder{}, position.newTagMismatchError(t)
	}
	return fieldEncoder{}, position.newUsageError("no column type holds %s", t)
}

// compileOptional returns the encoder for a pointer to, or a wrapper of, the type t. The encoder calls unwrap to get
// the inner value, and appends NULL if isPresent is false.
func (s *shredder) compileOptional(
	t reflect.Type, position fieldPosition, unwrap func(reflect.Value) (inner reflect.Value, isPresent bool),
) (fieldEncoder, error) {
	firstVector := len(s.vectors)
	encoder, err := s.compileType(t, position)
	encodeInner := encoder.encode
	appendAbsent := s.newLevelAppender(firstVector)
	encoder.encode = func(v reflect.Value, rep uint8) *fault.Error {
		if inner, isPresent := unwrap(v); isPresent {
			return encodeInner(inner, rep)
		}
		appendAbsent(position.def-1, rep)
		return nil
	}
	return encoder, err
}

// newLevelAppender returns a function that appends an entry without a value, which stands for a NULL or an empty
// collection, to each of s.vectors[firstVector:]. Vectors that are added later are not included.
func (s *shredder) newLevelAppender(firstVector int) func(def, rep uint8) {
	vectors := s.vectors[firstVector:]
	return func(def, rep uint8) {
		for _, v := range vectors {
			s.appendLevels(v, def, rep)
		}
	}
}

// appendLevels appends the definition level def to v and, if v is repeated, the repetition level rep.
func (s *shredder) appendLevels(v *column.Vector, def, rep uint8) {
	// As a statement of its own, this append stores no pointer, and so needs no write barrier, unless the slice grows.
	v.Def = append(v.Def, def)
	s.bufferedSize++
	if v.MaxRep > 0 {
		v.Rep = append(v.Rep, rep)
	}
}

// dereferenceType returns the element type of t if t is a pointer, and otherwise t.
func dereferenceType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
