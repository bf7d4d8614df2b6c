package rows

import (
	"database/sql"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
)

// sqlDouble is a float64 that rejects an integer that database/sql would round.
// A SQLite column may contain both floats and integers.
type sqlDouble float64

// Scan implements sql.Scanner.
func (d *sqlDouble) Scan(src any) error {
	switch src := src.(type) {
	case float64:
		*d = sqlDouble(src)
		return nil
	case int64:
		if _, accuracy := big.NewInt(src).Float64(); accuracy != big.Exact {
			return fmt.Errorf("%d does not fit double unchanged", src)
		}
	}
	var number sql.NullFloat64
	err := number.Scan(src)
	*d = sqlDouble(number.Float64)
	return err
}

// sqlTimestamp is a date or a timestamp that can also be scanned from text. Drivers return text for infinity, and
// MySQL's driver returns text for every value unless parseTime is set.
type sqlTimestamp time.Time

// Scan implements sql.Scanner. Text must have the layout time.DateOnly or time.DateTime, and is taken as UTC.
func (t *sqlTimestamp) Scan(src any) error {
	if parsed, isParsed := src.(time.Time); isParsed {
		*t = sqlTimestamp(parsed)
		return nil
	}
	text := fmt.Sprintf("%s", src)
	layout := time.DateTime
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	parsed, err := time.Parse(layout, text)
	if err != nil {
		return fmt.Errorf("%s is not a date or time that engines support", fault.Quote(text))
	}
	*t = sqlTimestamp(parsed)
	return nil
}

// sqlTime and sqlTimeTZ are the text of a time of day, without and with a zone offset. Engines have no such type.
type (
	sqlTime   string
	sqlTimeTZ string
)

// Scan implements sql.Scanner.
func (t *sqlTime) Scan(src any) error { return scanTimeOfDay((*string)(t), src, "") }

// Scan implements sql.Scanner.
func (t *sqlTimeTZ) Scan(src any) error { return scanTimeOfDay((*string)(t), src, "-07:00:00") }

// scanTimeOfDay stores the text of src in *dst. Some drivers return a time.Time with a placeholder date, which it
// formats as PostgreSQL does, followed by the zone offset in zoneLayout. zoneLayout is "" for no offset.
func scanTimeOfDay(dst *string, src any, zoneLayout string) error {
	if t, isParsed := src.(time.Time); isParsed {
		// The offset has minutes and seconds only if they are not zero.
		offset := strings.TrimSuffix(strings.TrimSuffix(t.Format(zoneLayout), ":00"), ":00")
		// 24:00 is a valid time, which the driver returns as midnight of the second day.
		hour := t.Hour() + 24*(t.Day()-1)
		src = fmt.Sprintf("%02d%s%s", hour, t.Format(":04:05.999999999"), offset)
	}
	var text sql.NullString
	err := text.Scan(src)
	*dst = text.String
	return err
}
