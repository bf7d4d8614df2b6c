package parquet

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/value"
)

// periodFrequency is the frequency of a pandas Period. A Period is stored as its ordinal, the number of periods
// since 1970.
type periodFrequency struct {
	// base is the code without multiple and anchor, as pandas 2.2 writes it.
	base string
	// anchor is the last month of a fiscal year, or the last day of a week.
	anchor string
}

// frequencyAliases maps the codes of pandas before 2.2, and those of the offsets underlying a period, to a base.
var frequencyAliases = map[string]string{
	"A": "Y", "YE": "Y", "QE": "Q", "ME": "M", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns",
}

var defaultAnchors = map[string]string{"Y": "DEC", "Q": "DEC", "W": "SUN"}

var weekdayAnchors = []string{"MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"}

// subDailyFrequencies has the length of each period that is shorter than a day, and the layout of its text after
// the year.
var subDailyFrequencies = map[string]struct {
	secondsPerPeriod, periodsPerSecond int64
	layout                             string
}{
	"h":   {3600, 1, "-01-02 15:04"},
	"min": {60, 1, "-01-02 15:04"},
	"s":   {1, 1, "-01-02 15:04:05"},
	"ms":  {1, 1e3, "-01-02 15:04:05.000"},
	"us":  {1, 1e6, "-01-02 15:04:05.000000"},
	"ns":  {1, 1e9, "-01-02 15:04:05.000000000"},
}

// parseFrequency parses a pandas frequency code such as "Q-MAR", and fills in the default anchor. It drops a multiple,
// as in "15min", which changes neither the ordinal nor the text. An unknown code is reported by appendPeriod.
func parseFrequency(code string) periodFrequency {
	base, anchor, _ := strings.Cut(strings.TrimLeft(code, "0123456789"), "-")
	if current, found := frequencyAliases[base]; found {
		base = current
	}
	if anchor == "" {
		anchor = defaultAnchors[base]
	}
	return periodFrequency{base: base, anchor: anchor}
}

func (f periodFrequency) String() string {
	if f.anchor == "" {
		return f.base
	}
	return f.base + "-" + f.anchor
}

// appendPeriod appends to dst the text that pandas prints for the period with ordinal, in which the year is not
// padded. It returns an error if f is unknown, or if the period is outside the years 1 to 9999.
func (f periodFrequency) appendPeriod(dst []byte, ordinal int64) ([]byte, error) {
	if subDaily, found := subDailyFrequencies[f.base]; found {
		count, fraction := divideFloor(ordinal, subDaily.periodsPerSecond)
		if count < minSeconds/subDaily.secondsPerPeriod || count > maxSeconds/subDaily.secondsPerPeriod {
			return nil, errYearOutOfRange
		}
		start := time.Unix(count*subDaily.secondsPerPeriod, fraction*(1e9/subDaily.periodsPerSecond))
		return appendWithYear(dst, start, subDaily.layout)
	}
	// A period of a day or more has no more valid ordinals than there are days. This check prevents an overflow below.
	if ordinal < value.MinDay || ordinal > value.MaxDay {
		return nil, errYearOutOfRange
	}
	count := int(ordinal)
	switch f.base {
	case "Y":
		return appendWithYear(dst, epoch.AddDate(count, 0, 0), "")
	case "Q":
		year, quarter := divideFloor(ordinal, 4)
		dst, err := appendWithYear(dst, epoch.AddDate(int(year), 0, 0), "")
		return fmt.Appendf(dst, "Q%d", quarter+1), err
	case "M":
		return appendWithYear(dst, epoch.AddDate(0, count, 0), "-01")
	case "W":
		return f.appendWeek(dst, count)
	case "B":
		// Ordinal 0 is a Thursday, three business days after a Monday.
		weekCount, weekday := divideFloor(ordinal+3, 5)
		return appendDay(dst, int(7*weekCount+weekday-3))
	case "D":
		return appendDay(dst, count)
	}
	return nil, fmt.Errorf("%w: %.20q", errUnknownFrequency, f)
}

// appendWeek appends to dst the first and the last day of the week with ordinal, as "2026-01-05/2026-01-11".
func (f periodFrequency) appendWeek(dst []byte, ordinal int) ([]byte, error) {
	weekday := slices.Index(weekdayAnchors, f.anchor)
	if weekday < 0 {
		return nil, fmt.Errorf("%w: %.20q", errUnknownFrequency, f)
	}
	// Week 0 ends on Sunday, 28 December 1969, or on its anchor in the six days after that.
	lastDay := 7*ordinal - 4 + (weekday+1)%7
	dst, err := appendDay(dst, lastDay-6)
	if err != nil {
		return nil, err
	}
	return appendDay(append(dst, '/'), lastDay)
}

// The first second of the year 1 and the last of the year 9999, in Unix time.
const (
	minSeconds = value.MinDay * secondsPerDay
	maxSeconds = (value.MaxDay+1)*secondsPerDay - 1
)

var epoch = time.Unix(0, 0).UTC()

// appendDay appends to dst the date that is daysSinceEpoch days after 1970-01-01, with an unpadded year.
func appendDay(dst []byte, daysSinceEpoch int) ([]byte, error) {
	return appendWithYear(dst, epoch.AddDate(0, 0, daysSinceEpoch), "-01-02")
}

// appendWithYear appends to dst the unpadded UTC year of t, followed by t formatted with layout.
// It returns errYearOutOfRange for a year outside 1 to 9999.
func appendWithYear(dst []byte, t time.Time, layout string) ([]byte, error) {
	t = t.UTC()
	if t.Year() < 1 || t.Year() > 9999 {
		return nil, errYearOutOfRange
	}
	return t.AppendFormat(fmt.Append(dst, t.Year()), layout), nil
}
