package convert

import (
	"strconv"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// A key identifies an input column in the type statistics. It is the column's header text in the first file that
// has it. Keys of other columns contain one of these control characters, so that they equal no header.
const (
	positionKeyMarker      = "\x00" // before the index of an unnamed column, or the ordinal of a repeated header
	constantKeyPrefix      = "\x01" // before the name of a constant column
	missingSpecKeyPrefix   = "\x02" // before the index of a ColumnSpec that the input lacks
	missingTargetKeyPrefix = "\x03" // before the index of a Target column that the input lacks
)

func makeConstantKey(columnName string) string { return constantKeyPrefix + columnName }

// headerSet is the union of the header columns of all files.
type headerSet struct {
	keys         []string // in order of first appearance
	constantKeys []string // of the columns that Source.Constants and ReadOptions.SourceColumn add
	columnsByKey map[string]*headerColumn
	keysByName   map[string][]string // by the schema.CleanName of the header text
}

// headerColumn is one column of a headerSet.
type headerColumn struct {
	text string
	// isOptional says that the column is unnamed and trailing in every file, so it is kept only if it has values.
	isOptional bool
	fileCount  int // the number of files that have the column
	// indexRole is the column's role in those files if they all agree, and otherwise format.NotUnnamedIndex.
	indexRole format.IndexRole
}

// matchColumns adds the header of the named file to the set, and returns the key of each of its columns: that of
// an earlier column with the same header, else with the same clean name, else a new key. It returns an error
// if the file shares no column with the earlier files, or if there are too many columns.
func (h *headerSet) matchColumns(fileName string, layout *format.Layout) ([]string, error) {
	if h.columnsByKey == nil {
		h.columnsByKey = map[string]*headerColumn{}
		h.keysByName = map[string][]string{}
	}
	keys := make([]string, len(layout.Header))
	isKeyUsed := make(map[string]bool, len(keys))
	occurrenceCounts := make(map[string]int, len(keys))
	previousKeyCount := len(h.keys)
	var unmatchedIndexes []int
	for i, text := range layout.Header {
		occurrenceCounts[text]++
		switch {
		case text == "":
			keys[i] = positionKeyMarker + strconv.Itoa(i)
		case occurrenceCounts[text] > 1:
			keys[i] = text + positionKeyMarker + strconv.Itoa(occurrenceCounts[text])
		default:
			keys[i] = text
		}
		isKeyUsed[keys[i]] = true
		if h.columnsByKey[keys[i]] == nil {
			unmatchedIndexes = append(unmatchedIndexes, i)
		}
	}
	for _, i := range unmatchedIndexes {
		keys[i] = h.findOrAddColumn(keys[i], layout.Header[i], isKeyUsed)
	}
	areAllKeysNew := len(keys) > 0 && len(h.keys) == previousKeyCount+len(keys)
	if previousKeyCount > 0 && areAllKeysNew {
		const hint = "push it to a table of its own, " +
			"or name the files with a glob such as 'data/*.csv' (extract an archive first)"
		return nil, fault.BadData("it has no column in common with the files before it").
			At(fileName, layout.HeaderLine).WithHint(hint)
	}
	for i, key := range keys {
		column := h.columnsByKey[key]
		column.isOptional = column.isOptional && i >= layout.NamedColumnCount
		role := layout.IndexRoles[i]
		if column.fileCount > 0 && column.indexRole != role {
			role = format.NotUnnamedIndex
		}
		column.indexRole = role
		column.fileCount++
	}
	if len(h.keys) > schema.MaxColumns {
		return nil, load.NewTooManyColumnsError(fileName, layout.HeaderLine)
	}
	return keys, nil
}

// findOrAddColumn returns the key of a column of an earlier file that has the same clean name as the header text and
// is not in isKeyUsed, and marks that key as used. If there is none, it adds a column with newKey, and returns newKey.
func (h *headerSet) findOrAddColumn(newKey, text string, isKeyUsed map[string]bool) string {
	name := schema.CleanName(text)
	candidates := h.keysByName[name]
	if name != "" && len(candidates) > 0 && h.columnsByKey[candidates[0]].fileCount > 0 {
		for _, key := range candidates {
			if !isKeyUsed[key] {
				isKeyUsed[key] = true
				return key
			}
		}
	}
	h.keys = append(h.keys, newKey)
	h.keysByName[name] = append(h.keysByName[name], newKey)
	h.columnsByKey[newKey] = &headerColumn{text: text, isOptional: true}
	return newKey
}

// getHeaderText returns the header of the column with the given key. A key that is in no header,
// such as that of a JSON object, is returned unchanged.
func (h *headerSet) getHeaderText(key string) string {
	if column := h.columnsByKey[key]; column != nil {
		return column.text
	}
	return key
}

// isOptional reports whether the column with the given key is kept only if it has values.
func (h *headerSet) isOptional(key string) bool {
	column := h.columnsByKey[key]
	return column != nil && column.isOptional
}

// getIndexRole returns the pandas index role of the column with the given key, or NotUnnamedIndex for an unknown key.
func (h *headerSet) getIndexRole(key string) format.IndexRole {
	if column := h.columnsByKey[key]; column != nil {
		return column.indexRole
	}
	return format.NotUnnamedIndex
}
