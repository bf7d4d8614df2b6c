package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// Storage is the inverse of [Storage.SerDe]. Its error names the setting that a Storage cannot express.
func (s SerDe) Storage() (Storage, error) {
	// For engines, a table parameter overrides the SerDe parameter with the same key.
	settings := map[string]string{}
	maps.Copy(settings, s.Parameters)
	maps.Copy(settings, s.TableParameters)

	var storage Storage
	isText := s.InputFormat == textInputFormat
	switch {
	case s.InputFormat == parquetInputFormat && s.Library == parquetSerDe:
		if strings.EqualFold(settings["parquet.column.index.access"], "true") {
			return Storage{}, errors.New("it finds Parquet columns by position")
		}
		return Storage{Format: Parquet}, nil
	case isText && s.Library == lazySerDe:
		storage = parseLazySerDeSettings(settings)
	case isText && s.Library == openCSVSerDe:
		storage = Storage{
			Format:    QuotedText,
			Delimiter: cmp.Or(settings[separatorKey], ","),
			Quote:     cmp.Or(settings[quoteKey], `"`),
			Escape:    strings.TrimPrefix(cmp.Or(settings[quotedEscapeKey], `\`), NoEscape),
		}
	case isText && (s.Library == jsonSerDe || s.Library == hive3JSONSerDe):
		storage.Format = JSONLines
	default:
		return Storage{}, fmt.Errorf("it is read with %q and %q", s.InputFormat, s.Library)
	}

	headerLines, err := strconv.Atoi(cmp.Or(settings[headerKey], "0"))
	if err != nil || headerLines < 0 {
		return Storage{}, fmt.Errorf("it skips %s header lines", fault.Quote(settings[headerKey]))
	}
	storage.HeaderLines = headerLines
	if err := validateTextSettings(settings); err != nil {
		return Storage{}, err
	}
	if len(storage.Delimiter) > 1 || len(storage.Escape) > 1 || len(storage.Quote) > 1 {
		return Storage{}, errors.New("its delimiter, escape or quote is not one ASCII character")
	}
	return storage, nil
}

// validateTextSettings returns an error if a text table has a footer, an encoding other than UTF-8, a custom row
// delimiter or custom timestamp formats.
func validateTextSettings(settings map[string]string) error {
	encoding := strings.ToLower(cmp.Or(settings[encodingKey], "utf-8"))
	switch {
	case cmp.Or(settings[footerKey], "0") != "0":
		return errors.New("it skips the last lines of each file")
	case encoding != "utf-8" && encoding != "utf8":
		return fmt.Errorf("its text is in %s", fault.Quote(encoding))
	case cmp.Or(settings[lineDelimiterKey], "\n") != "\n" || settings["textinputformat.record.delimiter"] != "":
		return errors.New("its rows do not end at a line break")
	case settings["timestamp.formats"] != "":
		return errors.New("it has custom timestamp formats")
	}
	return nil
}

// parseLazySerDeSettings returns the delimiter, the escape and the NULL marker of a LazySimpleSerDe table.
// The default delimiter is the byte 1, and an escape setting that is present but empty means a backslash.
func parseLazySerDeSettings(settings map[string]string) Storage {
	delimiter := decodeLazySerDeByte(cmp.Or(settings[delimiterKey], settings[formatKey], "1"))
	storage := Storage{Format: Text, Delimiter: delimiter, Null: TextNull}
	if escape, ok := settings[escapeKey]; ok {
		storage.Escape = decodeLazySerDeByte(cmp.Or(escape, TextEscape))
	}
	if null, ok := settings[nullKey]; ok {
		storage.Null = null
	}
	return storage
}

// decodeLazySerDeByte interprets a delimiter or escape setting as LazySimpleSerDe does: a number from -128 to 127 is
// the code of a byte, and any other text stands for itself.
func decodeLazySerDeByte(setting string) string {
	if code, err := strconv.ParseInt(setting, 10, 8); err == nil {
		return string(rune(byte(code)))
	}
	return setting
}
