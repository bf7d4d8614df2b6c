//go:build e2e

// Package harness runs the built s3hive binary against the servers of e2e/stack. A test first calls [NewTable],
// then pushes to the table with [Run], and reads it back with any [Reader].
// The functions return no errors: each fails the test instead.
package harness

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Bucket is the stack's bucket.
const Bucket = "lake"

// Table is the name of a table and its location, which is a prefix in [Bucket] or a local directory.
type Table struct {
	Database, Name string
	Prefix         string // ends in "/"
	Directory      string // the location of a local table, which has no prefix
}

// NewLocalTable returns a table in a directory that does not exist yet. Only a [PythonLibrary] can read it.
func NewLocalTable(t *testing.T) Table {
	t.Helper()
	return Table{Database: "default", Name: "t", Directory: filepath.Join(t.TempDir(), "t")}
}

// NewTable returns a table in the database "default" with a unique name and prefix. It creates nothing.
// The objects under the prefix are deleted after the test, unless it fails.
func NewTable(t *testing.T) Table {
	t.Helper()
	name := NewUniqueName("t")
	table := Table{Database: "default", Name: name, Prefix: "e2e/" + name + "/"}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("keeping %s at %s", table, table.GetLocation())
			return
		}
		table.deleteObjects(t)
	})
	return table
}

// NewUniqueName returns a random SQL identifier that starts with prefix and an underscore.
func NewUniqueName(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:12]) }

// String returns the qualified name, as in "database.table".
func (table Table) String() string { return table.Database + "." + table.Name }

// GetLocation returns the table's s3:// URL, or its directory.
func (table Table) GetLocation() string {
	return cmp.Or(table.Directory, "s3://"+Bucket+"/"+table.Prefix)
}

// WriteFile writes content to a file called name in a new temporary directory, and returns its path.
func WriteFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	requireNoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// requireStackEnv returns the value of an environment variable that "stack env" exports, and fails the test if it or
// STACK_TRINO_URL is empty. Every function that connects to a server calls it first, so that no request is sent without
// the stack's endpoints and dummy credentials.
func requireStackEnv(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv("STACK_TRINO_URL") == "" || os.Getenv(name) == "" {
		t.Fatalf(`STACK_TRINO_URL and %s must be set: run "make e2e", or see e2e/README.md`, name)
	}
	return os.Getenv(name)
}

// getRepositoryPath returns the full path for a path that is relative to the repository root.
func getRepositoryPath(relativePath string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", relativePath)
}

// runProgram runs a program that must succeed, and returns its stdout.
func runProgram(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}

// runStackCommand runs the script e2e/stack/stack, which must succeed, and returns its stdout.
func runStackCommand(t *testing.T, args ...string) string {
	t.Helper()
	return runProgram(t, getRepositoryPath("e2e/stack/stack"), args...)
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
