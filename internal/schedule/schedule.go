// Package schedule parses cron expressions and runs a job at their times. Call [Parse], and then [Schedule.Run].
package schedule

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/internal/parallel"
)

const (
	standardFieldCount = 5
	oneDay             = 24 * time.Hour
)

// The indexes of the fields of a cron expression. Only the AWS syntax has a year.
const (
	dayOfMonthField = 2
	dayOfWeekField  = 4
	yearField       = 5
)

// Schedule is a series of times in UTC.
type Schedule struct {
	times cron.Schedule
	// matchesDay, if not nil, selects the days on which times apply. It implements the years, "L", "W" and "#" of the
	// AWS syntax, which package cron does not support.
	matchesDay func(time.Time) bool
}

var (
	awsCronPattern = lazy.Regexp(`^cron\((.*)\)$`)
	awsRatePattern = lazy.Regexp(`^rate\( *([1-9][0-9]{0,4}) +(minute|hour|day)s? *\)$`)
	rateUnits      = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": oneDay}
)

// Parse parses expression, which has five cron fields or is an AWS expression: "cron(...)" with six fields, or
// "rate(...)". It returns a usage error if expression is invalid or has no time in the future.
func Parse(expression string) (Schedule, error) {
	expression = strings.TrimSpace(expression)
	s, err := parseExpression(expression)
	if err == nil && s.Next(time.Now()).IsZero() {
		err = errors.New("it has no time in the future")
	}
	if err != nil {
		return s, fault.Usage("--schedule %s: %w", fault.Quote(expression), err).
			WithHint("write five fields as for cron, '0 2 * * *', or AWS's form, 'cron(0 2 * * ? *)' or 'rate(1 hour)'")
	}
	return s, nil
}

// parseExpression detects the syntax of expression, which has no surrounding white space, and parses it.
func parseExpression(expression string) (Schedule, error) {
	if match := awsCronPattern().FindStringSubmatch(expression); match != nil {
		return parseAWSCron(strings.Fields(strings.ToUpper(match[1])))
	}
	if match := awsRatePattern().FindStringSubmatch(expression); match != nil {
		count, _ := strconv.Atoi(match[1])
		return Schedule{times: cron.Every(time.Duration(count) * rateUnits[match[2]])}, nil
	}
	if len(strings.Fields(expression)) == awsFieldCount {
		return Schedule{}, errors.New("six fields may start with seconds or end with a year")
	}
	times, err := parseStandardCron(normalizeSunday(expression))
	return Schedule{times: times}, err
}

// parseStandardCron parses an expression of five fields, or a descriptor such as "@daily", in UTC.
func parseStandardCron(expression string) (cron.Schedule, error) {
	return cron.ParseStandard("CRON_TZ=UTC " + expression)
}

// sundayAsSevenPattern matches the list item "7" or "N-7".
var sundayAsSevenPattern = lazy.Regexp(`(^|,)(?:([0-6])-)?7($|,)`)

// normalizeSunday rewrites the day of the week 7, which Unix cron accepts for Sunday and package cron does not, to 0:
// "7" becomes "0", and "5-7" becomes "0,5-6". It returns expression unchanged unless it has five fields.
func normalizeSunday(expression string) string {
	fields := strings.Fields(expression)
	if len(fields) != standardFieldCount {
		return expression
	}
	days := sundayAsSevenPattern().ReplaceAllString(fields[dayOfWeekField], "${1}0,${2}-6${3}")
	fields[dayOfWeekField] = strings.ReplaceAll(days, ",-6", "") // A single "7" leaves a range without a start.
	return strings.Join(fields, " ")
}

// Next returns the first time of s that is later than after, or the zero time if there is none up to the year 2199.
func (s Schedule) Next(after time.Time) time.Time {
	const maxYear = 2199 // the limit of the AWS syntax
	next := s.times.Next(after.UTC())
	for !next.IsZero() && next.Year() <= maxYear {
		if s.matchesDay == nil || s.matchesDay(next) {
			return next
		}
		endOfDay := next.Truncate(oneDay).Add(oneDay - time.Second)
		next = s.times.Next(endOfDay)
	}
	return time.Time{}
}

// Run calls job at each time of s, and calls onWait with that time before it waits for it. A time that passes while
// job is running is skipped. Run returns nil after the last time, or ctx.Err() if ctx ends first.
func (s Schedule) Run(ctx context.Context, onWait func(next time.Time), job func()) error {
	for next := s.Next(time.Now()); !next.IsZero() && ctx.Err() == nil; next = s.Next(time.Now()) {
		onWait(next)
		if err := sleepUntil(ctx, next); err != nil {
			return err
		}
		job()
	}
	return ctx.Err()
}

// sleepUntil waits until the wall clock reaches deadline, and returns ctx.Err() if ctx ends first. It reads the clock
// every minute, because a timer does not follow it when the machine is suspended or the clock is set.
func sleepUntil(ctx context.Context, deadline time.Time) error {
	for time.Now().Before(deadline) {
		if err := parallel.Sleep(ctx, min(time.Until(deadline), time.Minute)); err != nil {
			return err
		}
	}
	return nil
}
