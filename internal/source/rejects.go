package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

const defaultMaxRejects = 10_000

// rejectLine is one line of a rejects file.
type rejectLine struct {
	File  string `json:"file"`
	Line  int64  `json:"line"`
	Error string `json:"error"`
	Row   string `json:"row"`
	// RowBytes is set if the row is not valid UTF-8, which Row cannot hold.
	RowBytes []byte `json:"row_base64,omitempty"`
}

// validateRejectsPath checks that the directory of the rejects file exists, and that the file is not an input.
func (in *Input) validateRejectsPath() error {
	path := in.Options.RejectsPath
	if path == "" {
		return nil
	}
	location, err := upload.NewLocalLocation(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fault.Usage("the directory of --rejects %s does not exist", fault.Quote(path)).WithHint("create it first")
	}
	return in.ValidateOutput("--rejects", location)
}

// reportRejects adds a warning to result if it has rejected rows, and appends them to the rejects file if there is one.
func (in *Input) reportRejects(result *convert.Result) error {
	path := in.Options.RejectsPath
	if len(result.Rejects) > 0 {
		verb := "are"
		if in.Options.DryRun && path != "" {
			verb = "would be"
		}
		first := result.Rejects[0]
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"rejected %d invalid row(s), which %s in %s; the first is %s%s",
			len(
				result.Rejects,
			),
			verb,
			fault.Printable(cmp.Or(path, "the result's Rejects")),
			fault.FormatLocation(first.Source, first.Line),
			first.Cause,
		))
	}
	if path == "" || in.Options.DryRun {
		return nil
	}
	return writeRejectedRows(path, result.Rejects)
}

// writeRejectedRows appends rejects to the file at path, which it creates even if there are none. The file keeps its
// lines, so that a loop loses no row, and gets none of them again, so that a rerun repeats no row.
func writeRejectedRows(path string, rejects []convert.Reject) error {
	var existingLines map[string]bool
	if len(rejects) > 0 {
		var err error
		existingLines, err = readLineSet(path)
		if err != nil {
			return fault.Service("read --rejects: %w", err)
		}
	}
	var newLines bytes.Buffer
	encoder := json.NewEncoder(&newLines)
	encoder.SetEscapeHTML(false)
	for _, reject := range rejects {
		line := rejectLine{File: reject.Source, Line: reject.Line, Error: reject.Cause, Row: string(reject.Row)}
		if !utf8.Valid(reject.Row) {
			line.RowBytes = reject.Row
		}
		lineStart := newLines.Len()
		if err := encoder.Encode(line); err != nil {
			return err
		}
		if existingLines[string(newLines.Bytes()[lineStart:])] {
			newLines.Truncate(lineStart)
		}
	}
	if err := appendToFile(path, newLines.Bytes()); err != nil {
		return fault.Service("write --rejects: %w", err).WithHint("name a file that can be written")
	}
	return nil
}

// readLineSet returns the lines of a regular file, with their line ends. Any other path, such as a pipe, has none.
func readLineSet(path string) (map[string]bool, error) {
	lines := map[string]bool{}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return lines, nil
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		lines[string(line)] = true
	}
	return lines, nil
}

func appendToFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, writeErr := file.Write(data)
	return errors.Join(writeErr, file.Close())
}
