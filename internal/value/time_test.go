package value

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/s3hive/s3hive/schema"
)

// parseMicros returns the microseconds since 1970-01-01 of text, which has the format time.DateTime.
func parseMicros(t *testing.T, text string) int64 {
	t.Helper()
	parsed, err := time.Parse(time.DateTime, text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.UnixMicro()
}

func TestTimeParse(t *testing.T) {
	for _, test := range []struct {
		text       string
		monthFirst bool
		timestamp  string
		expected   Time // without Micros
	}{
		{"31/01/2025", true, "2025-01-31 00:00:00", Time{Order: OrderDMY}},
		{"01/31/2025", false, "2025-01-31 00:00:00", Time{Order: OrderMDY}},
		{"01/02/2025", false, "2025-02-01 00:00:00", Time{Order: OrderAmbiguous}},
		{"01/02/2025", true, "2025-01-02 00:00:00", Time{Order: OrderAmbiguous}},
		{"01.02.2025", true, "2025-02-01 00:00:00", Time{}},
		{"3/3/2025", false, "2025-03-03 00:00:00", Time{}},
		{"5 Sept 2025 12:05 am", false, "2025-09-05 00:05:00", Time{HasTimeOfDay: true}},
		{"2000-02-29t01:00+0130", false, "2000-02-28 23:30:00", Time{HasTimeOfDay: true, HasZone: true}},
		{"2025-01-31 01:02:03,1234560", false, "2025-01-31 01:02:03.123456", Time{HasTimeOfDay: true}},
		{"2025-01-31 01:02:03.1234569", false, "2025-01-31 01:02:03.123456", Time{HasTimeOfDay: true, IsTruncated: true}},
	} {
		expected := test.expected
		expected.Micros = parseMicros(t, test.timestamp)
		var actual Time
		if ok := actual.Parse([]byte(test.text), test.monthFirst); !ok || actual != expected {
			t.Errorf("Parse(%q, %t) returned %t and %+v, expected %+v", test.text, test.monthFirst, ok, actual, expected)
		}
	}
}

func TestTimeParseRejectsInvalidText(t *testing.T) {
	for _, text := range []string{
		"1900-02-29", "0000-01-01", "13/13/2025", "2025-01/31", "01/02/25", "2025-01-31 24:00", "2025-01-31 13:00 PM",
		"2025-01-31 01:00+19:00", "2025-01-31 01:00 CET", "9999-12-31 23:30-01:00",
	} {
		if new(Time).Parse([]byte(text), false) {
			t.Errorf("Parse accepted %q", text)
		}
	}
}

func TestConvertToUTC(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for local, expected := range map[string]string{
		"2025-01-15 12:00:00": "2025-01-15 11:00:00",
		"2025-03-30 01:59:59": "2025-03-30 00:59:59",
		"2025-03-30 02:30:00": "", // skipped
		"2025-03-30 03:00:00": "2025-03-30 01:00:00",
		"2025-10-26 02:30:00": "", // repeated
		"2025-10-26 03:00:00": "2025-10-26 02:00:00",
		"0001-01-01 00:00:00": "", // before the year 1 in UTC
	} {
		actual, ok := ConvertToUTC(parseMicros(t, local), berlin)
		if ok != (expected != "") || ok && actual != parseMicros(t, expected) {
			t.Errorf("ConvertToUTC(%s) = %v, %t, expected %q", local, time.UnixMicro(actual).UTC(), ok, expected)
		}
	}
}

var isoPattern = regexp.MustCompile(
	`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[-+](0\d|1[0-8]):[0-5]\d)?)?$`)

// checkTimeParsers compares Time.Parse, the ISO fast paths and timestamp formatting with package time on text.
func checkTimeParsers(t *testing.T, text string) {
	t.Helper()
	var general Time
	generalOK := general.Parse([]byte(text), false)
	fast, hasZone, fastOK := ParseISOTimestamp(addPadding(text), uint(len(text)))
	if len(text) == len(time.DateOnly) {
		fast, fastOK = ParseISODate(addPadding(text))
		fast *= MicrosPerDay
	}
	isISO := isoPattern.MatchString(text)
	var expected time.Time
	isValid := false
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339} {
		if parsed, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil && isISO {
			expected = parsed
			isValid = parsed.Year() > 0 && IsTimestampInRange(parsed.UnixMicro())
		}
	}
	if fastOK != isValid || isISO && generalOK != isValid {
		t.Fatalf("%q: fast %v, general %v, expected %v", text, fastOK, generalOK, isValid)
	}
	if isValid && (fast != expected.UnixMicro() || general.Micros != fast || general.HasZone != hasZone) {
		t.Fatalf("%q: fast %d, general %+v, expected %d", text, fast, general, expected.UnixMicro())
	}
	formatted := string(AppendWord(nil, schema.Timestamp, uint64(general.Micros)))
	if generalOK && formatted != time.UnixMicro(general.Micros).UTC().Format("2006-01-02 15:04:05.999999") {
		t.Fatalf("%q is formatted as %s", text, formatted)
	}
}

func TestTimeParsersMatchStandardLibrary(t *testing.T) {
	isoLayouts := []string{time.DateOnly, time.DateTime, time.RFC3339Nano}
	otherLayouts := []string{
		"2 January 2006 15:04", "Jan 2, 2006, 3:04 PM", "02-Jan-2006 15:04 -0700", "2006/1/2 15:04 MST", "1/2/2006 15:04",
	}
	random := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		instant := time.UnixMicro(MinDay*MicrosPerDay + random.Int64N((MaxDay-MinDay)*MicrosPerDay)).UTC()
		zone := time.FixedZone("", random.IntN(3)*5400-5400)
		text := instant.In(zone).AppendFormat(nil, isoLayouts[random.IntN(len(isoLayouts))])
		checkTimeParsers(t, string(text))
		text[random.IntN(len(text))] = "0123456789:-+Z. "[random.IntN(16)]
		checkTimeParsers(t, string(text))

		text = instant.AppendFormat(nil, otherLayouts[random.IntN(len(otherLayouts))])
		var actual Time
		if !actual.Parse(text, true) || actual.Micros != instant.Truncate(time.Minute).UnixMicro() {
			t.Fatalf("%q is parsed as %+v", text, actual)
		}
	}
}

func FuzzTime(f *testing.F) {
	for _, seed := range []string{
		"2024-02-29", "0001-01-01T00:00:00+01:00", "9999-12-31 23:59:59.999999Z", "Jan 31, 2025 1:05 PM", "31/01/2025",
	} {
		f.Add(seed)
	}
	f.Fuzz(checkTimeParsers)
}
