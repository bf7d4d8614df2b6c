package ingest_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

// formatRows returns rowCount rows for WriteInput, each of which is a space, prefix and the row's index.
func formatRows(prefix string, rowCount int) string {
	var rows strings.Builder
	for i := range rowCount {
		fmt.Fprintf(&rows, " %s%d", prefix, i)
	}
	return rows.String()
}

func TestEmptiedSourceNeedsAllowEmpty(t *testing.T) {
	for contentName, content := range map[string]string{"no bytes": "", "only a header": "id\n"} {
		for name, test := range map[string]struct {
			otherFiles   []string // the rows of b.csv, if the second push includes that file
			option       pushtest.Option
			expectedRows string
		}{
			"alone":                   {nil, pushtest.WithOnConflict(s3hive.Replace), "2"},
			"beside an unchanged one": {[]string{"id 2"}, pushtest.WithOnConflict(s3hive.Replace), "2"},
			"beside a changed one":    {[]string{"id 3"}, pushtest.WithOnConflict(s3hive.Replace), "3"},
			"in an overwrite":         {[]string{"id 2"}, pushtest.WithMode(s3hive.Overwrite), "2"},
		} {
			t.Run(contentName+" "+name, func(t *testing.T) {
				env := pushtest.NewEnvironment(t)
				paths := []string{env.WriteInput("a.csv", "id 1")}
				env.PushFiles(append(paths, env.WriteInput("b.csv", "id 2")))
				pushtest.WriteFile(t, paths[0], content)
				for _, rows := range test.otherFiles {
					paths = append(paths, env.WriteInput("b.csv", rows))
				}
				env.AssertPushFails(paths, s3hive.ErrConflict, []string{"a.csv", "--allow-empty"}, test.option,
					pushtest.WithMaxShrink(100))
				env.PushFiles(paths, test.option, pushtest.AllowEmpty)
				env.AssertTableContents(test.expectedRows, "id:bigint")
				env.AssertRerunWritesNothing(s3hive.Files(paths...), test.option)
			})
		}
	}
}

func TestLargeShrinkNeedsMaxShrink(t *testing.T) {
	for name, test := range map[string]struct {
		input, rows     string
		options         []pushtest.Option
		expectedMessage string
		shrunkRowCount  int
		// appendFlag is the hint's alternative, which keeps the old rows. appendOption sets it.
		appendFlag   string
		appendOption pushtest.Option
	}{
		"table": {
			input: "late.csv", rows: "k,v" + formatRows("x,", 5),
			options:         []pushtest.Option{overwriteMode},
			expectedMessage: "table ext.t from 505 rows to 5", shrunkRowCount: 5,
			appendFlag: "--mode append", appendOption: pushtest.WithMode(s3hive.Append),
		},
		"partition": {
			input: "late.csv", rows: "k,v" + formatRows("x,", 5),
			options:         []pushtest.Option{pushtest.WithMode(s3hive.OverwritePartitions)},
			expectedMessage: "partition k=x from 205 rows to 5", shrunkRowCount: 305,
			appendFlag: "--mode append", appendOption: pushtest.WithMode(s3hive.Append),
		},
		"fixed partition": {
			input: "late.csv", rows: "v" + formatRows("", 5),
			options:         []pushtest.Option{pushtest.WithPartition("k=x"), overwriteMode},
			expectedMessage: "partition k=x from 205 rows to 5", shrunkRowCount: 305,
			appendFlag: "--mode append", appendOption: pushtest.WithMode(s3hive.Append),
		},
		"source": {
			input: "x.csv", rows: "k,v" + formatRows("x,", 5),
			options:         []pushtest.Option{pushtest.WithOnConflict(s3hive.Replace)},
			expectedMessage: "x.csv from 205 rows to 5", shrunkRowCount: 305,
			appendFlag: "--on-conflict keep", appendOption: pushtest.WithOnConflict(s3hive.Keep),
		},
	} {
		for _, fix := range []struct {
			option           pushtest.Option
			expectedRowCount int
		}{
			{pushtest.WithMaxShrink(100), test.shrunkRowCount},
			{pushtest.AllowEmpty, test.shrunkRowCount},
			{test.appendOption, 510},
		} {
			t.Run(name, func(t *testing.T) {
				env := pushtest.NewEnvironment(t)
				env.PushFiles([]string{
					env.WriteInput("x.csv", "k,v"+formatRows("x,", 205)),
					env.WriteInput("y.csv", "k,v"+formatRows("y,", 300)),
				}, pushtest.WithPartitionBy("k"))
				paths := []string{env.WriteInput(test.input, test.rows)}
				phrases := []string{test.expectedMessage, test.appendFlag, "--max-shrink 100"}
				env.AssertPushFails(paths, s3hive.ErrConflict, phrases, test.options...)
				env.PushFiles(paths, append(test.options, fix.option)...)
				env.AssertRowCount(fix.expectedRowCount)
			})
		}
	}
}

