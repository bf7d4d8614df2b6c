package crawl

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/load"
)

// lineScanner reads the physical lines of a text file. Engines read each one as a row, regardless of quotes.
type lineScanner struct {
	scanner  *bufio.Scanner
	fileName string
	// lineNumber is the 1-based number of the last line that was read.
	lineNumber int64
}

// newLineScanner returns a scanner of text whose buffer starts at bufferSize bytes. fileName is for error messages.
func newLineScanner(fileName string, text io.Reader, bufferSize int) *lineScanner {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, bufferSize), load.MaxRowSize)
	return &lineScanner{scanner: scanner, fileName: fileName}
}

// forEachLine calls visit with each line, without its terminator, until the text ends or visit returns false or an
// error. It returns that error, invalid UTF-8 or a carriage return inside a line as bad data with the line number.
func (s *lineScanner) forEachLine(visit func(line []byte) (readMore bool, err error)) error {
	var err error
	for readMore := true; readMore && err == nil && s.scanner.Scan(); {
		s.lineNumber++
		switch line := s.scanner.Bytes(); {
		case !utf8.Valid(line):
			err = errors.New("it is not UTF-8")
		case bytes.IndexByte(line, '\r') >= 0:
			err = errors.New("there is a line break (CR) inside the line, where engines end the row")
		default:
			readMore, err = visit(line)
		}
	}
	// A read error takes precedence, because it is the cause if the last line is truncated.
	switch readErr := s.scanner.Err(); {
	case errors.Is(readErr, bufio.ErrTooLong):
		return load.NewRowTooLongError(s.fileName, s.lineNumber+1)
	case readErr != nil:
		return content.WrapDecompressionError(s.fileName, readErr)
	case err != nil:
		return fault.BadData("%w", err).At(s.fileName, s.lineNumber)
	}
	return nil
}
