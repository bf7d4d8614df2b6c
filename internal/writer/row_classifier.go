package writer

import (
	"math"
	"slices"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/schema"
)

// nullSentinel represents NULL until the partition values are validated. It is invalid UTF-8, so unlike
// schema.NullPartition it equals no text value.
const nullSentinel = "\xff"

// rowClassifier determines the partition of each row of a batch. It is not safe for concurrent use.
type rowClassifier struct {
	rowPartitions []int32 // by row: the index of its partition in the result of classifyRows

	// The dictionary encoding of the current key.
	rowCodes   []int32  // by row: the index of its value in keyValues
	keyValues  []string // the distinct values
	codeByText map[string]int32
	codeByWord map[uint64]int32 // also used by refinePartitions
}

// classifyRows returns the values of keys for each distinct partition in batch, in order of first occurrence and with
// nullSentinel for NULL, and fills c.rowPartitions. It stops early if there are more than maxPartitions; then only
// the length of the result is meaningful.
func (c *rowClassifier) classifyRows(batch *column.Batch, keys []boundKey, maxPartitions int) (partitions [][]string) {
	if c.codeByText == nil {
		c.codeByText = map[string]int32{}
		c.codeByWord = map[uint64]int32{}
	}
	for i := range keys {
		c.encodeKey(&batch.Vectors[keys[i].leafIndex], &keys[i], maxPartitions)
		if len(c.keyValues) > maxPartitions {
			return make([][]string, len(c.keyValues))
		}
		if i == 0 {
			c.rowPartitions, c.rowCodes = c.rowCodes, c.rowPartitions
			partitions = slices.Collect(slices.Chunk(slices.Clone(c.keyValues), 1))
		} else {
			partitions = c.refinePartitions(partitions, maxPartitions)
		}
		if len(partitions) > maxPartitions {
			break
		}
	}
	return partitions
}

// refinePartitions subdivides parents, the partitions of the preceding keys, by the current key. It returns the values
// of the new partitions, and updates c.rowPartitions. It stops once there are more than maxPartitions.
func (c *rowClassifier) refinePartitions(parents [][]string, maxPartitions int) (partitions [][]string) {
	partitionByPair := c.codeByWord
	clear(partitionByPair)
	previousPair := uint64(math.MaxUint64)
	var partition int32
	for row, code := range c.rowCodes {
		parent := c.rowPartitions[row]
		if pair := uint64(parent)<<32 | uint64(code); pair != previousPair {
			var exists bool
			partition, exists = partitionByPair[pair]
			if !exists {
				partition = int32(len(partitions))
				partitionByPair[pair] = partition
				partitions = append(partitions, append(slices.Clip(parents[parent]), c.keyValues[code]))
				if len(partitions) > maxPartitions {
					break
				}
			}
			previousPair = pair
		}
		c.rowPartitions[row] = partition
	}
	return partitions
}

// internValue returns the index of text in c.keyValues, to which it appends a copy if text is new.
func (c *rowClassifier) internValue(text []byte) int32 {
	code, exists := c.codeByText[string(text)]
	if !exists {
		code = int32(len(c.keyValues))
		c.keyValues = append(c.keyValues, string(text))
		c.codeByText[c.keyValues[code]] = code
	}
	return code
}

// encodeKey computes the value of key for each row of its column v. It stores the distinct values in c.keyValues and
// each row's index among them in c.rowCodes. It stops once there are more than maxValues.
func (c *rowClassifier) encodeKey(v *column.Vector, key *boundKey, maxValues int) {
	clear(c.codeByText)
	clear(c.codeByWord)
	c.keyValues = c.keyValues[:0]
	c.rowCodes = slices.Grow(c.rowCodes[:0], len(v.Def))[:len(v.Def)]
	var (
		texts    = v.Bytes
		words    = v.Words
		isText   = v.Type.Kind.IsText()
		nullCode = int32(-1)
		// The code and the word of the last value are kept, so that a repeated value needs no map lookup.
		code         = int32(-1)
		previousWord uint64
		text         []byte
	)
	for row := 0; row < len(v.Def) && len(c.keyValues) <= maxValues; row++ {
		switch {
		case v.Def[row] == 0 || isText && key.timeLayout != "": // A key is derived from text only if all of it is NULL.
			if nullCode < 0 {
				nullCode = c.internValue([]byte(nullSentinel))
			}
			c.rowCodes[row] = nullCode
			continue
		case isText:
			text, texts = column.CutValue(texts)
			if len(text) == 0 && key.emptyIsNull {
				code = c.internValue([]byte(nullSentinel))
			} else if code < 0 || string(text) != c.keyValues[code] {
				code = c.internValue(text)
			}
		default:
			word := words[0]
			words = words[1:]
			if v.Type.Kind == schema.Timestamp {
				word = uint64(key.truncateTimestamp(int64(word)))
			}
			if code < 0 || word != previousWord {
				var exists bool
				code, exists = c.codeByWord[word]
				if !exists {
					text = key.appendValue(text[:0], word)
					code = c.internValue(text)
					c.codeByWord[word] = code
				}
				previousWord = word
			}
		}
		c.rowCodes[row] = code
	}
}
