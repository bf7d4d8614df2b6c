package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/schedule"
)

func TestNext(t *testing.T) {
	after := time.Date(2027, time.May, 1, 9, 30, 0, 0, time.FixedZone("", 3*3600)) // a Saturday, 06:30 in UTC
	for expression, expected := range map[string]string{
		"0 2 * * *":                 "2027-05-02 02:00",
		"0 0 * * 7":                 "2027-05-02 00:00",
		"0 0 * * 5-7":               "2027-05-02 00:00",
		"cron(0 2 * * ? *)":         "2027-05-02 02:00",
		"cron(0/20 * * * ? *)":      "2027-05-01 06:40",
		"cron(0 8 ? * 2-6 *)":       "2027-05-03 08:00",
		"cron(0 8 ? * mon-fri *)":   "2027-05-03 08:00",
		"cron(0 0 L * ? *)":         "2027-05-31 00:00",
		"cron(0 9 1W * ? *)":        "2027-05-03 09:00",
		"cron(0 9 15W * ? *)":       "2027-05-14 09:00",
		"cron(0 0 ? * 6L *)":        "2027-05-28 00:00",
		"cron(0 0 ? * 3#2 *)":       "2027-05-11 00:00",
		"cron(0 0 1 1 ? 2150-2160)": "2150-01-01 00:00",
		"cron(0 9 LW 7 ? *)":        "2027-07-30 09:00", // 31 July is a Saturday
		"cron(0 9 31W 6,10 ? *)":    "2027-10-29 09:00", // June has 30 days, and 31 October is a Sunday
		"cron(0 0 L 2 ? 2028)":      "2028-02-29 00:00",
		"cron(0 0 ? * L *)":         "2027-05-08 00:00",
		"cron(0 0 ? 6 2#1 *)":       "2027-06-07 00:00",
		"cron(0 0 1 1 ? 2020/5)":    "2030-01-01 00:00",
		"rate(1 day)":               "2027-05-02 06:30",
		"rate(2 hours)":             "2027-05-01 08:30",
	} {
		s, err := schedule.Parse(expression)
		if err != nil {
			t.Errorf("%s: %v", expression, err)
		} else if actual := s.Next(after).Format("2006-01-02 15:04"); actual != expected {
			t.Errorf("%s: actual %s, expected %s", expression, actual, expected)
		}
	}
}

func TestParseRejectsInvalidExpression(t *testing.T) {
	for expression, expectedMessage := range map[string]string{
		"":                     "--schedule",
		"0 2 * * ? *":          "six fields may start with seconds",
		"cron(0 2 * * *)":      "six fields, not 5",
		"cron(0 2 * * * *)":    "must be ?",
		"cron(0 2 ? * 0 *)":    "day of the week 0",
		"cron(0 2 ? * 1-8 *)":  "day of the week 8",
		"cron(0 2 * * ? 27)":   `"27" is not a year`,
		"cron(0 0 1 1 ? 2001)": "no time in the future",
		"0 0 30 2 *":           "no time in the future",
		"61 * * * *":           "61",
	} {
		_, err := schedule.Parse(expression)
		if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), expectedMessage) {
			t.Errorf("%q: error %v, expected a usage error with %q", expression, err, expectedMessage)
		}
	}
}

func TestRunSkipsTimesDuringJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 6*time.Minute)
		defer cancel()
		s, _ := schedule.Parse("* * * * *")
		var startMinutes []int
		err := s.Run(ctx, func(time.Time) {}, func() {
			startMinutes = append(startMinutes, time.Now().UTC().Minute())
			time.Sleep(90 * time.Second)
		})
		if fmt.Sprint(startMinutes) != "[1 3 5]" || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("jobs started at the minutes %v, expected [1 3 5]; error %v", startMinutes, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("cron(0 9 15W * ? 2030/2)")
	f.Add("*/5 1-3 * * 6-7")
	f.Fuzz(func(t *testing.T, expression string) {
		s, err := schedule.Parse(expression)
		if err == nil && !s.Next(time.Now().Add(-time.Hour)).After(time.Now().Add(-2*time.Hour)) {
			t.Errorf("%q has no next time", expression)
		}
	})
}
