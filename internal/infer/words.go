package infer

import (
	"bytes"
	"slices"
	"strings"
)

// The limits of TypeStatistics.Words. A longer word is truncated.
const (
	maxWordCount = 64
	maxWordBytes = 64
)

// Word is the trimmed text of a cell of ClassNull, ClassCode or ClassText.
// A hint offers a flag only if the flag handles the column's words.
type Word struct {
	Text  string
	Class Class
}

// AddWord appends the trimmed text of the classified cell c to s.Words. It does nothing if c is a boolean, a number or
// a time, if the text is empty or already recorded, or if s.Words is full.
func (s *TypeStatistics) AddWord(c *Cell, text []byte) {
	isWord := c.Class == ClassNull || c.Class == ClassCode || c.Class == ClassText
	if !isWord || len(s.Words) == maxWordCount {
		return
	}
	text = bytes.TrimSpace(text)
	text = text[:min(len(text), maxWordBytes)]
	isKnown := slices.ContainsFunc(s.Words, func(word Word) bool { return word.Text == string(text) })
	if len(text) > 0 && !isKnown {
		s.Words = append(s.Words, Word{string(text), c.Class})
	}
}

// mergeWords appends those of words that s does not have yet, up to maxWordCount.
func (s *TypeStatistics) mergeWords(words []Word) {
	for _, word := range words {
		if len(s.Words) < maxWordCount && !slices.Contains(s.Words, word) {
			s.Words = append(s.Words, word)
		}
	}
}

// ListWords returns the texts of the recorded words of one class, in order of first appearance.
func (s *TypeStatistics) ListWords(class Class) []string {
	var texts []string
	for _, word := range s.Words {
		if word.Class == class {
			texts = append(texts, word.Text)
		}
	}
	return texts
}

// hasAllWords reports whether every cell was classified, and every word was recorded.
func (s *TypeStatistics) hasAllWords() bool {
	var classifiedCount int64
	for _, count := range s.ClassCounts {
		classifiedCount += count
	}
	return classifiedCount >= s.CellCount && len(s.Words) < maxWordCount
}

// MayContainWord reports whether text is a recorded word, or s.Words is incomplete and so cannot exclude it.
func (s *TypeStatistics) MayContainWord(text string) bool {
	return !s.hasAllWords() || slices.ContainsFunc(s.Words, func(word Word) bool { return word.Text == text })
}

// IsTypedExceptPlaceholders reports whether the column has only booleans, only numbers or only times, apart from
// placeholders (see [IsPlaceholder]). It is false if the text is in JSON strings, to which --null does not apply.
func (s *TypeStatistics) IsTypedExceptPlaceholders() bool {
	kinds := s.Traits & kindTraits &^ IsText
	hasOneKind := kinds == IsBool || kinds == IsNumber || kinds == IsTime
	hasOtherText := slices.ContainsFunc(s.ListWords(ClassText), func(text string) bool { return !IsPlaceholder(text) })
	return hasOneKind && !hasOtherText && !s.Traits.HasAny(InJSONString)
}

// defaultNullWords match in any letter case.
var defaultNullWords = []string{"NA", "N/A", "NULL", "None", `\N`, "#N/A"}

const maxDefaultNullWordLength = 4

// IsDefaultNullWord reports whether text means NULL when Rules.NullWords is nil.
func IsDefaultNullWord(text string) bool { return equalFoldAny([]byte(text), defaultNullWords...) }

// equalFoldAny reports whether text equals one of the ASCII words, in any letter case.
func equalFoldAny(text []byte, words ...string) bool {
	for _, word := range words {
		if len(word) == len(text) && strings.EqualFold(string(text), word) {
			return true
		}
	}
	return false
}
