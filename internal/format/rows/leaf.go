package rows

import (
	"encoding"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// The sizes of values in Vector.Bytes. They determine where frames end, and so are part of the stored hash.
const (
	lengthPrefixSize = 4
	decimalSize      = lengthPrefixSize + 16
)

const (
	nanosPerMicro = 1000
	secondsPerDay = value.MicrosPerDay / value.MicrosPerSecond
)

// leafWriter appends the values of one scalar field, with their levels, to a vector.
// In its methods, rep is the repetition level of the appended entry.
type leafWriter struct {
	*shredder
	fieldPosition
	vector *column.Vector
}

// finishValue appends the levels of a non-NULL value, and adds its size in bytes to bufferedSize.
func (l *leafWriter) finishValue(size int, rep uint8) {
	l.bufferedSize += size
	l.appendLevels(l.vector, l.def, rep)
}

// appendWord appends a non-NULL value that is stored in Vector.Words.
func (l *leafWriter) appendWord(word uint64, rep uint8) {
	l.vector.Words = append(l.vector.Words, word)
	l.finishValue(wordSize, rep)
}

// appendString appends text as a non-NULL value, without validating it.
func (l *leafWriter) appendString(text string, rep uint8) {
	l.vector.AppendBytes([]byte(text)) // The compiler does not copy text for this conversion.
	l.finishValue(lengthPrefixSize+len(text), rep)
}

// appendBytes appends data, or NULL if it is nil. If isText is true, data that is not UTF-8 is bad data.
func (l *leafWriter) appendBytes(data []byte, rep uint8, isText bool) *fault.Error {
	switch {
	case data == nil:
		l.appendLevels(l.vector, l.def-1, rep)
	case isText && !utf8.Valid(data):
		return l.newInvalidUTF8Error(string(data))
	default:
		l.vector.AppendBytes(data)
		l.finishValue(lengthPrefixSize+len(data), rep)
	}
	return nil
}

// encodeBoolean appends the bool v as the word 0 or 1. It always returns nil.
func (l *leafWriter) encodeBoolean(v reflect.Value, rep uint8) *fault.Error {
	var word uint64
	if v.Bool() {
		word = 1
	}
	l.appendWord(word, rep)
	return nil
}

// encodeUint64 appends the uint64 or uint v as a decimal with scale 0. It always returns nil.
func (l *leafWriter) encodeUint64(v reflect.Value, rep uint8) *fault.Error {
	l.vector.AppendDecimal(0, v.Uint())
	l.finishValue(decimalSize, rep)
	return nil
}

// encodeString appends the string v. One that is not UTF-8 is bad data, unless the tag declares the type binary.
func (l *leafWriter) encodeString(v reflect.Value, rep uint8) *fault.Error {
	text := v.String()
	if !utf8.ValidString(text) && (l.tagType == nil || l.tagType.Kind != schema.Binary) {
		return l.newInvalidUTF8Error(text)
	}
	l.appendString(text, rep)
	return nil
}

// encodeMarshaler appends the result of the MarshalText method of v, or NULL if v is a nil slice or map.
func (l *leafWriter) encodeMarshaler(v reflect.Value, rep uint8) *fault.Error {
	if (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.IsNil() {
		return l.appendBytes(nil, rep, true)
	}
	text, err := marshalText(v)
	if err != nil {
		return newMethodError(l.path, err)
	}
	if text == nil {
		text = []byte{} // an empty string, not NULL
	}
	return l.appendBytes(text, rep, true)
}

// marshalText calls the MarshalText method of v, which must be addressable.
func marshalText(v reflect.Value) ([]byte, error) {
	marshaler, _ := reflect.TypeAssert[encoding.TextMarshaler](v.Addr())
	return marshaler.MarshalText()
}

// convertToTime returns v, which must be addressable and satisfy isTime, as a time.Time.
func convertToTime(v reflect.Value) time.Time {
	// These cases avoid the allocation in Convert.
	switch t := v.Addr().Interface().(type) {
	case *time.Time:
		return *t
	case *sqlTimestamp:
		return time.Time(*t)
	}
	t, _ := reflect.TypeAssert[time.Time](v.Convert(timeType))
	return t
}

// encodeTimestamp appends the time v as microseconds since 1970. A time outside the years 1 to 9999 is bad data.
// So is one that is finer than a microsecond, unless the tag declares a type, in which case it is truncated.
func (l *leafWriter) encodeTimestamp(v reflect.Value, rep uint8) *fault.Error {
	t := convertToTime(v)
	if t.Nanosecond()%nanosPerMicro != 0 && l.tagType == nil {
		return fault.BadData("column %q: %s is finer than a microsecond, which engines do not support",
			l.path, t.Format(time.RFC3339Nano)).
			WithHint("truncate it first, or truncate the extra digits with the tag `s3hive:\",timestamp\"`")
	}
	if !isInYearRange(t.Unix()) {
		return l.newYearRangeError(t)
	}
	l.appendWord(uint64(t.UnixMicro()), rep)
	return nil
}

// encodeDate appends the date that the time v has in its own zone, as days since 1970.
// A time that is not midnight in that zone, or is outside the years 1 to 9999, is bad data.
func (l *leafWriter) encodeDate(v reflect.Value, rep uint8) *fault.Error {
	t := convertToTime(v)
	_, zoneOffset := t.Zone()
	localSeconds := t.Unix() + int64(zoneOffset)
	if localSeconds%secondsPerDay != 0 || t.Nanosecond() != 0 {
		return fault.BadData("column %q: %s is not a date, since it has a time of day",
			l.path, t.Format(time.RFC3339Nano)).
			WithHint("set it to midnight in its own zone, or make the column a timestamp")
	}
	if !isInYearRange(localSeconds) {
		return l.newYearRangeError(t)
	}
	l.appendWord(uint64(localSeconds/secondsPerDay), rep)
	return nil
}

// isInYearRange reports whether unixSeconds is within the years 1 to 9999.
func isInYearRange(unixSeconds int64) bool {
	return unixSeconds >= value.MinDay*secondsPerDay && unixSeconds < (value.MaxDay+1)*secondsPerDay
}

func (l *leafWriter) newYearRangeError(t time.Time) *fault.Error {
	return fault.BadData("column %q: %s is outside the years 1 to 9999, which engines support",
		l.path, t.Format(time.RFC3339)).
		WithHint("make it NULL, or a string")
}

func (l *leafWriter) newInvalidUTF8Error(text string) *fault.Error {
	return fault.BadData("column %q: %s is not UTF-8", l.path, fault.Quote(text)).
		WithHint("decode it first, or give the column the type binary")
}

// newMethodError returns the bad data error for a value in the column at path whose MarshalText or Value method
// failed, or gave an unusable result, with cause.
func newMethodError(path string, cause error) *fault.Error {
	return fault.BadData("column %q: %w", path, cause).WithHint("correct the value")
}
