package value

import (
	"strings"
	"testing"
	"time"
)

func TestParseLayoutRejectsInvalidLayouts(t *testing.T) {
	for text, expected := range map[string]string{
		"%F %":     "must be followed by",
		"%F %Q":    "must be followed by",
		"%Y-%m":    "needs a year, a month and a day",
		"%%F":      "needs a year, a month and a day",
		"%F %I:%M": "%I and %p",
		"%F %H %p": "%I and %p",
	} {
		if _, err := ParseLayout(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("ParseLayout(%q) returned %v, expected an error with %q", text, err, expected)
		}
	}
}

func TestParseWithLayout(t *testing.T) {
	for _, test := range []struct{ layout, text, expected string }{
		{"%d/%m/%y", "1/2/68", "2068-02-01 00:00:00"},
		{"%d/%m/%y", "1/2/69", "1969-02-01 00:00:00"},
		{"%Y-%j", "2024-366", "2024-12-31 00:00:00"},
		{"%Y-%j", "2025-366", ""},
		{"%Y%m%d", "2025131", ""},
		{"%s", "1000000000", "2001-09-09 01:46:40"},
		{"%s", "20250131", ""},
		{"%F %H%z", "2025-01-31 12", ""},
		{"%F", "2025-01-31 12", ""},
	} {
		layout, err := ParseLayout(test.layout)
		if err != nil {
			t.Fatal(err)
		}
		var actual Time
		ok := actual.ParseWithLayout(layout, []byte(test.text))
		if ok != (test.expected != "") || ok && actual.Micros != parseMicros(t, test.expected) {
			t.Errorf("actual %v, %t, expected %+v", time.UnixMicro(actual.Micros).UTC(), ok, test)
		}
	}
}

func FuzzLayout(f *testing.F) {
	goLayouts := map[string]string{
		"%Y%m%d":                  "20060102",
		"%Y%m%d%H%M%S":            "20060102150405",
		"%-d/%-m/%y %H:%M":        "2/1/06 15:04",
		"%a, %d %b %Y %T %z":      "Mon, 02 Jan 2006 15:04:05 -0700",
		"%A %B %e %Y %I:%M:%S %p": "Monday January 2 2006 3:04:05 PM",
		"%Y-%j":                   "2006-002",
		"%FT%T.%f":                "2006-01-02T15:04:05.000000",
	}
	f.Add(int64(1738326600123456), int16(330), "%d.%m.%Y", "31.01.2025")
	f.Add(int64(-1), int16(-60), "%s%%", "1738326600%")
	f.Fuzz(func(t *testing.T, micros int64, offsetMinutes int16, fuzzedLayout, fuzzedText string) {
		var actual Time
		if layout, err := ParseLayout(fuzzedLayout); err == nil {
			ok := actual.ParseWithLayout(layout, []byte(fuzzedText))
			if ok && !IsTimestampInRange(actual.Micros) {
				t.Fatalf("%q with the layout %q is out of range", fuzzedText, fuzzedLayout)
			}
		}
		zone := time.FixedZone("", int(offsetMinutes%720)*60)
		instant := time.UnixMicro(micros % (60_000_000_000 * MicrosPerSecond)).In(zone)
		for strftimeLayout, goLayout := range goLayouts {
			layout, err := ParseLayout(strftimeLayout)
			if err != nil {
				t.Fatal(err)
			}
			text := instant.Format(goLayout)
			expected, err := time.Parse(goLayout, text)
			ok := actual.ParseWithLayout(layout, []byte(text))
			if err == nil && (!ok || actual.Micros != expected.UnixMicro()) {
				t.Fatalf("%q with the layout %q is %v, %t, expected %v",
					text, strftimeLayout, time.UnixMicro(actual.Micros).UTC(), ok, expected.UTC())
			}
		}
	})
}
