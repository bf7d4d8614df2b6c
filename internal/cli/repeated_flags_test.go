package cli_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/cli"
)

// commandResult is the outcome of one command line.
type commandResult struct {
	exitCode       int
	stdout, stderr string
}

func runCommand(t *testing.T, args ...string) commandResult {
	t.Helper()
	var stdout, stderr strings.Builder
	exitCode := cli.Run(t.Context(), "test", args, &stdout, &stderr)
	return commandResult{exitCode, stdout.String(), stderr.String()}
}

// enterSandbox makes a temporary directory the working directory, and points the AWS SDK at a closed loopback port.
func enterSandbox(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "testsecret")
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEveryFlagRepeatsOrRejectsASecondValue(t *testing.T) {
	enterSandbox(t)
	for _, command := range cli.Commands() {
		for _, flag := range command.Flags {
			longName := "--" + flag.Name
			for _, name := range append(flag.ListDashedNames(), "-"+flag.Name) {
				args := []string{command.Name, longName, "first", name + "=second"}
				if flag.Value == "" {
					args = []string{command.Name, longName, name + "=false"}
				}
				// The unknown flag ends the command after the repeated one is parsed.
				result := runCommand(t, append(args, "--unknown")...)
				expected := "error: " + longName + " is given twice"
				if flag.Repeatable {
					expected = "has no flag --unknown"
				}
				if result.exitCode != 2 || !strings.Contains(result.stderr, expected) {
					t.Errorf("%q: exit code %d and %q, expected 2 and %q", args, result.exitCode, result.stderr,
						expected)
				}
			}
		}
	}
}

func TestFlagMayRepeatItsValue(t *testing.T) {
	enterSandbox(t)
	writeFile(t, "a.csv", "v\n1.5\n")
	result := runCommand(t, "schema", "a.csv", "--output", "json", "-o=json", "--decimals", "--decimals=1")
	if result.exitCode != 0 || !strings.Contains(result.stdout, `"type": "decimal(38,1)"`) {
		t.Errorf("got %+v, expected JSON with a decimal column", result)
	}
}

func TestColumnFlagsRejectTwoValuesForOneColumn(t *testing.T) {
	enterSandbox(t)
	writeFile(t, "a.csv", "Unit Price\n1\n")
	for _, flags := range [][]string{
		{"--type", "Unit Price=double", "--type", "unit_price=string"},
		{"--rename", "Unit Price=cost", "--rename", "unit_price=price"},
		{"--rename", "Unit Price=cost", "--type", "cost=double", "--type", "unit_price=string"},
	} {
		result := runCommand(t, slices.Concat([]string{"schema", "a.csv"}, flags)...)
		if result.exitCode != 2 || !strings.Contains(result.stderr, "two values") {
			t.Errorf("%q: got %+v, expected a usage error", flags, result)
		}
	}
	result := runCommand(t, "schema", "a.csv", "--type", "Unit Price=double", "--type", "unit_price=double")
	if result.exitCode != 0 {
		t.Errorf("the same type twice: got %+v, expected exit code 0", result)
	}
}
