package value

import (
	"bytes"
	"strings"
	"time"
)

// scanner consumes the tokens of a date or a time. A missing token clears ok, which then stays false, so a parser
// can check it once at the end.
type scanner struct {
	rest []byte // the text that is not consumed yet
	ok   bool
}

// acceptByte consumes and returns the next byte if it is one of candidates. Otherwise it returns "".
func (s *scanner) acceptByte(candidates string) string {
	for i := range len(candidates) {
		if len(s.rest) > 0 && s.rest[0] == candidates[i] {
			s.rest = s.rest[1:]
			return candidates[i : i+1]
		}
	}
	return ""
}

// expectByte consumes and returns the next byte if it is one of candidates. Otherwise it clears s.ok and returns "".
func (s *scanner) expectByte(candidates string) string {
	accepted := s.acceptByte(candidates)
	s.ok = s.ok && accepted != ""
	return accepted
}

// readNumber consumes up to maxDigits digits and returns their value. It clears s.ok if there are fewer than minDigits.
func (s *scanner) readNumber(minDigits, maxDigits int) uint32 {
	length := countLeadingDigits(s.rest[:min(maxDigits, len(s.rest))])
	number := decodeDigits(s.rest[:length])
	s.rest = s.rest[length:]
	s.ok = s.ok && length >= minDigits
	return uint32(number)
}

// acceptWord consumes an optional space and then word, ignoring case. If word does not follow, it consumes nothing
// and returns false.
func (s *scanner) acceptWord(word string) bool {
	rest := bytes.TrimPrefix(s.rest, []byte(" "))
	if len(rest) < len(word) || !strings.EqualFold(string(rest[:len(word)]), word) {
		return false
	}
	s.rest = rest[len(word):]
	return true
}

// readMonthName consumes an English month name, its first three letters or "Sept", and returns the month from
// 1 to 12. It returns 0 if there is none.
func (s *scanner) readMonthName() uint32 {
	if len(s.rest) < 3 {
		return 0
	}
	for month := time.January; month <= time.December; month++ {
		name := month.String()
		if s.rest[0]|lowercaseBit != name[0]|lowercaseBit {
			continue
		}
		if s.acceptWord(name) || month == time.September && s.acceptWord("sept") || s.acceptWord(name[:3]) {
			return uint32(month)
		}
	}
	return 0
}

// expectWeekday consumes an English weekday name or its first three letters, and clears s.ok if there is none.
func (s *scanner) expectWeekday() {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if s.acceptWord(day.String()) || s.acceptWord(day.String()[:3]) {
			return
		}
	}
	s.ok = false
}
