package convert

import (
	"bytes"
	"cmp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
)

// detectFormat returns the format of a decompressed file whose leading bytes are head. The Format option takes
// precedence over head, and head over the extension. Whatever the options say, it returns a bad-data error
// instead of a text format if the file is binary or markup.
func (in *Input) detectFormat(file extractedFile, head []byte) (InputFormat, error) {
	if unsupported := findSignature(definiteSignatures, head); unsupported != nil {
		return "", unsupported.newError(file.name)
	}
	for i := range formats {
		entry := &formats[i]
		if !entry.HasUniqueMagic || !entry.Detect(head) {
			continue
		}
		if in.options.Format != "" && in.options.Format != InputFormat(entry.Name) {
			return "", fault.BadData("it is %s, and --input-format is %s", entry.DisplayName, in.options.Format).
				At(file.name, 0).WithHint("omit --input-format")
		}
		return InputFormat(entry.Name), nil
	}

	sample := in.decodeSample(head)
	undecoded := textSample{text: head, dialectBytes: sample.dialectBytes}
	unsupported := findSignature(ambiguousSignatures, head)
	if unsupported != nil && !sample.isUTF8 && undecoded.hasControlInFirstLine() {
		return "", unsupported.newError(file.name)
	}
	markup := detectMarkup(sample.text)
	isMarkup := markup.isDocument || markup.language != "" && in.options.Format != FormatCSV
	if isMarkup && !startsWithTextAfterLines(sample.text, in.options.SkipRows) {
		return "", markup.newError(file.name)
	}

	inputFormat := in.chooseFormat(file, sample)
	// DetectContainer does not validate the options, so the registry may lack the format.
	if entry := findFormat(inputFormat); entry != nil && !entry.IsText {
		return inputFormat, nil // its reader reports other content as corrupt
	}
	return inputFormat, in.validateText(file.name, head, sample)
}

// chooseFormat returns the first of: the Format option, the format that detects the decoded sample,
// the format of the file's extension, and CSV.
func (in *Input) chooseFormat(file extractedFile, sample textSample) InputFormat {
	if in.options.Format != "" {
		return in.options.Format
	}
	for i := range formats {
		if entry := &formats[i]; entry.Detect != nil && !entry.HasUniqueMagic && entry.Detect(sample.text) {
			return InputFormat(entry.Name)
		}
	}
	return cmp.Or(DetectFormatByExtension(file.decompressedName), FormatCSV)
}

// newTextDecoder returns a decoder to UTF-8 for the encoding that the byte order mark in head specifies,
// or else the Encoding option. It returns nil if the text is UTF-8 already.
func (in *Input) newTextDecoder(head []byte) transform.Transformer {
	switch {
	case content.HasUTF16BOM(head):
		return unicode.BOMOverride(encoding.Nop.NewDecoder())
	case in.encoding == nil || in.encoding == unicode.UTF8 || bytes.HasPrefix(head, []byte("\ufeff")):
		return nil
	}
	return in.encoding.NewDecoder()
}

// decodeSample decodes head to UTF-8, as the whole file would be decoded.
func (in *Input) decodeSample(head []byte) textSample {
	sample := textSample{
		text:         head,
		isUTF8:       isUTF8Prefix(head),
		dialectBytes: []byte{in.formatOptions.Delimiter, in.formatOptions.Quote, in.formatOptions.Escape},
	}
	if decoder := in.newTextDecoder(head); decoder != nil {
		sample.text, _, _ = transform.Bytes(decoder, head) // decoders replace invalid input
		sample.isUTF16 = content.HasUTF16BOM(head) || isUTF16Encoding(in.encoding)
	}
	return sample
}

// isUTF16Encoding reports whether textEncoding, which may be nil, encodes ASCII characters in more than one byte.
func isUTF16Encoding(textEncoding encoding.Encoding) bool {
	if textEncoding == nil {
		return false
	}
	encoded, _ := textEncoding.NewEncoder().String(",")
	return len(encoded) > 1
}

// validateText returns a bad-data error if the named file is not text in the encoding with which it would be read.
// head is its leading bytes, and sample is head after decoding.
func (in *Input) validateText(name string, head []byte, sample textSample) error {
	hasBOM := content.HasUTF16BOM(head)
	// isMisdecoded says that the Encoding option names a UTF-16 encoding that the file does not have.
	isMisdecoded := sample.isUTF16 && !hasBOM && len(head) > 0 &&
		!bytes.ContainsAny(sample.text, "\r\n,;|\t{") && !isMostlyASCII(sample.countASCII(), len(head))
	isBinary := sample.isBinary()
	if !hasBOM && (!sample.isUTF16 || isMisdecoded || isBinary) {
		if encodingName := detectUTF16(head); encodingName != "" {
			return fault.BadData("it is UTF-16 without a byte order mark").At(name, 0).
				WithHint("give --encoding %s", encodingName)
		}
	}
	undecoded := textSample{text: head, isUTF8: sample.isUTF8, dialectBytes: sample.dialectBytes}
	switch {
	case isMisdecoded && !undecoded.isBinary():
		return fault.BadData("it is not %s text", in.options.Encoding).At(name, 0).
			WithHint("omit --encoding if the file is UTF-8, or name its encoding")
	case !isMisdecoded && !isBinary && !in.hasNULInHeader(sample.text):
		return nil
	}
	if unsupported := findSignature(ambiguousSignatures, head); unsupported != nil {
		return unsupported.newError(name)
	}
	return fault.BadData("it is binary data in a format that s3hive does not read").At(name, 0).
		WithHint("%s, or %s", exportHint, notTableHint)
}

// hasNULInHeader reports whether the options make the first line of text the header, and that line contains a NUL,
// which no column name does.
func (in *Input) hasNULInHeader(text []byte) bool {
	if in.options.Header == HeaderAbsent || in.options.SkipRows > 0 || in.options.CommentPrefix != "" {
		return false
	}
	index := bytes.IndexAny(text, "\x00\r\n")
	return index >= 0 && text[index] == 0
}
