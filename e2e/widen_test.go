//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/harness"
)

func TestWiden(t *testing.T) {
	header := []string{"id", "price", "part"}
	for _, c := range []struct {
		name, expectedType, oldPrice, newPrice string
		flags                                  []string
	}{
		{"double", "double", "12345", "1.5", nil},
		{"decimal", "decimal", "9007199254740993", "1.5", nil}, // no double represents 2^53+1
		{"string", "varchar", "9007199254740993", "on request", nil},
		{"partitioned double", "double", "12345", "1.5", []string{"--partition-by", "part"}},
		{"partitioned decimal", "decimal", "9007199254740993", "1.5", []string{"--partition-by", "part"}},
		{"partitioned string", "varchar", "9007199254740993", "on request", []string{"--partition-by", "part"}},
		{"text", "double", "12345", "1.5", []string{"--format", "csv"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := harness.NewTable(t)
			buildArgs := func(rows harness.Rows) []string {
				return append(table.BuildPushArgs(harness.WriteFile(t, "input.csv", formatCSV(header, rows)),
					"--register", "glue"), c.flags...)
			}
			harness.Run(t, buildArgs(harness.Rows{{"1", c.oldPrice, "a"}, {"2", "-7", "b"}, {"3", "", "b"}})...)
			secondPush := buildArgs(harness.Rows{{"4", c.newPrice, "b"}, {"5", "8", "c"}})
			stderr := harness.Start(t, nil, secondPush...).Wait(exitConflict).Stderr
			if !strings.Contains(stderr, "--widen") {
				t.Errorf("the conflict does not mention --widen: %s", stderr)
			}

			harness.Run(t, append(secondPush, "--widen")...)
			if actualType := harness.Trino.Describe(t, table)[1][1]; !strings.HasPrefix(actualType, c.expectedType) {
				t.Errorf("price is a %s, expected a %s", actualType, c.expectedType)
			}
			assertTableRows(t, harness.Trino, table,
				harness.Rows{
					{"1", c.oldPrice, "a"},
					{"2", "-7", "b"},
					{"3", harness.Null, "b"},
					{"4", c.newPrice, "b"},
					{"5", "8", "c"},
				})
		})
	}
}
