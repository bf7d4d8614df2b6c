package codeblock

import (
	"reflect"
	"testing"
)

func TestParsePage(t *testing.T) {
	for _, test := range []struct {
		name, markdown string
		expected       Block
	}{
		{"sh", "```sh\na \\\nb\nc\n```", Block{Language: "sh", Commands: []string{"a b\n", "c\n"}}},
		{"console", "```console\n$ a\nb\n```", Block{Language: "console", Commands: []string{"a\n"}, Text: "b\n"}},
		{"a prompt in another language", "```ini\n$ a\n```", Block{Language: "ini", Text: "$ a\n"}},
		{"indented", "  ```\n  a\n  ```", Block{Text: "  a\n"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			page := "before\n" + test.markdown + "\nafter\n"
			if actual := ParseMarkdown(page); !reflect.DeepEqual(actual, []Block{test.expected}) {
				t.Errorf("the blocks are %q, expected only %q", actual, test.expected)
			}
			const expectedText = "before\n\nafter\n"
			if actual := RemoveBlocks(page); actual != expectedText {
				t.Errorf("the text outside the blocks is %q, expected %q", actual, expectedText)
			}
		})
	}
}

func TestRemoveVolatileOutput(t *testing.T) {
	for output, expected := range map[string]string{
		"2 rows in 1m3.5s":               "2 rows",
		"1 row in 0.2s, 14 B scanned":    "1 row",
		"pushed 2 rows (1 file, 1.2 KB)": "pushed 2 rows (1 file, ",
		"2 rows in 3 files":              "2 rows in 3 files",
	} {
		if actual := removeVolatileOutput(output); actual != expected {
			t.Errorf("%q became %q, expected %q", output, actual, expected)
		}
	}
}
