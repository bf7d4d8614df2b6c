package convert

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/value"
	"github.com/s3hive/s3hive/schema"
)

// ReadOptions configure how sources are parsed into typed columns. The zero value infers everything.
// An option that names a column takes its name or its header.
type ReadOptions struct {
	// Format overrides the format that is detected from a source's extension and leading bytes.
	Format InputFormat `json:"format,omitempty"`
	// Encoding is the character encoding of text without a byte order mark, such as "windows-1252". Empty means UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// Delimiter is one ASCII character, or "tab". Empty means that it is detected.
	Delimiter string `json:"delimiter,omitempty"`
	// Quote is one ASCII character, or "none". Empty means a double quote.
	Quote string `json:"quote,omitempty"`
	// Escape is a character that makes the next character literal. With it, \N is NULL.
	Escape string `json:"escape,omitempty"`
	// CommentPrefix starts the lines to ignore.
	CommentPrefix string `json:"comment_prefix,omitempty"`
	// SkipRows and SkipFooter are the numbers of lines to skip at the start and the end of text or a sheet.
	// A SkipFooter of 0, unlike nil, keeps a sheet's last row even if it is a total.
	SkipRows   int  `json:"skip_rows,omitempty"`
	SkipFooter *int `json:"skip_footer,omitempty"`
	// Header says whether the first row holds the column names.
	Header Header `json:"header,omitempty"`
	// Sheet is the name or the number of a workbook's sheet.
	Sheet string `json:"sheet,omitempty"`
	// Sheets name several sheets instead of Sheet. Their rows form one table, as those of several files do.
	Sheets []string `json:"sheets,omitempty"`
	// Hidden is "keep" or "drop", for a sheet's hidden rows and columns.
	Hidden string `json:"hidden,omitempty"`

	// Schema gives columns their names, types, comments and order.
	Schema []ColumnSpec `json:"schema,omitempty"`
	// Rename gives columns new names.
	Rename map[string]string `json:"rename,omitempty"`
	// Select keeps only these columns, in this order. Drop removes these columns.
	Select []string `json:"select,omitempty"`
	Drop   []string `json:"drop,omitempty"`
	// SourceColumn names an added column that holds the name of each row's source.
	SourceColumn string `json:"source_column,omitempty"`

	// Types forces the types of columns.
	Types map[string]schema.Type `json:"types,omitempty"`
	// AllStrings makes a string of each column whose type is not forced.
	AllStrings bool `json:"all_strings,omitempty"`
	// Nulls, unless nil, replaces the words that mean NULL. Unquoted, they are NULL in every column.
	Nulls []string `json:"nulls,omitzero"`
	// DateOrder is "dmy" or "mdy", for columns whose values are ambiguous.
	DateOrder string `json:"date_order,omitempty"`
	// DateFormats are additional formats of dates and times, in the notation of strftime.
	DateFormats []string `json:"date_formats,omitempty"`
	// Timezone is the IANA time zone of times without an offset. They are converted from it to UTC.
	Timezone string `json:"timezone,omitempty"`
	// DecimalSeparator is "." or ",", for columns whose values are ambiguous.
	DecimalSeparator string `json:"decimal_separator,omitempty"`
	// Decimals prefers decimal to double.
	Decimals bool `json:"decimals,omitempty"`
	// Varchar declares inferred strings as varchar(n), where n is 512 or the longest value.
	Varchar bool `json:"varchar,omitempty"`

	// Target, if set, is the existing table for which the rows are converted.
	Target *Target `json:"-"`
	// MaxRejects is the maximum number of invalid rows in Result.Rejects. One more is an error.
	MaxRejects int `json:"-"`
}

// ColumnSpec is the configuration of one column in a schema file.
type ColumnSpec struct {
	Source  string       `json:"source"`         // the header, or the name that it would get
	Name    string       `json:"name,omitempty"` // empty keeps that name
	Type    *schema.Type `json:"type,omitempty"` // nil means that the type is inferred
	Comment string       `json:"comment,omitempty"`
}

// Header says whether the first row of a file holds the column names.
type Header string

// The values of Header.
const (
	HeaderAuto    Header = ""    // names, but an error if the row looks like data
	HeaderPresent Header = "yes" // names
	HeaderAbsent  Header = "no"  // data; the columns are col_1, col_2, ...
)

// Validate returns a usage error for the first invalid option.
func (o ReadOptions) Validate() error {
	if o.SkipRows < 0 || o.MaxRejects < 0 || o.SkipFooter != nil && *o.SkipFooter < 0 {
		return fault.Usage("--skip-rows, --skip-footer and --max-rejects cannot be negative")
	}
	if len(o.Sheets) > 0 && o.Sheet != "" {
		return fault.Usage("the options Sheet and Sheets are both set").WithHint("list every sheet in Sheets")
	}
	if slices.Contains(o.Sheets, "") {
		return fault.Usage("--sheet is repeated, and one of its values is empty").WithHint("give each a name or a number")
	}
	if o.SourceColumn != "" && schema.CleanName(o.SourceColumn) == "" {
		return fault.Usage("--source-column %s has no letter or digit", fault.Quote(o.SourceColumn))
	}
	if _, err := o.buildFormatOptions(); err != nil {
		return err
	}
	if _, err := o.buildInferenceRules(); err != nil {
		return err
	}
	if _, err := o.findEncoding(); err != nil {
		return err
	}
	return cmp.Or(
		validateChoice("--input-format", string(o.Format), listFormatNames()...),
		validateChoice("the header option", string(o.Header), string(HeaderPresent), string(HeaderAbsent)),
		validateChoice("--hidden", o.Hidden, "keep", "drop"),
		validateChoice("--date-order", o.DateOrder, "dmy", "mdy"),
		validateChoice("--decimal-separator", o.DecimalSeparator, ".", ","))
}

