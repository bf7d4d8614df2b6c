package convert_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

func encodeUTF16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text)
	return encoded
}

func generateRandomBytes(seed byte, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return string(data)
}

// assertRejectedAsText checks that content is bad data whose message names expectedFormat. It tries content plain and
// compressed, with each set of options under which it could be mistaken for text.
func assertRejectedAsText(t *testing.T, content, expectedFormat string, moreOptions ...convert.ReadOptions) {
	t.Helper()
	allOptions := append(
		slices.Clone(moreOptions),
		convert.ReadOptions{},
		convert.ReadOptions{Format: convert.FormatCSV},
		convert.ReadOptions{Format: convert.FormatJSON},
		convert.ReadOptions{Encoding: "windows-1252", Header: convert.HeaderAbsent, Quote: "none", MaxRejects: 1000},
		convert.ReadOptions{Encoding: "shift_jis", SkipRows: 1},
	)
	for name, text := range map[string]string{
		"in": content, "in.csv": content, "in.json.gz": compressGzip(content), "in.zip": buildZip("a.csv", content),
	} {
		for _, options := range allOptions {
			_, err := conversion{readOptions: options}.convertSources(t, newMemorySource(name, text))
			if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), expectedFormat) ||
				strings.Contains(fault.Hint(err), "--encoding") {
				t.Fatalf(
					"%s with %+v: got %v (%s), expected bad data that names %s",
					name,
					options,
					err,
					fault.Hint(err),
					expectedFormat,
				)
			}
		}
	}
}

func TestBinaryFilesAreRejected(t *testing.T) {
	orc := readFixture(t, "rows.orc")
	for name, c := range map[string]struct{ content, expectedFormat string }{
		"ORC":                      {orc, "ORC"},
		"ORC that starts as text":  {"ORC" + strings.Repeat("plain text\n", 1000) + orc[3:], "ORC"},
		"Avro":                     {readFixture(t, "rows.avro"), "Avro"},
		"SQLite":                   {readFixture(t, "rows.sqlite"), "SQLite"},
		"Arrow":                    {readFixture(t, "rows.arrow"), "Arrow"},
		"Arrow stream":             {readFixture(t, "rows.arrows"), "Arrow"},
		"xz":                       {"\xfd7zXZ\x00" + twoRows, "xz"},
		"random":                   {generateRandomBytes(1, 10_000), "binary"},
		"random after a text line": {"version 1\n" + generateRandomBytes(2, 10_000), "binary"},
		"length-prefixed strings":  {strings.Repeat("\x00\x0eAfrica/Abidjan", 100), "binary"},
		"signed integers":          {strings.Repeat("\xff\xff\x00\x41\x00\x0a", 100), "binary"},
		"zeros":                    {strings.Repeat("\x00", 1000), "binary"},
		"small integers":           {strings.Repeat("\x07\x00\x00\x00\x0a\x00\x00\x00", 100), "binary"},
	} {
		t.Run(name, func(t *testing.T) {
			assertRejectedAsText(
				t,
				c.content,
				c.expectedFormat,
				convert.ReadOptions{Encoding: "utf-16le"},
				convert.ReadOptions{Encoding: "utf-16be", Header: convert.HeaderAbsent},
			)
		})
	}
}

