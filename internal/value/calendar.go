package value

import "time"

// Units of timestamps, which are microseconds since 1970-01-01.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerDay    = secondsPerDay * MicrosPerSecond
)

// The range of supported dates, in days since 1970-01-01.
const (
	MinDay = -719162 // 0001-01-01
	MaxDay = 2932896 // 9999-12-31
)

const (
	secondsPerDay      = 86_400
	maxYear            = 9999
	maxZoneOffsetHours = 18
	microsDigits       = 6 // the number of fractional digits of a second that a timestamp holds

	// epochDayNumber is the number of 1970-01-01 if March 1 of the year 0 is day 1.
	epochDayNumber = 719469
)

// These tables are indexed by month. They have 16 entries so that month&15 needs no bounds check.
var (
	daysInMonth    = [16]uint8{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	daysSinceMarch = [16]uint16{0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275}
)

// computeEpochDays converts a date of the proleptic Gregorian calendar to days since 1970-01-01.
// ok is false if the date does not exist, or if year is not between 1 and 9999.
func computeEpochDays(year, month, day uint32) (days int64, ok bool) {
	// Subtracting 1 makes a year or a day of 0 wrap around, so one comparison checks both bounds.
	if month > 12 || year-1 >= maxYear {
		return 0, false
	}
	if day-1 >= uint32(daysInMonth[month&15]) {
		// Only February 29 of a leap year may exceed the table.
		if month != 2 || day != 29 || year%4 != 0 || year%100 == 0 && year%400 != 0 {
			return 0, false
		}
	}
	// Count January and February in the previous year, so that a leap day is the last day of its year.
	year -= (month - 3) >> 31
	centuries := year / 100
	daysBeforeYear := year*1461/4 - centuries + centuries/4
	return int64(daysBeforeYear+uint32(daysSinceMarch[month&15])+day) - epochDayNumber, true
}

// IsTimestampInRange reports whether the timestamp micros is within the years 1 to 9999.
func IsTimestampInRange(micros int64) bool {
	return micros >= MinDay*MicrosPerDay && micros < (MaxDay+1)*MicrosPerDay
}

// SplitTimestamp splits the timestamp micros, which must not precede the year 1, into days since 1970-01-01 and
// microseconds since midnight. timeOfDay is never negative.
func SplitTimestamp(micros int64) (days, timeOfDay int64) {
	sinceMinDay := uint64(micros - MinDay*MicrosPerDay)
	return int64(sinceMinDay/MicrosPerDay) + MinDay, int64(sinceMinDay % MicrosPerDay)
}

// ConvertToUTC converts the wall-clock timestamp localMicros in zone to UTC. ok is false if a change of the zone's
// offset skips or repeats that time, or if the result is outside the years 1 to 9999.
func ConvertToUTC(localMicros int64, zone *time.Location) (utcMicros int64, ok bool) {
	getOffset := func(micros int64) int64 {
		_, seconds := time.UnixMicro(micros).In(zone).Zone()
		return int64(seconds) * MicrosPerSecond
	}
	offsetBefore := getOffset(localMicros - MicrosPerDay)
	offsetAfter := getOffset(localMicros + MicrosPerDay)
	if offsetBefore == offsetAfter {
		return localMicros - offsetBefore, IsTimestampInRange(localMicros - offsetBefore)
	}
	existsBefore := getOffset(localMicros-offsetBefore) == offsetBefore
	existsAfter := getOffset(localMicros-offsetAfter) == offsetAfter
	if existsBefore {
		return localMicros - offsetBefore, !existsAfter
	}
	return localMicros - offsetAfter, existsAfter
}
