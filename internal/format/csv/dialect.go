package csv

import "github.com/s3hive/s3hive/internal/scan"

// These bytes never occur in UTF-8, so using one as a special character disables that character.
const (
	// NoQuote is the value of Options.Quote that disables quoting.
	NoQuote = 0xfe

	noDelimiter = 0xff
	noEscape    = 0xfd
)

// dialect holds the special characters of a file.
type dialect struct {
	scan.SpecialBytes
	escape        byte
	commentPrefix []byte // A line that starts with it is not a row. It is empty if the file has no comments.
	isPadded      bool   // A space follows each delimiter, and is not part of the next cell.
}
