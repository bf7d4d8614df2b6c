package csv

import (
	"errors"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/format/formattest"
)

func TestEveryDialectGivesTheSameTable(t *testing.T) {
	longLine := strings.Repeat("x", 3*initialReadSize)
	for _, test := range []struct {
		name, text string
		options    Options
		headerLine int64
		note       string // It is a part of the only expected note, or "" if none is expected.
	}{
		{"comma", "id,name\n1,x\n2,y\n", Options{}, 1, ""},
		{"semicolon", "id;name\n1;x\n2;y\n", Options{}, 1, ""},
		{"tab", "id\tname\n1\tx\n2\ty\n", Options{}, 1, ""},
		{"pipe", "id|name\n1|x\n2|y\n", Options{}, 1, ""},
		{"explicit delimiter", "id:name\n1:x\n2:y\n", Options{Delimiter: ':'}, 1, ""},
		{"CRLF", "id,name\r\n1,x\r\n2,y\r\n", Options{}, 1, ""},
		{"CR", "id,name\r1,x\r2,y\r", Options{}, 1, ""},
		{"no final newline", "id,name\n1,x\n2,y", Options{}, 1, ""},
		{"byte order mark", "\ufeffid,name\n1,x\n2,y\n", Options{}, 1, ""},
		{"quoted", "\"id\",\"name\"\n1,\"x\"\n2,\"y\"\n", Options{}, 1, ""},
		{"blank lines", "\n\nid,name\n\n1,x\n \n2,y\n\n", Options{}, 3, ""},
		{"trailing delimiters", "id,name,\n1,x,\n2,y,\n", Options{}, 1, ""},
		{"trailing delimiters in rows only", "id,name\n1,x,,\n2,y,,\n", Options{}, 1, ""},
		{"sep line", "sep=:\nid:name\n1:x\n2:y\n", Options{}, 2, ""},
		{"option overrides the sep line", "sep=;\nid,name\n1,x\n2,y\n", Options{Delimiter: ','}, 2, ""},
		{"titles", "Report\nMarch\n\nid,name\n1,x\n2,y\n", Options{}, 4, `2 title row(s) above it, starting with "Report"`},
		{"title with delimiters", "Report,\nid,name\n1,x\n2,y\n", Options{}, 2, "1 title row(s)"},
		{"padding", "id, name\n1, x\n2, y\n", Options{}, 1, "the space after each ','"},
		{"comment", "// a,b,c\nid,name\n1,x\n2,y\n", Options{Comment: "//"}, 2, ""},
		{"skipped rows", "a,b,c\n\"\nid,name\n1,x\n2,y\n", Options{SkipRows: 2}, 3, ""},
		{"long skipped row", longLine + "\nid,name\n1,x\n2,y\n", Options{SkipRows: 1}, 2, ""},
		{"footer", "id,name\n1,x\n2,y\n\nend\n \n2 rows\n\n", Options{SkipFooter: 2}, 1, ""},
		{"long footer", "id,name\r\n1,x\r\n2,y\r\n" + longLine, Options{SkipFooter: 1}, 1, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			reader := openText(t, test.text, test.options)
			table := formattest.ReadAtSplitSizes(t, reader, formattest.Options{})
			assertEqual(t, "names", table.Names, []string{"id", "name"})
			assertEqual(t, "rows", table.Rows, [][]string{{"1", "x"}, {"2", "y"}})
			assertEqual(t, "header line", reader.GetLayout().HeaderLine, test.headerLine)

			notes := reader.GetLayout().Warnings
			if test.note == "" {
				assertEqual(t, "notes", notes, nil)
			} else if len(notes) != 1 || !strings.Contains(notes[0], test.note) {
				t.Errorf("notes are %q, expected one with %q", notes, test.note)
			}
		})
	}
}

func TestAmbiguousDelimiterIsResolved(t *testing.T) {
	for _, test := range []struct {
		name, text string
		header     []string
	}{
		{"decimal commas", "a;b\n1,5;2,5\n3,5;4\n", []string{"a", "b"}},
		{"commas in names", "price, net;size, cm\n1;2\n3;4\n", []string{"price, net", "size, cm"}},
		{"pipes in values", "a,b\nx|y|z,1\nw,2\n", []string{"a", "b"}},
		{"one column of decimals", "price\n1,5\n2,5\n3,5\n", []string{"price"}},
		{"one column of names", "name\nSmith, John\nDoe, Jane\nRoe, Max\n", []string{"name"}},
		{"one column of dates", "day\nJan 31, 2025\nFeb 1, 2025\n", []string{"day"}},
		{"header only", "a;b;c\n", []string{"a", "b", "c"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			assertEqual(t, "header", openText(t, test.text, Options{}).GetLayout().Header, test.header)
		})
	}
}

func TestExplicitDelimiterKeepsPadding(t *testing.T) {
	reader := openText(t, "a, b\nx, y\n", Options{Delimiter: ','})
	assertEqual(t, "rows", formattest.ReadAtSplitSizes(t, reader, formattest.Options{}).Rows, [][]string{{"x", " y"}})
}

func TestNoHeaderMakesTheFirstRowData(t *testing.T) {
	reader := openText(t, "a,b\nx,y\n", Options{NoHeader: true})
	table := formattest.ReadAtSplitSizes(t, reader, formattest.Options{})
	assertEqual(t, "names", table.Names, []string{"", ""})
	assertEqual(t, "rows", table.Rows, [][]string{{"a", "b"}, {"x", "y"}})
	assertEqual(t, "header line", reader.GetLayout().HeaderLine, 0)
}

func TestOpenRejectsFileWithoutValidHeader(t *testing.T) {
	for _, test := range []struct {
		name, text    string
		options       Options
		line          int64
		message, hint string
	}{
		{"empty", "", Options{}, 0, "empty", "check the program"},
		{"blank", "\n \r\n", Options{}, 0, "empty", "check the program"},
		{"all rows skipped", "a,b\n1,2\n", Options{SkipRows: 5}, 0, "empty", "smaller --skip-rows"},
		{"all rows in the footer", "1,2\n", Options{SkipFooter: 1, NoHeader: true}, 0, "no rows", "smaller --skip-footer"},
		{"UTF-16LE", "a\x00,\x00b\x00\n\x00", Options{}, 1, "NUL bytes", "utf-16le"},
		{"UTF-16BE", "\x00a\x00,\x00b\x00\n", Options{}, 1, "NUL bytes", "utf-16be"},
		{"invalid UTF-8", "\na,\xff\n1,2\n", Options{}, 2, "not UTF-8 (byte 0xFF)", "--encoding"},
		{"unclosed quote in the second name", "a,\"b\n1,2\n", Options{}, 1, "never closed", "close it"},
		{"unclosed quote after a semicolon", "a;\"b\n1;2\n", Options{}, 1, "never closed", "close it"},
		{"unclosed quote", "a,b,\"c\n1,2,3\n", Options{}, 1, "never closed", "close it"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := Open(t.Context(), formattest.SourceName, formattest.NewContent(test.text), test.options)
			assertBadData(t, err, test.line, test.message, test.hint)
			assertEqual(t, "wraps ErrEmpty", errors.Is(err, format.ErrEmpty), test.message == "empty")
		})
	}
}
