package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/lazy"
)

const (
	awsFieldCount = 6
	daysPerWeek   = 7
)

var (
	weekdayNames = []string{"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"}
	// dayNumberPattern matches a day in a list or a range, with its separator, but not a number after "/" or "#".
	dayNumberPattern = lazy.Regexp(`(^|[,-])[0-9]+`)
	// nthDayOfWeekPattern matches "FRI#2", the second Friday of a month, and "FRIL", the last.
	nthDayOfWeekPattern = lazy.Regexp(`^([A-Z]{3})(L|#[1-5])$`)
	// nearestWorkdayPattern matches "15W", the workday nearest to the 15th, and "LW", the last workday of a month.
	nearestWorkdayPattern = lazy.Regexp(`^(L|[1-9]|[12][0-9]|3[01])W$`)
	// yearRangePattern matches "*", "2030" and "2030-2040", each with an optional step such as "/2".
	yearRangePattern = lazy.Regexp(`^(?:\*|([0-9]{4})(?:-([0-9]{4}))?)(?:/([1-9][0-9]?))?$`)
)

// parseAWSCron parses the upper-case fields of an AWS cron expression: minute, hour, day of the month, month,
// day of the week and year. It modifies fields.
func parseAWSCron(fields []string) (Schedule, error) {
	if len(fields) != awsFieldCount {
		return Schedule{}, fmt.Errorf("AWS's form has six fields, not %d", len(fields))
	}
	if (fields[dayOfMonthField] == "?") == (fields[dayOfWeekField] == "?") {
		return Schedule{}, errors.New("one of the day of the month and the day of the week must be ?")
	}
	matchesYear, err := parseYears(fields[yearField])
	if err != nil {
		return Schedule{}, err
	}
	fields[dayOfWeekField], err = replaceDayNumbers(fields[dayOfWeekField])
	if err != nil {
		return Schedule{}, err
	}
	matchesWildcard := extractDayWildcard(&fields[dayOfMonthField], &fields[dayOfWeekField])
	times, err := parseStandardCron(strings.Join(fields[:standardFieldCount], " "))
	if err != nil {
		return Schedule{}, err
	}
	matchesDay := func(t time.Time) bool { return matchesYear(t.Year()) && matchesWildcard(t) }
	return Schedule{times: times, matchesDay: matchesDay}, nil
}

// replaceDayNumbers replaces each day number in the field dayOfWeek with its name, because AWS numbers Sunday 1 and
// package cron numbers it 0. It returns an error for a number outside 1 to 7.
func replaceDayNumbers(dayOfWeek string) (replaced string, err error) {
	replaced = dayNumberPattern().ReplaceAllStringFunc(dayOfWeek, func(match string) string {
		digits := strings.TrimLeft(match, ",-")
		number, _ := strconv.Atoi(digits)
		if number < 1 || number > daysPerWeek {
			err = fmt.Errorf("the day of the week %s is not between 1 (SUN) and 7 (SAT)", digits)
			return match
		}
		return strings.TrimSuffix(match, digits) + weekdayNames[number-1]
	})
	return replaced, err
}

// extractDayWildcard removes the wildcards "L", "W" and "#", which package cron does not support, from the fields
// *dayOfMonth and *dayOfWeek. It returns a function that reports whether a day satisfies the removed wildcard, and is
// always true if there was none.
func extractDayWildcard(dayOfMonth, dayOfWeek *string) func(time.Time) bool {
	if match := nthDayOfWeekPattern().FindStringSubmatch(*dayOfWeek); match != nil {
		*dayOfWeek = match[1]
		if match[2] == "L" {
			return func(t time.Time) bool { return t.Day()+daysPerWeek > countDaysInMonth(t) }
		}
		occurrence, _ := strconv.Atoi(strings.TrimPrefix(match[2], "#"))
		return func(t time.Time) bool { return (t.Day()-1)/daysPerWeek+1 == occurrence }
	}
	if match := nearestWorkdayPattern().FindStringSubmatch(*dayOfMonth); match != nil {
		*dayOfMonth = "*"
		day, _ := strconv.Atoi(match[1]) // 0 for "L"
		return func(t time.Time) bool { return t.Day() == findNearestWorkday(t, cmp.Or(day, countDaysInMonth(t))) }
	}
	if *dayOfWeek == "L" {
		*dayOfWeek = "SAT"
	}
	if *dayOfMonth == "L" {
		*dayOfMonth = "*"
		return func(t time.Time) bool { return t.Day() == countDaysInMonth(t) }
	}
	return func(time.Time) bool { return true }
}

// countDaysInMonth returns the number of days in the month of t.
func countDaysInMonth(t time.Time) int {
	return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day() // Day 0 is the last of the month before.
}

// findNearestWorkday returns the day of the month of t that is a Monday to Friday and is nearest to targetDay.
// It returns 0 if the month has fewer than targetDay days.
func findNearestWorkday(t time.Time, targetDay int) int {
	lastDay := countDaysInMonth(t)
	if targetDay > lastDay {
		return 0
	}
	for _, offset := range []int{0, -1, 1, -2, 2} {
		day := targetDay + offset
		weekday := t.AddDate(0, 0, day-t.Day()).Weekday()
		if day >= 1 && day <= lastDay && weekday != time.Saturday && weekday != time.Sunday {
			return day
		}
	}
	return 0
}

// parseYears parses field, a comma-separated list of years and ranges of years, and returns a function that reports
// whether a year is in it.
func parseYears(field string) (func(year int) bool, error) {
	const (
		defaultFirstYear = 1970
		defaultLastYear  = 9999
	)
	type yearRange struct{ first, last, step int }
	var ranges []yearRange
	for item := range strings.SplitSeq(field, ",") {
		match := yearRangePattern().FindStringSubmatch(item)
		if match == nil {
			return nil, fmt.Errorf("%q is not a year or a range of years", item)
		}
		// An absent number gives 0.
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(match[2])
		step, _ := strconv.Atoi(match[3])
		if step == 0 && last == 0 {
			last = first
		}
		ranges = append(ranges, yearRange{
			first: cmp.Or(first, defaultFirstYear),
			last:  cmp.Or(last, defaultLastYear),
			step:  max(step, 1),
		})
	}
	return func(year int) bool {
		return slices.ContainsFunc(ranges, func(r yearRange) bool {
			return year >= r.first && year <= r.last && (year-r.first)%r.step == 0
		})
	}, nil
}
