package hive_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestProjection(t *testing.T) {
	const expectedRange = "2025-01-31,2025-03-01"
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.csv", "id,day 1,2025-01-31", pushtest.WithPartitionBy("day"), pushtest.EnableProjection)
	script := strings.Join(env.PushRows("2.csv", "id,day 2,2025-03-01").Statements, "\n")
	if !strings.Contains(script, expectedRange) || strings.Contains(script, "PARTITION") {
		t.Errorf("expected the range %s and no PARTITION in the statements:\n%s", expectedRange, script)
	}
	entry, err := env.Glue.Catalog().Table(t.Context(), pushtest.TableName)
	if err != nil {
		t.Fatal(err)
	}
	if actual := entry.Properties["projection.day.range"]; actual != expectedRange {
		t.Errorf("projection.day.range is %q, expected %q", actual, expectedRange)
	}
	env.AssertTableContents("day=2025-01-31/1 day=2025-03-01/2", "id:bigint day:date")
}

// formatDiagonalRows returns rows whose three keys each have rowCount values, for rowCount³ combinations.
func formatDiagonalRows(rowCount int) string {
	text := "id,a,b,c"
	for i := range rowCount {
		text += fmt.Sprintf(" %[1]d,a%[1]d,b%[1]d,c%[1]d", i)
	}
	return text
}

func TestProjectionEnumeratesSparseRange(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("1.csv", "id,day,n 1,2025-01-31,1 2,9999-12-31,2",
		pushtest.WithPartitionBy("day", "n"), pushtest.EnableProjection)
	entry, err := env.Glue.Catalog().Table(t.Context(), pushtest.TableName)
	if err != nil {
		t.Fatal(err)
	}
	for key, expected := range map[string]string{
		"day.type":   "enum",
		"day.values": "2025-01-31,9999-12-31",
		"day.range":  "",
		"n.range":    "1,2",
	} {
		if actual := entry.Properties["projection."+key]; actual != expected {
			t.Errorf("projection.%s is %q, expected %q", key, actual, expected)
		}
	}
}

func TestProjectionHintsResolveTheError(t *testing.T) {
	for name, rows := range map[string]string{
		"over the limit": formatDiagonalRows(101),
		"NULL key":       "id,a,b,c 1,,x,x 2,x,x,x",
	} {
		for _, isProjected := range []bool{false, true} {
			env := pushtest.NewEnvironment(t)
			keys := pushtest.WithPartitionBy("a", "b", "c")
			expectedHint := "omit --projection"
			if isProjected {
				env.PushRows("0.csv", formatDiagonalRows(1), keys, pushtest.EnableProjection)
				expectedHint = "another --table and --location, without --projection"
			}
			fileCount := len(env.ListDataFiles())
			_, err := env.TryPush(s3hive.Files(env.WriteInput("1.csv", rows)), keys, pushtest.EnableProjection)
			if hint := fault.Hint(err); !errors.Is(err, s3hive.ErrBadData) || !strings.HasSuffix(hint, expectedHint) {
				t.Fatalf("%s: the push returned %v with the hint %q, expected %q", name, err, hint, expectedHint)
			}
			if actual := len(env.ListDataFiles()); actual != fileCount {
				t.Fatalf("%s: the table has %d files after the failed push, expected %d", name, actual, fileCount)
			}
			if isProjected {
				env = pushtest.NewEnvironment(t)
			}
			env.PushRows("1.csv", rows, keys)
			if actual, expected := len(env.ReadRows()), strings.Count(rows, " "); actual != expected {
				t.Errorf("%s: the table has %d rows, expected %d", name, actual, expected)
			}
		}
	}
}

// Remove prints no statements, so it must leave the change of the projection's location to the next push.
func TestRemoveLeavesTheProjectionOfAMovedTable(t *testing.T) {
	const newLocation = "s3://bucket/moved"
	env := pushtest.NewEnvironment(t)
	path := env.WriteInput("1.csv", "id,k 1,x")
	env.PushFiles([]string{path}, pushtest.WithPartitionBy("k"), pushtest.EnableProjection, pushtest.DisableCatalog)
	options := s3hive.RemoveOptions{Table: s3hive.TableOptions{Name: "ext.t", Location: newLocation}, Source: path}
	if _, err := s3hive.Remove(t.Context(), env.OpenStore, options); err != nil {
		t.Fatal(err)
	}
	result := env.PushRows("2.csv", "id,k 2,x", pushtest.WithLocation(newLocation), pushtest.DisableCatalog)
	if script := strings.Join(result.Statements, "\n"); !strings.Contains(script, newLocation+"/k=") {
		t.Errorf("expected the new location template in the statements:\n%s", script)
	}
}
