package parquet

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/s3hive/s3hive/internal/column"
)

var (
	errMissingValues = errors.New("it has fewer values than the file has rows")
	errNullMapKey    = errors.New("a map has a NULL key")
)

// chunkCursor reads one column chunk sequentially. An entry is one definition level, which stands for a value,
// a NULL or an empty collection.
type chunkCursor struct {
	leaf    *leafColumn
	decoder decoder
	pages   parquet.Pages

	page       parquet.Page // nil before the first page
	entryIndex int          // index in page of the next entry
	valueIndex int          // index in page of the next non-NULL value

	// dictionary holds the decoded dictionary of the chunk. It is nil until a page needs it.
	dictionary *column.Vector
	// dictionaryOffsets has the offset of each value in dictionary.Bytes, followed by the end of the last one.
	dictionaryOffsets []int
}

// newChunkCursor returns a cursor at the first row of chunk, which stores the values of leaf.
func newChunkCursor(leaf *leafColumn, chunk parquet.ColumnChunk) *chunkCursor {
	return &chunkCursor{leaf: leaf, decoder: decoder{leaf.leafType}, pages: chunk.Pages()}
}

// closePages releases the current page and closes the page reader. The cursor must not be used afterwards.
func (c *chunkCursor) closePages() {
	if c.page != nil {
		parquet.Release(c.page)
	}
	_ = c.pages.Close()
}

// readRows appends the levels and values of the next rowCount rows to v.
// It returns errMissingValues if the chunk has fewer rows.
func (c *chunkCursor) readRows(v *column.Vector, rowCount int) error {
	// The last row of a repeated leaf continues until the next row starts, which may be in another page.
	for rowCount > 0 || v.MaxRep > 0 {
		if c.page == nil || c.entryIndex == int(c.page.NumValues()) {
			err := c.readNextPage()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return err
			}
		}
		entryCount := int(c.page.NumValues())
		end := min(c.entryIndex+rowCount, entryCount)
		if v.MaxRep == 0 {
			rowCount -= end - c.entryIndex
		} else {
			// A repetition level of 0 starts a row.
			rep := c.page.RepetitionLevels()
			for end = c.entryIndex; end < len(rep) && (rep[end] != 0 || rowCount > 0); end++ {
				if rep[end] == 0 {
					rowCount--
				}
			}
			v.Rep = append(v.Rep, rep[c.entryIndex:end]...)
		}
		if err := c.appendEntries(v, end); err != nil {
			return err
		}
		if end < entryCount {
			return nil
		}
	}
	if rowCount > 0 {
		return errMissingValues
	}
	return nil
}

// readNextPage releases the current page and moves to the start of the next. It returns io.EOF after the last page.
func (c *chunkCursor) readNextPage() (err error) {
	if c.page != nil {
		parquet.Release(c.page)
	}
	c.entryIndex = 0
	c.valueIndex = 0
	c.page, err = c.pages.ReadPage()
	return err
}

// appendEntries appends to v the definition levels and the values of the current page's entries from the cursor up
// to the index end, and advances the cursor to end. The caller appends the repetition levels.
func (c *chunkCursor) appendEntries(v *column.Vector, end int) error {
	levelMap := c.leaf.levelMap
	entryCount := end - c.entryIndex
	oldLength := len(v.Def)
	v.Def = slices.Grow(v.Def, entryCount)[:oldLength+entryCount]
	vectorLevels := v.Def[oldLength:]
	valueCount := entryCount
	if len(levelMap) == 1 { // The leaf is required, so the page stores no definition levels.
		for i := range vectorLevels {
			vectorLevels[i] = levelMap[0]
		}
	} else {
		fileLevels := c.page.DefinitionLevels()[c.entryIndex:end]
		for i, level := range fileLevels {
			vectorLevels[i] = levelMap[level]
		}
		maxFileLevel := byte(len(levelMap) - 1)
		valueCount = bytes.Count(fileLevels, []byte{maxFileLevel})
		// Only an optional map key has two levels in the file that both map to the vector's maximum.
		if valueCount != v.CountNonNull(vectorLevels) {
			return errNullMapKey
		}
	}
	firstValue := c.valueIndex
	c.entryIndex = end
	c.valueIndex += valueCount
	data := c.page.Data()
	if c.page.Dictionary() == nil || valueCount == 0 {
		return c.decoder.decodeValues(v, data, firstValue, c.valueIndex)
	}
	return c.appendDictionaryValues(v, data.Int32()[firstValue:c.valueIndex])
}

// appendDictionaryValues appends to v the value of the chunk's dictionary at each of indexes.
func (c *chunkCursor) appendDictionaryValues(v *column.Vector, indexes []int32) error {
	if c.dictionary == nil {
		if err := c.decodeDictionary(); err != nil {
			return err
		}
	}
	if !column.UsesBytes(v.Type.Kind) {
		words := extendWords(v, len(indexes))
		for i, index := range indexes {
			words[i] = c.dictionary.Words[index]
		}
		return nil
	}
	v.MaxValueSize = max(v.MaxValueSize, c.dictionary.MaxValueSize)
	for _, index := range indexes {
		v.Bytes = append(v.Bytes, c.dictionary.Bytes[c.dictionaryOffsets[index]:c.dictionaryOffsets[index+1]]...)
	}
	return nil
}

// decodeDictionary sets c.dictionary and c.dictionaryOffsets from the dictionary of the current page.
func (c *chunkCursor) decodeDictionary() error {
	stored := c.page.Dictionary()
	c.dictionary = new(column.Vector)
	c.dictionaryOffsets = []int{0}
	if err := c.decoder.decodeValues(c.dictionary, stored.Page().Data(), 0, stored.Len()); err != nil {
		return err
	}
	for remaining := c.dictionary.Bytes; len(remaining) > 0; {
		_, remaining = column.CutValue(remaining)
		c.dictionaryOffsets = append(c.dictionaryOffsets, len(c.dictionary.Bytes)-len(remaining))
	}
	return nil
}