// buildFormatOptions returns the options for readers, without the sheet.
// It returns a usage error if the delimiter, the quote or the escape is invalid.
func (o ReadOptions) buildFormatOptions() (format.Options, error) {
	options := format.Options{
		DisableQuotes: o.Quote == "none",
		CommentPrefix: o.CommentPrefix,
		SkipRows:      o.SkipRows,
		SkipFooter:    o.SkipFooter,
		NoHeader:      o.Header == HeaderAbsent,
		Hidden:        o.Hidden,
	}
	var delimiterErr, escapeErr, quoteErr error
	options.Delimiter, delimiterErr = parseCharacter("--delimiter", o.Delimiter)
	options.Escape, escapeErr = parseCharacter("--escape", o.Escape)
	var effectiveQuote byte
	if !options.DisableQuotes {
		options.Quote, quoteErr = parseCharacter("--quote, unless it is none,", o.Quote)
		effectiveQuote = cmp.Or(options.Quote, '"')
	}
	if options.Delimiter != 0 && (options.Delimiter == effectiveQuote || options.Delimiter == options.Escape) {
		return options, fault.Usage("--delimiter is also the quote or the escape").WithHint("give each its own character")
	}
	return options, cmp.Or(delimiterErr, escapeErr, quoteErr)
}

// buildInferenceRules returns the options for type inference.
// It returns a usage error if a date format or the time zone is invalid.
func (o ReadOptions) buildInferenceRules() (infer.Rules, error) {
	rules := infer.Rules{
		NullWords:        o.Nulls,
		DateOrder:        o.DateOrder,
		DecimalSeparator: o.DecimalSeparator,
		PreferDecimal:    o.Decimals,
		CountRunes:       o.Varchar,
	}
	for _, dateFormat := range o.DateFormats {
		layout, err := value.ParseLayout(dateFormat)
		if err != nil {
			return rules, fault.Usage("--date-format %s: %w", fault.Quote(dateFormat), err).
				WithHint("write it as for strftime: %s", "'%d/%m/%y %H:%M'")
		}
		rules.TimeLayouts = append(rules.TimeLayouts, layout)
	}
	if o.Timezone != "" {
		zone, err := time.LoadLocation(o.Timezone)
		if err != nil || zone == time.Local { // "Local" would make the table depend on the machine
			return rules, fault.Usage("--timezone %s is not a known zone", fault.Quote(o.Timezone)).
				WithHint("give a name such as Europe/Berlin or UTC")
		}
		rules.Timezone = zone
	}
	return rules, nil
}

// findEncoding returns the text encoding that o.Encoding names, or nil if that is empty.
// An unknown name is a usage error.
func (o ReadOptions) findEncoding() (encoding.Encoding, error) {
	if o.Encoding == "" {
		return nil, nil
	}
	// The WHATWG names take precedence. They map latin1 to windows-1252, which files labeled latin1 usually are.
	textEncoding, err := htmlindex.Get(o.Encoding)
	if err != nil {
		textEncoding, _ = ianaindex.IANA.Encoding(o.Encoding)
	}
	if textEncoding == nil || textEncoding == encoding.Replacement {
		return nil, fault.Usage("--encoding %s is not a known encoding", fault.Quote(o.Encoding)).
			WithHint("give a name such as windows-1252, latin1, shift_jis or utf-16le")
	}
	return textEncoding, nil
}

// hasColumnSpec reports whether an entry of o.Schema has columnName as its clean name or source.
func (o *ReadOptions) hasColumnSpec(columnName string) bool {
	return slices.ContainsFunc(o.Schema, func(spec ColumnSpec) bool {
		return schema.CleanName(spec.Name) == columnName || schema.CleanName(spec.Source) == columnName
	})
}

// parseCharacter parses text, the value of flag, as one ASCII character other than NUL, CR and LF.
// It also accepts "tab", `\t`, `\001` and `\x01`, and returns 0 for an empty text.
func parseCharacter(flag, text string) (byte, error) {
	switch {
	case text == "":
		return 0, nil
	case strings.EqualFold(text, "tab") || text == `\t`:
		return '\t', nil
	case text == `\001` || text == `\x01`:
		return '\x01', nil
	case len(text) == 1 && text[0] < utf8.RuneSelf && !strings.ContainsAny(text, "\x00\r\n"):
		return text[0], nil
	}
	return 0, fault.Usage("%s takes one ASCII character, or tab; got %s", flag, fault.Quote(text))
}

// validateChoice returns a usage error that names flag unless value is empty or one of choices.
func validateChoice(flag, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fault.InvalidChoice(flag, value, choices...)
}
