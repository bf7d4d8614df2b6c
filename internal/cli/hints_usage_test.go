package cli_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These hints are about the arguments of one command, so each case gives whole command lines.
func TestUsageHintsWorkAsPrinted(t *testing.T) {
	const push = "push data.csv --table t --location table "
	for _, c := range []struct {
		command, pattern string
		// corrected has the groups of pattern, and writes the row of data.csv under output.
		corrected, output string
	}{
		{"'my data.csv' --table t", `did you mean s3hive (.*)\?`, "$1 --table t --location table", "table"},
		{"upload data.csv", `did you mean s3hive (.*)\?`, "$1 data.csv --table t --location table", "table"},
		{"--table t push data.csv", `the commands are (\w+)`, "$1 data.csv --table t --location table", "table"},
		{"push data.csv --tabel t", `did you mean (.*)\?`, "push data.csv $1 t --location table", "table"},
		{push + "--overwrite", `did you mean (.*)\?`, push + "$1", "table"},
		{"push data.csv s3://bucket/t --table t", `put (--location) before`, "push data.csv $1 table --table t",
			"table"},
		{"push data.csv --table t", `add (--location)`, "push data.csv --table t $1 table", "table"},
		{"push data.csv --table t --location ''", `a local directory`, push, "table"},
		{push + "--schema missing.csv", `check the path`, push + "--schema columns.csv", "table"},
		{push + "--schema data.csv", `s3hive (schema --output csv)`, push + "--schema columns.csv", "table"},
		{"convert data.csv", `write s3hive (.*)`, "$1", "data.parquet"},
		{"convert data.csv out --format parquet", `the extension of the output file`, "convert data.csv out.parquet",
			"out.parquet"},
		{"convert data.csv s3://bucket/out.parquet", `use (push)`, "$1 data.csv --table t --location table", "table"},
		{"convert data.csv out", `end its name in (\S+),`, "convert data.csv out$1", "out.parquet"},
		{"convert data.csv out", `or (\S+)`, "convert data.csv out$1", "out.csv.gz"},
		{"convert data.csv out.parquet --output-delimiter ';'", `name a (\S+) file`,
			"convert data.csv out$1 --output-delimiter ';'", "out.csv"},
		{"convert data.csv out.csv --compression gzip", `omit the flag.* ends in (\S+)`,
			"convert data.csv out.csv$1", "out.csv.gz"},
		{"convert data.csv data.csv", `another output path|another name`, "convert data.csv out.csv", "out.csv"},
		{"convert nested.json out.csv", `name in (\S+);`, "convert nested.json out$1 --drop w", "out.parquet"},
		{"convert nested.json out.csv", `(--type \S+)`, "convert nested.json out.csv $1", "out.csv"},
	} {
		t.Run(c.command, func(t *testing.T) {
			enterSandbox(t)
			writeFile(t, "data.csv", "v,w\n1,[2]\n")
			writeFile(t, "my data.csv", "v,w\n1,[2]\n")
			writeFile(t, "nested.json", `{"v":1,"w":[2]}`)
			writeFile(t, "columns.csv", mustRun(t, "schema", "data.csv", "--output", "csv").stdout)
			stderr := runCommand(t, splitShellText(t, c.command)...).stderr
			hint := regexp.MustCompile(`(?m)^(?:hint|note): .*`).FindString(stderr)
			mustRun(t, splitShellText(t, expandMatch(t, c.pattern, hint, c.corrected))...)
			expected := []string{"1,[2]"}
			if strings.Contains(c.corrected, "--drop w") {
				expected = []string{"1"}
			}
			if rows := readRows(t, c.output); !slices.Equal(rows, expected) {
				t.Errorf("the rows are %q, expected %q", rows, expected)
			}
		})
	}
}

func TestEveryFlagInAStringLiteralExists(t *testing.T) {
	const moduleRoot = "../.."
	// These directories have programs with other flags, or that run other tools.
	otherPrograms := []string{"bench", "e2e", "cmd/internal"}
	// Besides the built-in flags, these are flags of the AWS CLI and the suffix of a directory bucket.
	exceptions := []string{
		"--help", "--version", "--x-s",
		"--query-execution-id", "--database-name", "--table-name", "--index-name", "--name", "--parameters",
	}
	mentionCount := 0
	var scannedPaths []string
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(otherPrograms, path):
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(moduleRoot, path), nil,
			parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		scannedPaths = append(scannedPaths, path)
		for _, flag := range listFlagsInLiterals(file) {
			mentionCount++
			if _, exists := getBoolFlags()[flag]; !exists && !slices.Contains(exceptions, flag) {
				t.Errorf("%s names %s, which no command has", path, flag)
			}
		}
		return nil
	})
	if err != nil || mentionCount == 0 {
		t.Fatalf("found %d flags (error %v), expected some", mentionCount, err)
	}
	// These packages create messages, so the walk must not skip them.
	for _, name := range []string{
		"cli", "crawl", "distributed", "export", "format", "format/csv", "infer", "ingest", "load", "source",
		"staging", "table", "table/hive", "verify", "writer",
	} {
		isInPackage := func(path string) bool { return filepath.ToSlash(filepath.Dir(path)) == "internal/"+name }
		if !slices.ContainsFunc(scannedPaths, isInPackage) {
			t.Errorf("no file of internal/%s was scanned", name)
		}
	}
}

func listFlagsInLiterals(file *ast.File) []string {
	var flags []string
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			flags = append(flags, flagPattern.FindAllString(literal.Value, -1)...)
		}
	}
	return flags
}
