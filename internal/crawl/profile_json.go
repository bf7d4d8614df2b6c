package crawl

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

var errNotOneObject = errors.New("the line is not one whole JSON object, which engines need on every line")

// jsonOptions accept unpaired surrogates, and leave duplicate keys to recordObject, which ignores their case.
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// jsonProfiler accumulates the profile of a JSON Lines file.
type jsonProfiler struct {
	valueClassifier
	decoder jsontext.Decoder
	// input has the current line. The decoder reads a bytes.Buffer without copying it.
	input bytes.Buffer
	// objectCount is the number of objects so far, which is the ID of the latest.
	objectCount int64
}

// profileJSON profiles the JSON Lines text of lines, up to sampleRows lines if that is positive.
func profileJSON(lines *lineScanner, sampleRows int64) (fileProfile, error) {
	var profiler jsonProfiler
	var root columnProfile
	err := lines.forEachLine(func(line []byte) (bool, error) {
		return sampleRows <= 0 || lines.lineNumber < sampleRows, profiler.recordLine(&root, line)
	})
	if err != nil || lines.lineNumber == 0 {
		return fileProfile{}, err
	}
	return fileProfile{Format: convert.FormatJSON, RowCount: lines.lineNumber, ColumnProfiles: root.Fields}, nil
}

// recordLine adds the JSON object in line to root. It returns errNotOneObject if line is anything else.
func (p *jsonProfiler) recordLine(root *columnProfile, line []byte) error {
	p.input = *bytes.NewBuffer(line)
	p.decoder.Reset(&p.input, jsonOptions...)
	if p.decoder.PeekKind() != jsontext.KindBeginObject {
		return errNotOneObject
	}
	if err := p.recordObject(root, 0); err != nil {
		// A syntax error takes precedence, even if it is later in the line.
		if !jsontext.Value(line).IsValid(jsonOptions...) {
			return errNotOneObject
		}
		return err
	}
	if len(bytes.Trim(line[p.decoder.InputOffset():], " \t")) > 0 {
		return errNotOneObject
	}
	return nil
}

// recordValue reads the next JSON value, which is nested in depth arrays and objects, and adds it to column.
func (p *jsonProfiler) recordValue(column *columnProfile, depth int) error {
	if depth > schema.MaxDepth {
		return fmt.Errorf("it nests deeper than the limit of %d", schema.MaxDepth)
	}
	kind := p.decoder.PeekKind()
	switch kind {
	case jsontext.KindBeginObject:
		return p.recordObject(column, depth)
	case jsontext.KindBeginArray:
		return p.recordArray(column, depth)
	default:
	}
	token, err := p.decoder.ReadValue()
	if err != nil {
		return err
	}
	flags := onlyString
	switch kind {
	case jsontext.KindNull:
		return nil
	case jsontext.KindTrue, jsontext.KindFalse:
		flags = onlyString &^ notBoolean
	case jsontext.KindString:
		text := token[1 : len(token)-1]
		flags = classifyTime(text)
		if flags != onlyString && !p.time.Parse(text, false) {
			flags = onlyString
		}
	default:
		if p.number.Parse(token, false) {
			p.number.HasBareExponent = false // In JSON, 12e3 cannot be an identifier.
			flags = p.classifyNumber(column, token)
		}
	}
	column.Flags |= sawScalar | flags
	return nil
}

// recordArray reads the next JSON value, an array, and adds its elements to column.Element.
func (p *jsonProfiler) recordArray(column *columnProfile, depth int) error {
	column.Flags |= sawArray
	element := column.getOrAddElement()
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	for p.decoder.PeekKind() != jsontext.KindEndArray {
		if err := p.recordValue(element, depth+1); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	return err
}

// recordObject reads the next JSON value, an object, and adds its members to column.Fields by lower-case key.
// It returns an error for a duplicate key, or if column has more than [schema.MaxColumns] fields.
func (p *jsonProfiler) recordObject(column *columnProfile, depth int) error {
	p.objectCount++
	objectID := p.objectCount
	column.Flags |= sawObject
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	for p.decoder.PeekKind() != jsontext.KindEndObject {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		field := column.getOrAddField(strings.ToLower(key))
		if field.lastObjectID == objectID {
			return fmt.Errorf("an object has the key %s twice, if case is ignored as engines do", fault.Quote(key))
		}
		field.lastObjectID = objectID
		if len(column.Fields) > schema.MaxColumns {
			return fmt.Errorf("there are more than %d different keys", schema.MaxColumns)
		}
		if err := p.recordValue(field, depth+1); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	return err
}
