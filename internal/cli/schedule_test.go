package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/cli"
)

func TestFailedRunDoesNotEndTheSchedule(t *testing.T) {
	inputDirectory := t.TempDir()
	location := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			time.Sleep(3 * time.Hour) // after the first run, which finds no file
			if err := os.WriteFile(filepath.Join(inputDirectory, "a.csv"), []byte("id\n1\n"), 0o600); err != nil {
				t.Error(err)
			}
			time.Sleep(48 * time.Hour)
			interrupt()
		}()
		var stdout, stderr strings.Builder
		args := []string{"push", inputDirectory, "--table", "t", "--location", location, "--schedule",
			"cron(0 2 * * ? *)"}
		exitCode := cli.Run(ctx, "", args, &stdout, &stderr)
		rest := stderr.String()
		for _, expected := range []string{
			"2000-01-01T02:00:00Z", "no file to read",
			"2000-01-02T02:00:00Z", "pushed 1 row", "nothing new for", "interrupted",
		} {
			_, after, found := strings.Cut(rest, expected)
			if !found || exitCode != 130 {
				t.Fatalf("exit code %d, expected 130 and %q as the next message:\n%s", exitCode, expected, &stderr)
			}
			rest = after
		}
	})
}
