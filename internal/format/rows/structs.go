package rows

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/schema"
)

// tagKey is the key of the struct tag, whose value is "name,type" or "-".
const tagKey = "s3hive"

// NewStructStream returns a Stream of rows, which are structs or pointers to them. The stream fails at the first error that
// rows yields. It is a usage error if T is not such a type, or has a field that cannot be a column.
func NewStructStream[T any](rows iter.Seq2[T, error]) (*Stream, error) {
	s := newStream()
	if err := s.compileRowType(reflect.TypeFor[T]()); err != nil {
		return nil, err
	}
	s.encodeRows = func() error {
		// encodeRow needs an addressable value, so each row is copied into this one.
		rowCopy := new(T)
		rowValue := reflect.ValueOf(rowCopy).Elem()
		for row, err := range rows {
			if err != nil {
				return err
			}
			*rowCopy = row
			rowErr := s.encodeRow(rowValue)
			if err := s.finishRowUnlessStopped(rowErr); err != nil {
				return err
			}
		}
		return nil
	}
	return s, nil
}

// compileRowType sets w.columns to the encoders for the fields of rowType. It returns a usage error if rowType is not
// a struct or a pointer to one, or if a field cannot be a column.
func (w *frameWriter) compileRowType(rowType reflect.Type) (err error) {
	structType := dereferenceType(rowType)
	if structType.Kind() != reflect.Struct {
		return fault.Usage("a row is %s, and not a struct", rowType).
			WithHint("declare a struct with a field for each column")
	}
	w.enclosingTypes = []reflect.Type{structType}
	w.columns, err = w.compileFields(structType, fieldPosition{})
	return err
}

// encodeRow appends row, which is an addressable struct or a pointer to one, to the vectors. A nil pointer is bad data.
// The caller must pass the result to finishRow.
func (w *frameWriter) encodeRow(row reflect.Value) *fault.Error {
	row = reflect.Indirect(row)
	if !row.IsValid() {
		return fault.BadData("the row is a nil pointer").WithHint("omit it")
	}
	return encodeFields(w.columns, row, 0)
}

// compileStruct returns the encoder that stores the struct type t as a nested struct.
func (s *shredder) compileStruct(t reflect.Type, position fieldPosition) (fieldEncoder, error) {
	fields, err := s.compileFields(t, position)
	if err != nil {
		return fieldEncoder{}, err
	}
	var storedFields, declaredFields []schema.Field
	for _, field := range fields {
		storedFields = append(storedFields, schema.Field{Name: field.name, Type: field.storedType})
		declaredFields = append(declaredFields, schema.Field{Name: field.name, Type: field.declaredType})
	}
	return fieldEncoder{
		storedType:   schema.StructOf(storedFields...),
		declaredType: schema.StructOf(declaredFields...),
		encode:       func(v reflect.Value, rep uint8) *fault.Error { return encodeFields(fields, v, rep) },
	}, nil
}

// compileFields returns a named encoder for each column field of the struct type t, which is at the position parent.
// Each encoder takes the whole struct. It returns a usage error if t has no such field, if two have the same name,
// or if the type or the tag of one is invalid.
func (s *shredder) compileFields(t reflect.Type, parent fieldPosition) ([]fieldEncoder, error) {
	var encoders []fieldEncoder
	usedNames := map[string]bool{}
	for _, field := range listColumnFields(t, nil) {
		name, typeName, _ := strings.Cut(field.Tag.Get(tagKey), ",")
		if name == "" {
			name = convertToSnakeCase(field.Name)
		}
		position := fieldPosition{
			path: strings.TrimPrefix(parent.path+"."+name, "."),
			def:  parent.def + 1,
			rep:  parent.rep,
		}
		if !field.IsExported() {
			return nil, position.newUsageError("the field %s has a tag, but is not exported", field.Name)
		}
		cleanName := schema.CleanName(name)
		if usedNames[cleanName] {
			return nil, position.newUsageError("two fields of %s have this name", t)
		}
		usedNames[cleanName] = true
		if typeName != "" {
			tagType, err := schema.ParseType(typeName)
			if err != nil {
				return nil, position.newUsageError("the type in its tag: %w", err)
			}
			position.tagType = &tagType
		}
		encoder, err := s.compileField(field, position)
		if err != nil {
			return nil, err
		}
		encoder.name = name
		encoders = append(encoders, encoder)
	}
	if len(encoders) == 0 {
		parent.path = cmp.Or(parent.path, t.String())
		return nil, parent.newUsageError("%s has no exported field", t)
	}
	return encoders, nil
}

// compileField returns an encoder that takes the struct that contains field, and appends that field.
// A field that is promoted through a nil embedded pointer is NULL.
func (s *shredder) compileField(field reflect.StructField, position fieldPosition) (fieldEncoder, error) {
	if isPromoted := len(field.Index) > 1; isPromoted {
		return s.compileOptional(field.Type, position, func(v reflect.Value) (reflect.Value, bool) {
			fieldValue, err := v.FieldByIndexErr(field.Index)
			return fieldValue, err == nil
		})
	}
	encoder, err := s.compileType(field.Type, position)
	if err != nil {
		return fieldEncoder{}, err
	}
	encodeValue := encoder.encode
	fieldIndex := field.Index[0]
	encoder.encode = func(v reflect.Value, rep uint8) *fault.Error { return encodeValue(v.Field(fieldIndex), rep) }
	encoder.direct = s.newDirectField(field, position)
	return encoder, nil
}

// listColumnFields returns the fields of the struct type t that are exported or tagged, except those tagged "-".
// An untagged embedded struct is replaced by its own fields, whose Index is then the path from t. embeddingTypes has
// the structs in which t is embedded, which are not expanded again.
func listColumnFields(t reflect.Type, embeddingTypes []reflect.Type) (fields []reflect.StructField) {
	embeddingTypes = append(embeddingTypes, t)
	for field := range t.Fields() {
		tag := field.Tag.Get(tagKey)
		fieldType := dereferenceType(field.Type)
		isEmbeddedStruct := field.Anonymous && fieldType.Kind() == reflect.Struct &&
			!isScalar(fieldType) && !isNullable(fieldType)
		switch {
		case tag == "-":
		case tag == "" && isEmbeddedStruct && !slices.Contains(embeddingTypes, fieldType):
			for _, promoted := range listColumnFields(fieldType, embeddingTypes) {
				promoted.Index = slices.Concat(field.Index, promoted.Index)
				fields = append(fields, promoted)
			}
		case field.IsExported() || tag != "":
			fields = append(fields, field)
		}
	}
	return fields
}

// The word boundaries in a Go identifier. Each lies between the two groups of its pattern.
var (
	// lowerToUpperBoundary is before an upper-case letter that follows a lower-case letter or a digit.
	lowerToUpperBoundary = lazy.Regexp(`([\p{Ll}\d])(\p{Lu})`)
	// acronymBoundary is before the last of several upper-case letters, if a lower-case letter follows that is not
	// just a plural "s".
	acronymBoundary = lazy.Regexp(`(\p{Lu})(\p{Lu}(?:[^\P{Ll}s]|s\p{Ll}))`)
)

// convertToSnakeCase converts OrderID to order_id, HTTPCode to http_code and UserIDs to user_ids.
func convertToSnakeCase(name string) string {
	name = acronymBoundary().ReplaceAllString(name, "${1}_$2")
	name = lowerToUpperBoundary().ReplaceAllString(name, "${1}_$2")
	return strings.ToLower(name)
}
