// Package codeblock parses the fenced code blocks of a Markdown page, and runs their commands in tests.
// Call [ParseMarkdown] first.
package codeblock

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Block is a fenced code block.
type Block struct {
	Language string
	// Commands are the lines of an "sh" block, or those after "$ " in a "console" block. Continued lines are joined.
	Commands []string
	// Text is all other lines, which in a "console" block are stdout and stderr.
	Text string
}

var blockPattern = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

// ParseMarkdown parses the Markdown text page, and returns its fenced code blocks in order.
func ParseMarkdown(page string) (blocks []Block) {
	for _, match := range blockPattern.FindAllStringSubmatch(page, -1) {
		block := Block{Language: match[1]}
		for line := range strings.Lines(strings.ReplaceAll(match[2], "\\\n", "")) {
			command, hasPrompt := strings.CutPrefix(line, "$ ")
			isCommand := block.Language == "sh" || block.Language == "console" && hasPrompt
			if isCommand {
				block.Commands = append(block.Commands, command)
			} else {
				block.Text += line
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// RemoveBlocks returns the Markdown text page with its fenced code blocks removed.
func RemoveBlocks(page string) string { return blockPattern.ReplaceAllString(page, "") }

// ReadFile returns the content of the file at path. It fails the test if the file cannot be read.
func ReadFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// documentedDirectory is the path that the pages show for the working directory.
const documentedDirectory = "/data"

// volatilePattern matches the output that is not compared: query durations, and sizes, which depend on the compressor
// and the engine.
var volatilePattern = regexp.MustCompile(`(?m)\b(rows?) in [\d.hms]+(, .* scanned)?$|[\d.]+ K?B( scanned)?\)`)

// removeVolatileOutput returns output without the durations and sizes that volatilePattern matches.
func removeVolatileOutput(output string) string {
	return volatilePattern.ReplaceAllString(output, "$1")
}

// Run runs the block's commands in one shell with the environment env. The working directory is a temporary copy of
// sampleDirectory, with a second copy under testdata. The test fails if a command fails, or if the block's language is
// "console" and the output differs from its Text.
func (b Block) Run(t *testing.T, sampleDirectory string, env []string) {
	t.Helper()
	directory, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, destination := range []string{directory, filepath.Join(directory, "testdata")} {
		if err := os.CopyFS(destination, os.DirFS(sampleDirectory)); err != nil {
			t.Fatal(err)
		}
	}
	script := strings.Join(b.Commands, "")
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir = directory
	shell.Env = append([]string{"HOME=" + t.TempDir()}, env...)
	output, err := shell.CombinedOutput()
	actual := strings.NewReplacer(directory, documentedDirectory, "\r\n", "\n").Replace(string(output))
	if err != nil {
		t.Errorf("%s%v:\n%s", script, err, actual)
		return
	}
	if b.Language == "console" && removeVolatileOutput(actual) != removeVolatileOutput(b.Text) {
		t.Errorf("%sprints:\n%sbut the page shows:\n%s", script, actual, b.Text)
	}
}
