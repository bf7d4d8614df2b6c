package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Result is a value that a command produces. Most commands produce one. A query produces one for each batch of rows,
// and --schedule one for each run.
type Result interface {
	// FormatOutput returns the text for stdout, in the format that --output selects.
	FormatOutput() (string, error)
	// EncodeJSON returns the JSON objects that docs/output.md describes: one for a report, or one for each row of a
	// query with --output json. It returns an error for a result that exists only as text, such as a help page.
	EncodeJSON() ([]json.RawMessage, error)
}

// valueResult is a Result that has both a JSON form and a text form.
type valueResult[T any] struct {
	value T
	// text is the output unless isJSON is set.
	text   string
	isJSON bool
}

func (r valueResult[T]) FormatOutput() (string, error) {
	if !r.isJSON {
		return r.text, nil
	}
	objects, err := r.EncodeJSON()
	if err != nil {
		return "", err
	}
	return string(objects[0]) + "\n", nil
}

func (r valueResult[T]) EncodeJSON() ([]json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r.value); err != nil {
		return nil, fmt.Errorf("encode the result: %w", err)
	}
	return []json.RawMessage{bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))}, nil
}

// jsonLinesResult is a Result with a batch of query rows, each of which is one JSON object and a line feed.
type jsonLinesResult string

func newJSONLinesResult(lines string) Result { return jsonLinesResult(lines) }

func (r jsonLinesResult) FormatOutput() (string, error) { return string(r), nil }

func (r jsonLinesResult) EncodeJSON() ([]json.RawMessage, error) {
	var objects []json.RawMessage
	for line := range strings.Lines(string(r)) {
		objects = append(objects, json.RawMessage(strings.TrimSuffix(line, "\n")))
	}
	return objects, nil
}

// textResult is a Result that exists only as text: a help page, a completion script, or query rows as CSV or a table.
type textResult struct {
	text string
	// isHelp is set if text may be wrapped to the terminal width.
	isHelp bool
}

func newTextResult(text string) Result { return textResult{text: text} }

func (r textResult) FormatOutput() (string, error) { return r.text, nil }

// EncodeJSON returns the syntax error that shows r.text not to be JSON, unless the text happens to be a JSON value.
func (r textResult) EncodeJSON() ([]json.RawMessage, error) {
	var value json.RawMessage
	if err := json.Unmarshal([]byte(r.text), &value); err != nil {
		return nil, err
	}
	return []json.RawMessage{value}, nil
}
