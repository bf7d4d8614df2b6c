package cli_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/cli"
)

// createCrawlFiles changes to a new directory, with the files below raw/ beside a valid data set.
func createCrawlFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("S3HIVE_STATE", t.TempDir())
	files["valid/a.json"] = `{"x":1}`
	for name, content := range files {
		path := filepath.Join("raw", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// runCommandLine splits commandLine as a shell does with single quotes, and returns its JSON output.
func runCommandLine[Result any](t *testing.T, exitCode int, commandLine string) (result Result, stderr string) {
	t.Helper()
	args := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(strings.TrimPrefix(commandLine, "s3hive ")+" --output json",
		-1)
	for i, arg := range args {
		args[i] = strings.Trim(arg, "'")
	}
	var output, messages strings.Builder
	if actual := cli.Run(t.Context(), "test", args, &output, &messages); actual != exitCode {
		t.Fatalf("%s: exit code %d, expected %d: %s", commandLine, actual, exitCode, &messages)
	}
	if output.Len() > 0 {
		if err := json.Unmarshal([]byte(output.String()), &result); err != nil {
			t.Fatal(err)
		}
	}
	return result, messages.String()
}

func runCrawl(t *testing.T, exitCode int, flags string) s3hive.CrawlResult {
	t.Helper()
	result, _ := runCommandLine[s3hive.CrawlResult](t, exitCode, "crawl raw --database d "+flags)
	return result
}

type pushReport struct {
	Rows int
	DDL  []string
}

func TestCrawlSuggestedPushLoadsEveryRow(t *testing.T) {
	const csv, lineBreak = "a,b\n1,2\n", "a,b\n1,\"x\ny\"\n"
	for name, test := range map[string]struct {
		files      map[string]string
		crawlFlags string
		// pushFlags are named by the hint, before its command.
		pushFlags string
		rowCount  int
		exitCode  int // of the crawl, if not 3
	}{
		"line break":     {files: map[string]string{"t [1]/a.csv": lineBreak}, rowCount: 1},
		"column order":   {files: map[string]string{"t/a.csv": csv, "t/b.csv": "b,a\n3,4\n"}, rowCount: 2},
		"formats":        {files: map[string]string{"t/a.csv": csv, "t/b.json": `{"a":1}`}, rowCount: 2},
		"depth":          {files: map[string]string{"t/k=1/a.csv": csv, "t/a.csv": "a,b\n3,4\n"}, rowCount: 2},
		"JSON array":     {files: map[string]string{"t/a.json": `[{"a":1},{"a":2}]`}, rowCount: 2},
		"beside a table": {files: map[string]string{"a.csv": csv}, rowCount: 1},
		"no header":      {files: map[string]string{"t/a.csv": lineBreak}, crawlFlags: "--no-header", rowCount: 2},
		"excluded file": {files: map[string]string{"t/a.csv": lineBreak, "t/b.csv": csv},
			crawlFlags: "--exclude t/b.csv", rowCount: 1},
		"encoding": {files: map[string]string{"t/a.csv": "a,b\n1,caf\xe9\n"},
			pushFlags: "--encoding windows-1252", rowCount: 1},
		"header on Spark": {files: map[string]string{"t/a.csv": csv}, crawlFlags: "--dialect spark", rowCount: 1,
			exitCode: 4},
	} {
		t.Run(name, func(t *testing.T) {
			createCrawlFiles(t, test.files)
			fix := runCrawl(t, cmp.Or(test.exitCode, 3), test.crawlFlags).Refusals[0].Fix
			hintPrefix, arguments, _ := strings.Cut(fix, "s3hive push ")
			if (hintPrefix == "") != (test.pushFlags == "") || !strings.Contains(hintPrefix, test.pushFlags) {
				t.Fatalf("the fix is %q, expected the flags %q", fix, test.pushFlags)
			}
			if report, _ := runCommandLine[pushReport](t, 0,
				"push "+arguments+" "+test.pushFlags); report.Rows != test.rowCount {
				t.Errorf("%s loaded %d rows, expected %d", fix, report.Rows, test.rowCount)
			}
		})
	}
}

func TestCrawlSuggestsExcludingDocuments(t *testing.T) {
	for _, name := range []string{"README.md", "LICENSE", "notes [1].html", "docs/a.pdf"} {
		createCrawlFiles(t, map[string]string{name: "%PDF-1.4\n\nSome text, here.\n"})
		fix := runCrawl(t, 3, "").Refusals[0].Fix
		if !strings.HasPrefix(fix, "--exclude ") {
			t.Fatalf("%s: the fix is %q", name, fix)
		}
		if result := runCrawl(t, 0, fix); len(result.Tables) != 1 || len(result.Warnings) > 0 {
			t.Errorf("%s gave %+v", fix, result)
		}
	}
}

func TestCrawlSuggestsHidingFileInTableDirectory(t *testing.T) {
	for exitCode, flags := range map[int]string{3: "", 0: "--exclude t/README.md"} {
		createCrawlFiles(t, map[string]string{"t/a.csv": "a,b\n1,2\n", "t/README.md": "# Title\n\nSome text.\n"})
		_, stderr := runCommandLine[s3hive.CrawlResult](t, exitCode, "crawl raw --database d "+flags)
		if !strings.Contains(stderr, "start its name with _") || strings.Contains(stderr, "s3hive push") {
			t.Errorf("%q: got %s", flags, stderr)
		}
		if err := os.Rename("raw/t/README.md", "raw/t/_README.md"); err != nil {
			t.Fatal(err)
		}
		if result := runCrawl(t, 0, ""); result.Tables[0].Rows != 1 || len(result.Warnings) > 0 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestCrawlSuggestsDDLForPushedTextTable(t *testing.T) {
	createCrawlFiles(t, map[string]string{})
	runCommandLine[pushReport](t, 0, "push raw/valid/a.json --table ext.orders --location raw/t --format csv")
	fix := runCrawl(t, 3, "").Refusals[0].Fix
	if report, _ := runCommandLine[pushReport](t, 0, fix); !strings.HasPrefix(fix, "s3hive ddl ") ||
		!strings.Contains(report.DDL[0], "`ext`.`orders`") {
		t.Errorf("%s gave %+v", fix, report)
	}
}

func TestCrawlFlagHintsResolveTheMessage(t *testing.T) {
	for _, test := range []struct {
		arguments       string
		exitCode        int
		hint, corrected string
	}{
		{"raw", 2, "add --database db", "raw --database db"},
		{"gs://raw --database d", 2, "or a local directory", "raw --database d"},
		{"missing --database d", 2, "check the path", "raw --database d"},
		{"raw --database d --exclude **", 2, "check the URL and --exclude", "raw --database d"},
		{"raw --database d --state raw/state", 2, "give a directory outside", "raw --database d --state state"},
		{"raw --database d --on-delete delete", 2, "omit --on-delete", "raw --database d"},
		{"raw --database d --table-level 9", 3, "--table-level 2, or no --table-level",
			"raw --database d --table-level 2"},
		{"raw --database d --exclude ./valid", 0, `did you mean "valid"`, "raw --database d --exclude valid"},
		{"raw --database d", 0, "--header takes it as their names", "raw --database d --header"},
	} {
		createCrawlFiles(t, map[string]string{"t/a.csv": "2024,2025\n1,2\n"})
		if _, stderr := runCommandLine[s3hive.CrawlResult](t, test.exitCode,
			"crawl "+test.arguments); !strings.Contains(stderr, test.hint) {
			t.Errorf("%s: got %s, expected the hint %q", test.arguments, stderr, test.hint)
		}
		result, stderr := runCommandLine[s3hive.CrawlResult](t, 0, "crawl "+test.corrected)
		if strings.Contains(stderr, test.hint) || len(result.Tables) == 0 {
			t.Errorf("%s: got %s", test.corrected, stderr)
		}
	}
}