func TestShrinkLimits(t *testing.T) {
	for _, test := range []struct {
		oldRowCount, newRowCount int
		option                   pushtest.Option
		expectedErr              error
	}{
		{99, 1, pushtest.EnableForce, nil},
		{100, 10, pushtest.EnableForce, nil},
		{100, 9, pushtest.EnableForce, s3hive.ErrConflict},
		{100, 50, pushtest.WithMaxShrink(50), nil},
		{100, 49, pushtest.WithMaxShrink(50), s3hive.ErrConflict},
		{100, 99, pushtest.WithMaxShrink(0), s3hive.ErrConflict},
		{100, 101, pushtest.WithMaxShrink(0), nil},
		{1, 1, pushtest.WithMaxShrink(101), s3hive.ErrUsage},
		{1, 1, pushtest.WithMaxShrink(math.NaN()), s3hive.ErrUsage},
	} {
		env := pushtest.NewEnvironment(t)
		env.PushRows("old.csv", "v"+formatRows("old", test.oldRowCount))
		paths := []string{env.WriteInput("new.csv", "v"+formatRows("new", test.newRowCount))}
		if test.expectedErr != nil {
			env.AssertPushFails(paths, test.expectedErr, []string{"--max-shrink"},
				pushtest.WithMode(s3hive.Overwrite), test.option)
			continue
		}
		env.PushFiles(paths, pushtest.WithMode(s3hive.Overwrite), test.option)
		env.AssertRowCount(test.newRowCount)
	}
}

func TestSmallPartitionsCountTowardsTheTable(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("old.csv", "k,v"+formatRows("x,", 90)+formatRows("y,", 90), pushtest.WithPartitionBy("k"))
	env.AssertPushConflict("late.csv", "k,v x,1 y,1", "table ext.t from 180 rows to 2",
		pushtest.WithMode(s3hive.OverwritePartitions))
}

func TestPartitionOfALargerSourceIsGuarded(t *testing.T) {
	for expectedHint, option := range map[string]pushtest.Option{
		"; --mode append --on-conflict keep adds": overwriteMode,
		"; --on-conflict keep adds":               pushtest.WithOnConflict(s3hive.Replace),
	} {
		env := pushtest.NewEnvironment(t)
		env.PushRows("a.csv", "k,v"+formatRows("x,", 200)+formatRows("y,", 205), pushtest.WithPartitionBy("k"))
		paths := []string{env.WriteInput("a.csv", "k,v"+formatRows("x,", 200)+formatRows("y,", 5))}
		env.AssertPushFails(paths, s3hive.ErrConflict, []string{"partition k=y from 205 rows to 5", expectedHint},
			option)
		env.PushFiles(paths, pushtest.WithOnConflict(s3hive.Keep))
		env.AssertRowCount(610)

		// A sliding window drops a whole partition, which is allowed.
		env.PushRows("a.csv", "k,v"+formatRows("y,", 205)+formatRows("z,", 200), option)
		env.AssertRowCount(405)
	}
}

func TestOverwriteWithAZeroByteFile(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id 1")
	paths := []string{pushtest.WriteFile(t, filepath.Join(env.InputDirectory, "b.csv"), "")}
	env.AssertPushFails(paths, s3hive.ErrConflict, []string{"--allow-empty"}, overwriteMode)
	env.PushFiles(paths, overwriteMode, pushtest.AllowEmpty)
	env.AssertRerunWritesNothing(s3hive.Files(paths...), overwriteMode, pushtest.AllowEmpty)
	env.AssertTableContents("", "id:bigint")
}
