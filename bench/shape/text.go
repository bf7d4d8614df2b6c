package shape

import (
	"math/rand/v2"
	"strings"
)

var (
	commonWords = strings.Fields(`the and to of a it is I in for this that was with not but on my you have as
		very so they are at be one great good would had just all when if or will after from than get like café`)
	syllableOnsets = strings.Fields("b c d f g h j k l m n p r s t v w br ch cl dr fl gr pl pr sh sp st th tr")
	syllableRimes  = strings.Fields(`a e i o u a e i o y ai ea ee ou oo
		an en in on ar er or al el is es at et ing ent ack ül`)
)

// generateWord returns a random word of two or three syllables.
func (g generator) generateWord() string {
	var word strings.Builder
	for range 2 + g.IntN(2) {
		word.WriteString(syllableOnsets[g.IntN(len(syllableOnsets))])
		word.WriteString(syllableRimes[g.IntN(len(syllableRimes))])
	}
	return word.String()
}

// generateNames returns n random capitalized words.
func (g generator) generateNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		word := g.generateWord()
		names[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return names
}

// newChoiceCell returns a cellFunc that appends one of choices. They have a Zipf distribution, like words, cities and
// surnames: the first choices are much more frequent than the others.
func (g generator) newChoiceCell(choices []string) cellFunc {
	// Precomputing the ranks is much faster than sampling the distribution for each cell.
	zipf := rand.NewZipf(g.Rand, 1.05, 1.5, uint64(len(choices)-1))
	ranks := make([]int32, 20*len(choices))
	for i := range ranks {
		ranks[i] = int32(zipf.Uint64())
	}
	return func(b []byte, _ int64) []byte { return append(b, choices[ranks[g.IntN(len(ranks))]]...) }
}

// newTextCell returns a cellFunc for a quoted field of minWords to maxWords words with punctuation and escaped
// quotes. It contains line breaks only if hasLineBreaks is set.
func (g generator) newTextCell(minWords, maxWords int, hasLineBreaks bool) cellFunc {
	vocabulary := append([]string(nil), commonWords...)
	for range 30_000 {
		vocabulary = append(vocabulary, g.generateWord())
	}
	appendWord := g.newChoiceCell(vocabulary)
	return func(b []byte, row int64) []byte {
		b = appendWord(append(b, '"'), row)
		for range minWords - 1 + g.IntN(maxWords-minWords+1) {
			switch n := g.IntN(400); {
			case n < 1:
				b = append(appendWord(append(b, ` ""`...), row), `""`...)
			case n < 4 && hasLineBreaks:
				b = appendWord(append(b, ".\n"...), row)
			case n < 30:
				b = appendWord(append(b, ". "...), row)
			case n < 55:
				b = appendWord(append(b, ", "...), row)
			default:
				b = appendWord(append(b, ' '), row)
			}
		}
		return append(b, `."`...)
	}
}