func TestMarkupIsRejected(t *testing.T) {
	const page = "<html>\n<head><title>502 Bad Gateway</title></head>\n<body>Sorry, try again</body>\n</html>\n"
	const s3Error = "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"
	for name, c := range map[string]struct{ content, expectedFormat string }{
		"page":                {page, "HTML"},
		"doctype":             {"<!DOCTYPE html>\n" + page, "HTML"},
		"BOM and blank lines": {"\ufeff\r\n\r\n  <HTML lang=\"en\">\r\nNot found", "HTML"},
		"UTF-16":              {encodeUTF16("\ufeff"+page, unicode.LittleEndian), "HTML"},
		"comment":             {"<!-- a, b -->\n" + page, "HTML"},
		"tabs":                {strings.ReplaceAll(page, "\n", "\t"), "HTML"},
		"fragment":            {"<h1>Sorry, not found</h1>", "HTML"},
		"PHP warning":         {"<br />\n<b>Warning</b>: x, y", "HTML"},
		"S3 error":            {`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + s3Error, "XML"},
		"bare S3 error":       {s3Error, "XML"},
	} {
		t.Run(name, func(t *testing.T) { assertRejectedAsText(t, c.content, c.expectedFormat) })
	}
	runTestCases(t, []testCase{
		{name: "named as a workbook", file: "in.xlsx", text: page, errorTexts: []string{"HTML"}},
		{name: "named as Parquet", file: "in.parquet", text: s3Error, errorTexts: []string{"XML"}},
		{name: "named as an archive", file: "in.zip", text: page, errorTexts: []string{"HTML"}},
		{name: "named as gzip", file: "in.csv.gz", text: page, errorTexts: []string{"HTML"}},
	})
}

func TestTextThatResemblesAnotherFormatLoads(t *testing.T) {
	newHeaderCase := func(header, types string, options convert.ReadOptions) testCase {
		return testCase{name: header, text: header + "\n1,2\n", options: options, types: types, values: "1 / 2"}
	}
	var defaults convert.ReadOptions
	const padding = "\x00\x00\x00\x00\x00\x00\x00\x00"
	runTestCases(t, []testCase{
		newHeaderCase("ORC,ELF", "orc:bigint elf:bigint", defaults),
		newHeaderCase("SEQ,Zo\xeb", "seq:bigint zoe:bigint", convert.ReadOptions{Encoding: "latin1"}),
		newHeaderCase("PAR1,PAR2", "par1:bigint par2:bigint", defaults),
		newHeaderCase("<DATE>,<OPEN>", "date:bigint open:bigint", defaults),
		newHeaderCase("<html>,<text>", "html:bigint text:bigint", defaults),
		newHeaderCase("<b>net</b>,tax", "b_net_b:bigint tax:bigint", defaults),
		newHeaderCase("<a,b>", "a:bigint b:bigint", defaults),
		newHeaderCase("<!-- note -->\na,b", "a:bigint b:bigint", convert.ReadOptions{SkipRows: 1}),
		newHeaderCase("topic,avro.schema", "topic:bigint avro_schema:bigint", defaults),
		newHeaderCase("<pre>\na,b", "a:bigint b:bigint", convert.ReadOptions{SkipRows: 1}),
		{
			name:    "bit column",
			text:    "1,alice,\x00\n2,bob,\x01\n",
			options: convert.ReadOptions{Header: convert.HeaderAbsent},
			types:   "col_1:bigint col_2:string col_3:string",
			values:  "1|2 / alice|bob / \x00|\x01",
		},
		{
			name:    "padded values without a header",
			text:    "1,x" + padding + "\n",
			options: convert.ReadOptions{Header: convert.HeaderAbsent},
			types:   "col_1:bigint col_2:string",
			values:  "1 / x" + padding,
		},
		{
			name:    "control characters after a magic number",
			text:    "PARENT,b\n\xeb\x19\x19," + strings.Repeat("x", 200) + "\n",
			options: convert.ReadOptions{Encoding: "latin1"},
			types:   "parent:string b:string",
			values:  "ë\x19\x19 / " + strings.Repeat("x", 200),
		},
		{
			name:   "private use",
			text:   encodeUTF16("\ufeffa,b\n1,\ue000\ufffd\n", unicode.LittleEndian),
			types:  "a:bigint b:string",
			values: "1 / \ue000\ufffd",
		},
		{name: "one tag", text: "<id>\n1\n", types: "id:bigint", values: "1"},
		{name: "markup in values", text: "a\n<html></html>\n", types: "a:string", values: "<html></html>"},
		{
			name:    "Hive delimiter",
			text:    "Obj\x01b\n1\x012\n",
			options: convert.ReadOptions{Delimiter: "\x01"},
			types:   "obj:bigint b:bigint",
			values:  "1 / 2",
		},
		{name: "padded values", text: "a,b\n1,x" + padding + "\n", types: "a:bigint b:string", values: "1 / x" + padding},
		{
			name:    "padded Latin-1",
			text:    "a,b\n1,\xeb" + padding + "\n",
			options: convert.ReadOptions{Encoding: "latin1"},
			types:   "a:bigint b:string",
			values:  "1 / ë" + padding,
		},
		{
			name:   "UTF-16 with BOM",
			text:   encodeUTF16("\ufeffORC,名前\n1,東京\n", unicode.BigEndian),
			types:  "orc:bigint 名前:string",
			values: "1 / 東京",
		},
		{
			name:    "EBCDIC",
			text:    "\x81\x6b\x82\x25\xf1\x6b\xf2\x25",
			options: convert.ReadOptions{Encoding: "IBM037"},
			types:   "a:bigint b:bigint",
			values:  "1 / 2",
		},
	})
}

func TestTableTextIsNeverDetected(t *testing.T) {
	written := conversion{writeOptions: convert.WriteOptions{Encoding: convert.HiveText, Compression: "gzip"}}.
		mustConvert(t, newMemorySource("in.csv", "a\n<html></html>\n"))
	source := newMemorySource("part.csv.gz", string(written.files[0]))
	source.Table = &schema.Table{Columns: written.Schema(), Storage: schema.TextStorage(";")}
	if actual := (conversion{}).mustConvert(t, source).formatValues(t); actual != "<html></html>" {
		t.Errorf("got %q", actual)
	}
}

// Detection accepts or rejects any input, and never suggests an encoding with which it then rejects the input as binary.
func FuzzDetection(f *testing.F) {
	for _, seed := range []string{
		"<!-- a --><html>", "<a>,<b>\n", "ORC\x0a\x06\x12\x04\x08", "\xff\xfea\x00", "a\x00\n\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := conversion{}.convertSources(t, newMemorySource("in", text))
		if err != nil && !errors.Is(err, fault.ErrBadData) {
			t.Fatal(err)
		}
		encoding, isHinted := strings.CutPrefix(fault.Hint(err), "give --encoding ")
		if !isHinted || strings.Contains(encoding, " ") {
			return
		}
		_, err = conversion{readOptions: convert.ReadOptions{Encoding: encoding}}.
			convertSources(t, newMemorySource("in", text))
		if err != nil && strings.Contains(err.Error(), "binary data") {
			t.Fatalf("--encoding %s was hinted, and gives %v", encoding, err)
		}
	})
}

func TestQuoteNoneDoesNotAffectBinaryDetection(t *testing.T) {
	for _, quote := range []string{"", "none"} {
		options := convert.ReadOptions{Quote: quote, Header: convert.HeaderAbsent}
		_, err := conversion{readOptions: options}.convertSources(t, newMemorySource("in", "\xe9\x00\x00\x00\n"))
		if !errors.Is(err, fault.ErrBadData) || !strings.Contains(err.Error(), "binary data") {
			t.Errorf("with the quote %q: got %v, expected an error about binary data", quote, err)
		}
	}
}
