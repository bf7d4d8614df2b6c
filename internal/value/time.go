package value

import "bytes"

// DateOrder is what the text of a date implies about the order of day and month in its column.
type DateOrder uint8

// The values of DateOrder.
const (
	OrderIrrelevant DateOrder = iota // 2025-01-02, 2 Jan 2025 or 01/01/2025, which have one interpretation
	OrderDMY                         // 31/01/2025
	OrderMDY                         // 01/31/2025
	OrderAmbiguous                   // 01/02/2025
)

// Time is a parsed date or timestamp, with the properties of its text that type inference needs.
type Time struct {
	Micros       int64 // microseconds since 1970-01-01: in UTC if HasZone is true, and otherwise wall-clock time
	Order        DateOrder
	HasTimeOfDay bool
	HasZone      bool
	IsTruncated  bool // the text has non-zero digits beyond microseconds, which Micros omits
}

// Parse parses text, which must have no surrounding spaces, into t. It reports whether text is a valid date or
// timestamp within the years 1 to 9999. If the order of day and month is ambiguous, monthFirst selects it.
func (t *Time) Parse(text []byte, monthFirst bool) bool {
	*t = Time{}
	if len(text) < len("1/1/2025") {
		return false
	}
	s := scanner{rest: text, ok: true}
	days, ok := computeEpochDays(t.readDate(&s, monthFirst))
	if !ok || !s.ok {
		return false
	}
	t.Micros = days * MicrosPerDay
	if len(s.rest) > 0 {
		t.readTimeOfDay(&s)
		t.readZone(&s)
	}
	return s.ok && len(s.rest) == 0 && IsTimestampInRange(t.Micros)
}

// readDate consumes a date such as "Jan 31, 2025", "2025-01-31", "31-Jan-2025" or "31/01/2025" from s, and sets
// t.Order. monthFirst selects the order of an ambiguous date. The caller checks that the returned date exists.
func (t *Time) readDate(s *scanner, monthFirst bool) (year, month, day uint32) {
	switch countLeadingDigits(s.rest) {
	case 0:
		month = s.readMonthName()
		s.expectByte(" ")
		day = s.readNumber(1, 2)
		s.acceptByte(",")
		s.expectByte(" ")
		return s.readNumber(4, 4), month, day
	case 4:
		year = s.readNumber(4, 4)
		separator := s.expectByte("-/")
		month = s.readNumber(1, 2)
		s.expectByte(separator)
		return year, month, s.readNumber(1, 2)
	}
	day = s.readNumber(1, 2)
	separator := s.expectByte("/.- ")
	if separator == " " || countLeadingDigits(s.rest) == 0 {
		month = s.readMonthName()
	} else {
		month = s.readNumber(1, 2)
		switch {
		case separator == "." || day == month: // A date with points always has the day first.
		case day > 12:
			t.Order = OrderDMY
		case month > 12:
			t.Order = OrderMDY
			day, month = month, day
		default:
			t.Order = OrderAmbiguous
			if monthFirst {
				day, month = month, day
			}
		}
	}
	s.expectByte(separator)
	return s.readNumber(4, 4), month, day
}

// readTimeOfDay consumes the separator after a date and a time such as "13:05", "13:05:09.25" or "1:05 PM" from s,
// and adds that time to t.Micros. It clears s.ok if the time is invalid.
func (t *Time) readTimeOfDay(s *scanner) {
	t.HasTimeOfDay = true
	if s.acceptByte("Tt") == "" {
		s.acceptByte(",")
		s.expectByte(" ")
	}
	hour := s.readNumber(1, 2)
	s.expectByte(":")
	minute := s.readNumber(2, 2)
	var second uint32
	if s.acceptByte(":") != "" {
		second = s.readNumber(2, 2)
		if s.acceptByte(".,") != "" {
			t.readFraction(s)
		}
	}
	isPM := s.acceptWord("pm")
	if isPM || s.acceptWord("am") {
		s.ok = s.ok && hour >= 1 && hour <= 12
		hour %= 12
		if isPM {
			hour += 12
		}
	}
	s.ok = s.ok && hour < 24 && minute < 60 && second < 60
	t.Micros += int64(hour*3600+minute*60+second) * MicrosPerSecond
}

// readFraction consumes the fractional digits of a second from s, adds the first six to t.Micros, and sets
// t.IsTruncated. It clears s.ok if there is no digit.
func (t *Time) readFraction(s *scanner) {
	digitCount := countLeadingDigits(s.rest)
	keptCount := min(digitCount, microsDigits)
	t.Micros += int64(decodeDigits(s.rest[:keptCount]) * Pow10[microsDigits-keptCount])
	t.IsTruncated = len(bytes.TrimRight(s.rest[keptCount:digitCount], "0")) > 0
	s.rest = s.rest[digitCount:]
	s.ok = s.ok && digitCount > 0
}

// readZone consumes Z, UTC, GMT or an offset such as +01, +0130 or +01:30 from s, converts t.Micros to UTC, and sets
// t.HasZone. The end of the text means that there is no zone; any other text clears s.ok.
func (t *Time) readZone(s *scanner) {
	t.HasZone = len(s.rest) > 0
	if !t.HasZone || s.acceptWord("z") || s.acceptWord("utc") || s.acceptWord("gmt") {
		return
	}
	s.acceptByte(" ")
	sign := s.expectByte("+-")
	hours := s.readNumber(2, 2)
	var minutes uint32
	if s.acceptByte(":") != "" || len(s.rest) > 0 {
		minutes = s.readNumber(2, 2)
	}
	s.ok = s.ok && hours <= maxZoneOffsetHours && minutes < 60
	offset := int64(hours*60+minutes) * 60 * MicrosPerSecond
	if sign == "+" {
		t.Micros -= offset
	} else {
		t.Micros += offset
	}
}
