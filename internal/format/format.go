// Package format declares what an input format implements, and splits line-based input.
//
// A [Format] describes how files are recognized and opened. Its Open function returns a [Reader]. Call Reader.GetLayout
// for the columns, Reader.GenerateSplits to divide the rows among workers, and Reader.Read for each split.
// A reader of line-based text can delegate splitting and reading to [Lines].
package format

import (
	"context"

	"github.com/s3hive/s3hive/internal/content"
)

// Format describes one input format. Package convert lists the supported ones.
type Format struct {
	// Name is the value of --input-format that selects the format.
	Name string
	// DisplayName names the format in messages.
	DisplayName string
	// Extensions are the file name extensions that imply the format, in lower case and with the dot.
	Extensions []string
	// Detect reports whether head, the leading bytes of a decompressed file, has this format. A match takes
	// precedence over the extension. Detect is nil if the content does not identify the format.
	Detect func(head []byte) bool
	// HasUniqueMagic says that Detect matches no file of another format. It is then called before head is decoded,
	// and a match is an error if --input-format names another format.
	HasUniqueMagic bool
	// IsText says that files are transcoded to UTF-8 before Open, and that binary content is rejected.
	IsText bool
	// Open reads the start of a file. Its error wraps ErrEmpty if the file has no header and no rows.
	Open func(ctx context.Context, file File, options Options) (Reader, error)
}

// File is a decompressed file for Format.Open.
type File struct {
	// Name identifies the file in messages.
	Name    string
	Content content.Content
	// GetTempDir returns a private directory, which is created on demand and removed when the input is closed.
	GetTempDir func() (string, error)
}

// Options are the validated read options that concern readers. A format ignores those that do not apply to it.
type Options struct {
	// Delimiter, Quote and Escape are those of delimited text, or 0 for the default.
	Delimiter, Quote, Escape byte
	// DisableQuotes makes quotes in delimited text ordinary characters.
	DisableQuotes bool
	// CommentPrefix, unless it is empty, starts the lines to ignore.
	CommentPrefix string
	// SkipRows is the number of leading lines to ignore.
	SkipRows int
	// SkipFooter is the number of trailing lines to ignore, or nil if the user gave none.
	SkipFooter *int
	// NoHeader says that the first row is data.
	NoHeader bool
	// Sheet is the name or the number of a workbook's sheet. Empty selects the only sheet with data.
	Sheet string
	// Hidden is "keep", "drop" or "", for a sheet's hidden rows and columns.
	Hidden string
}
