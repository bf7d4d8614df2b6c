package rows

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"

	"github.com/s3hive/s3hive/internal/fault"
)

// isNullable reports whether t has the form of sql.Null: a struct that implements driver.Valuer, whose first field is
// exported and whose last field is "Valid bool".
func isNullable(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return false
	}
	last := t.Field(t.NumField() - 1)
	endsWithValid := last.Name == "Valid" && last.Type.Kind() == reflect.Bool
	return endsWithValid && t.Field(0).IsExported() && t.Implements(reflect.TypeFor[driver.Valuer]())
}

// isWrapper reports whether t is a struct whose only field is an embedded, exported scalar or nullable type.
// Programs declare such a struct to add methods to a type such as time.Time.
func isWrapper(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() != 1 {
		return false
	}
	field := t.Field(0)
	return field.Anonymous && field.IsExported() && (isScalar(field.Type) || isNullable(field.Type))
}

// compileNullable returns the encoder for a type t that satisfies isNullable. It encodes the first field, or NULL if
// Valid is false. If that field alone does not determine the value, as in pgtype's times, numbers and UUID, it encodes
// the result of the Value method instead.
func (s *shredder) compileNullable(t reflect.Type, position fieldPosition) (fieldEncoder, error) {
	valueType := t.Field(0).Type
	isUUID := valueType == reflect.TypeFor[[16]byte]() && t.Implements(reflect.TypeFor[fmt.Stringer]())
	if t.NumField() == 2 && !isUUID {
		return s.compileOptional(valueType, position, func(v reflect.Value) (reflect.Value, bool) {
			return v.Field(0), v.Field(1).Bool()
		})
	}
	var scanner sql.Scanner = new(sql.NullString)
	if valueType == timeType {
		scanner = new(sql.Null[sqlTimestamp])
	}
	scanned := reflect.ValueOf(scanner).Elem()
	encoder, err := s.compileType(scanned.Type(), position)
	encodeScanned := encoder.encode
	encoder.encode = func(v reflect.Value, rep uint8) *fault.Error {
		valuer, _ := reflect.TypeAssert[driver.Valuer](v.Addr())
		driverValue, err := valuer.Value()
		if err != nil {
			return newMethodError(position.path, err)
		}
		if err := scanner.Scan(driverValue); err != nil {
			return newMethodError(position.path, err)
		}
		return encodeScanned(scanned, rep)
	}
	return encoder, err
}
