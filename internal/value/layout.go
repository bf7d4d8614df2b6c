package value

import (
	"errors"
	"fmt"
	"strings"
)

// Layout is a date or timestamp format in the notation of strftime. [ParseLayout] returns a valid one.
type Layout string

// supportedDirectives are the characters that may follow a % in a Layout.
const supportedDirectives = "YymdjbBaAHIMSfpzZs%"

// The directive %s accepts Unix times with this many digits.
const (
	minUnixTimeDigits = 9
	maxUnixTimeDigits = 11
)

// ParseLayout expands the shorthands %F, %T, %e and %- in the strftime format text. It returns an error if text has
// an unsupported directive, does not determine a complete date, or has only one of %I and %p.
func ParseLayout(text string) (Layout, error) {
	// Replacing %% with itself keeps its second % from starting a shorthand.
	text = strings.NewReplacer("%%", "%%", "%F", "%Y-%m-%d", "%T", "%H:%M:%S", "%e", "%d", "%-", "%").Replace(text)
	var usedDirectives string
	for i := 0; i < len(text); i++ {
		if text[i] != '%' {
			continue
		}
		i++
		if i == len(text) || !strings.Contains(supportedDirectives, text[i:i+1]) {
			return "", fmt.Errorf("a %% must be followed by one of %s", supportedDirectives)
		}
		usedDirectives += text[i : i+1]
	}
	usesAny := func(directives string) bool { return strings.ContainsAny(usedDirectives, directives) }
	hasDate := usesAny("Yy") && (usesAny("j") || usesAny("mbB") && usesAny("d"))
	if !hasDate && !usesAny("s") {
		return "", errors.New("it needs a year, a month and a day, as in %d/%m/%Y")
	}
	if usesAny("I") != usesAny("p") {
		return "", errors.New("%I and %p must be used together")
	}
	return Layout(text), nil
}

// timeFields are the calendar fields that the directives of a layout have parsed. dayOfYear is 0 without %j.
type timeFields struct{ year, month, day, dayOfYear, hour, minute, second uint32 }

// ParseWithLayout parses text into t, and reports whether all of text matches layout and is a valid time within
// the years 1 to 9999.
func (t *Time) ParseWithLayout(layout Layout, text []byte) bool {
	*t = Time{}
	s := scanner{rest: text, ok: true}
	fields := timeFields{month: 1, day: 1}
	for i := 0; i < len(layout) && s.ok; i++ {
		if layout[i] != '%' {
			s.expectByte(string(layout[i : i+1]))
			continue
		}
		i++
		// Adjacent directives have no separator, so their numbers must have their full width.
		minDigits := 1
		if i+1 < len(layout) && layout[i+1] == '%' || i >= 3 && layout[i-3] == '%' {
			minDigits = 2
		}
		t.readDirective(&s, &fields, layout[i], minDigits)
	}
	days, isValidDate := computeEpochDays(fields.year, fields.month, fields.day)
	if fields.dayOfYear > 0 {
		lastDay, _ := computeEpochDays(fields.year, 12, 31)
		days += int64(fields.dayOfYear - 1)
		isValidDate = isValidDate && days <= lastDay
	}
	t.Micros += days*MicrosPerDay + int64(fields.hour*3600+fields.minute*60+fields.second)*MicrosPerSecond
	isValidTime := fields.hour < 24 && fields.minute < 60 && fields.second < 60
	return isValidDate && isValidTime && s.ok && len(s.rest) == 0 && IsTimestampInRange(t.Micros)
}

// readDirective consumes the text of one strftime directive from s, and clears s.ok if it does not match.
// It stores a calendar field in fields, and adds a fraction, a zone offset or a Unix time to t.Micros.
// minDigits is the minimum width of a month, a day or an hour.
func (t *Time) readDirective(s *scanner, fields *timeFields, directive byte, minDigits int) {
	switch directive {
	case 'Y':
		fields.year = s.readNumber(4, 4)
	case 'y': // As in POSIX, the years are 1969 to 2068.
		fields.year = 1969 + (s.readNumber(2, 2)+31)%100
	case 'm':
		fields.month = s.readNumber(minDigits, 2)
	case 'b', 'B':
		fields.month = s.readMonthName()
	case 'd':
		fields.day = s.readNumber(minDigits, 2)
	case 'j':
		fields.dayOfYear = s.readNumber(3, 3)
		s.ok = s.ok && fields.dayOfYear > 0
	case 'a', 'A':
		s.expectWeekday()
	case 'H':
		fields.hour = s.readNumber(minDigits, 2)
		t.HasTimeOfDay = true
	case 'I':
		hour := s.readNumber(minDigits, 2)
		s.ok = s.ok && hour >= 1 && hour <= 12
		fields.hour += hour % 12
		t.HasTimeOfDay = true
	case 'p':
		if s.acceptWord("pm") {
			fields.hour += 12
		} else if !s.acceptWord("am") {
			s.ok = false
		}
	case 'M':
		fields.minute = s.readNumber(2, 2)
	case 'S':
		fields.second = s.readNumber(2, 2)
	case 'f':
		t.readFraction(s)
	case 'z', 'Z':
		t.readZone(s)
		s.ok = s.ok && t.HasZone
	case 's':
		digitCount := min(countLeadingDigits(s.rest), maxUnixTimeDigits)
		t.Micros += int64(decodeDigits(s.rest[:digitCount])) * MicrosPerSecond
		t.HasTimeOfDay = true
		t.HasZone = true
		fields.year = 1970
		s.rest = s.rest[digitCount:]
		s.ok = s.ok && digitCount >= minUnixTimeDigits
	default:
		s.expectByte("%")
	}
}
