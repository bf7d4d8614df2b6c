package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/e2e/codeblock"
	"github.com/s3hive/s3hive/internal/cli"
)

const (
	moduleRoot = "../../"
	shellWord  = `(?:'[^'\n]*'|"[^"\n]*"|[^\s'"|;&<>()#])+`
)

var (
	// invocationPattern captures the arguments of s3hive in a shell command line, up to any operator or comment.
	invocationPattern = regexp.MustCompile(
		`(?m)(?:(?:^|[ (]|bin/|run \./cmd/)s3hive +|^S3HIVE_ARGS=)([a-z-]+(?: +` + shellWord + `)*)`)
	// notRunnablePattern matches commands that need a server, never exit, or access files outside their directory.
	notRunnablePattern = regexp.MustCompile(`://|--register|--engine|--schedule|sudo |[ >]["']?[/~]|\$HOME|\$\{`)
	codeSpanPattern    = regexp.MustCompile("`([^`\n]+)`")
)

// forEachPage runs check as a subtest for each page of the manual.
func forEachPage(t *testing.T, check func(t *testing.T, path, page string)) {
	t.Helper()
	paths, err := filepath.Glob(moduleRoot + "docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	for _, path := range append(paths, moduleRoot+"README.md", moduleRoot+"CHANGELOG.md") {
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, path, codeblock.ReadFile(t, path)) })
	}
}

func TestManualRunsAsShown(t *testing.T) {
	comparedLength := 0
	forEachPage(t, func(t *testing.T, path, page string) {
		// The examples on these pages name the reader's own files, or modify the reader's machine.
		if name := filepath.Base(path); name == "commands.md" || name == "install.md" {
			return
		}
		for _, block := range codeblock.ParseMarkdown(page) {
			if slices.ContainsFunc(block.Commands, notRunnablePattern.MatchString) {
				continue
			}
			var s3hiveCommands []string
			for _, command := range block.Commands {
				if invocationPattern.MatchString(command) {
					s3hiveCommands = append(s3hiveCommands, strings.Replace(command, "go run ./cmd/", "", 1))
				}
			}
			block.Commands = s3hiveCommands
			if len(s3hiveCommands) > 0 {
				block.Run(t, moduleRoot+"testdata",
					append([]string{"PATH=" + os.Getenv("PATH")}, offlineEnvironment...))
				comparedLength += len(block.Text)
			}
		}
	})
	if comparedLength == 0 {
		t.Error("no output was compared")
	}
}

// parseArguments runs arguments with --help appended, and returns the help text and whether they are valid.
// The parser reaches that flag only if it accepts all preceding arguments, and then no command runs.
func parseArguments(t *testing.T, arguments string) (help string, ok bool) {
	args := regexp.MustCompile(shellWord).FindAllString(arguments, -1)
	if slices.Contains(args, "--") {
		t.Fatalf("s3hive %s would run, since --help is an argument after --", arguments)
	}
	cancelledCtx, cancel := context.WithCancel(t.Context())
	cancel() // If the parser missed --help, the command still could not contact a server.
	var stdout strings.Builder
	exitCode := cli.Run(cancelledCtx, "test", append(args, "--help"), &stdout, io.Discard)
	return stdout.String(), exitCode == 0
}

// findInvalidCommands returns the s3hive command lines in text that the parser rejects.
func findInvalidCommands(t *testing.T, text string) (lines []string) {
	for _, match := range invocationPattern.FindAllStringSubmatch(text, -1) {
		if _, ok := parseArguments(t, match[1]); !ok {
			lines = append(lines, match[1])
		}
	}
	return lines
}

func TestManualCheckFindsInvalidCommands(t *testing.T) {
	actual := findInvalidCommands(t, `s3hive psuh a.csv
for f in *; do s3hive push "$f" --type 'a=decimal(9,2)' --tabel t; done
S3HIVE_ARGS=push --table
s3hive query 'SELECT 1; --x' --engine athena | sort --reverse # --y`)
	expected := []string{"psuh a.csv", `push "$f" --type 'a=decimal(9,2)' --tabel t`, "push --table"}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

// getAllHelp returns the concatenated help of the program and of each command that it lists.
func getAllHelp(t *testing.T) string {
	help, _ := parseArguments(t, "")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(help, -1)
	if len(commands) == 0 {
		t.Fatalf("no commands in %s", help)
	}
	for _, command := range commands {
		commandHelp, _ := parseArguments(t, command[1])
		help += commandHelp
	}
	return help
}

func TestHelpExamplesParse(t *testing.T) {
	help := strings.ReplaceAll(getAllHelp(t), "\\\n", "")
	examples := regexp.MustCompile(`(?m)^  +[^-# ].*\n`).FindAllString(help, -1)
	if !slices.ContainsFunc(examples, invocationPattern.MatchString) {
		t.Fatal("the help has no examples")
	}
	for _, line := range findInvalidCommands(t, strings.Join(examples, "")) {
		t.Errorf("the parser rejects s3hive %s", line)
	}
}

func TestManualCommandsParse(t *testing.T) {
	flagPattern := regexp.MustCompile(`--[a-z][a-z-]*`)
	flags := flagPattern.FindAllString(getAllHelp(t), -1)
	forEachPage(t, func(t *testing.T, _, page string) {
		lines := regexp.MustCompile(`(?m)^S3HIVE_ARGS=.*`).FindAllString(page, -1)
		for _, block := range codeblock.ParseMarkdown(page) {
			for _, command := range block.Commands {
				command, _, _ = strings.Cut(" "+command, " # ")
				lines = append(lines, command)
			}
		}
		for _, span := range codeSpanPattern.FindAllStringSubmatch(codeblock.RemoveBlocks(page), -1) {
			lines = append(lines, span[1])
			name := flagPattern.FindString(span[1])
			if name != "" && strings.HasPrefix(span[1], name) && !slices.Contains(flags, name) {
				t.Errorf("no command has the flag %s", name)
			}
		}
		for _, line := range findInvalidCommands(t, strings.Join(lines, "\n")) {
			t.Errorf("the parser rejects s3hive %s", line)
		}
	})
}

func TestManualLinksResolve(t *testing.T) {
	relativeLink := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	forEachPage(t, func(t *testing.T, path, page string) {
		prose := codeSpanPattern.ReplaceAllString(codeblock.RemoveBlocks(page), "")
		for _, link := range relativeLink.FindAllStringSubmatch(prose, -1) {
			target := path
			anchor := link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("the link to %s is broken", link[1])
			} else if anchor != "" && !slices.Contains(listAnchors(codeblock.ReadFile(t, target)), anchor) {
				t.Errorf("%s has no heading for #%s", target, anchor)
			}
		}
	})
}

// listAnchors returns the anchors that GitHub generates for the headings of page.
func listAnchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(codeblock.RemoveBlocks(page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
