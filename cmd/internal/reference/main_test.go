package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/s3hive/s3hive/internal/cli"
)

func TestCommandsPageIsCurrent(t *testing.T) {
	expected, err := renderMarkdown()
	if err != nil {
		t.Fatal(err)
	}
	if actual, err := os.ReadFile("../../../docs/commands.md"); err != nil || !bytes.Equal(actual, expected) {
		t.Errorf(`docs/commands.md is stale: run "make docs" (error: %v)`, err)
	}
	if n := bytes.Count(expected, []byte("| `--profile NAME` |")); n != 1 {
		t.Errorf("a shared flag is listed %d times, expected once", n)
	}
}

func TestManPageHasEveryCommandAndFlag(t *testing.T) {
	text, err := renderManPage("1.2.3", time.Date(2025, 1, 2, 0, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	expectedFragments := []string{`.TH S3HIVE 1 "2025-01-02" "s3hive 1.2.3"`, `'cron(0 2 * * ? *)'`}
	for _, command := range cli.Commands() {
		expectedFragments = append(expectedFragments, ".SS "+command.Name+"\n")
		for _, flag := range command.Flags {
			expectedFragments = append(expectedFragments, ".TP\n"+`\fB--`+flag.Name+`\fP`)
		}
	}
	for _, fragment := range expectedFragments {
		if !strings.Contains(string(text), fragment) {
			t.Errorf("the man page does not contain %q", fragment)
		}
	}
}
