package schema

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxNameBytes is Glue's limit of 255 bytes for a column name, less the space for a numeric suffix.
const maxNameBytes = 248

// strokeRemover replaces the accented Latin letters that Unicode normalization does not decompose.
var strokeRemover = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ŧ", "t", "ı", "i")

// CleanName converts a header to a column name. It converts it to lower case, removes Latin accents, and replaces each
// inner run of characters other than letters, digits and "_" with one "_". The result may be empty.
func CleanName(header string) string {
	var name []rune
	needsSeparator := false
	for _, r := range strokeRemover.Replace(norm.NFD.String(strings.ToLower(header))) {
		switch {
		case unicode.IsMark(r):
			// In scripts other than Latin, combining marks distinguish letters.
			if !needsSeparator && len(name) > 0 && isNonLatin(name[len(name)-1]) {
				name = append(name, r)
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_':
			if needsSeparator && len(name) > 0 {
				name = append(name, '_')
			}
			name = append(name, r)
			needsSeparator = false
		default:
			needsSeparator = true
		}
	}
	return TruncateUTF8(norm.NFC.String(string(name)), maxNameBytes)
}

// isNonLatin reports whether r is neither ASCII nor a letter of the Latin script.
func isNonLatin(r rune) bool { return r >= utf8.RuneSelf && !unicode.Is(unicode.Latin, r) }

// CleanNames returns a distinct [CleanName] for each of headers. An empty name becomes col_N, where N is its position
// from 1, and a duplicate gets the first unused suffix of _2, _3 and so on. A generated name never displaces the name
// of another header, and no result is in usedNames.
func CleanNames(headers []string, usedNames ...string) []string {
	isUsed := make(map[string]bool, len(headers))
	for _, name := range usedNames {
		isUsed[name] = true
	}
	names := make([]string, len(headers))
	var pendingIndexes []int // The headers that need a generated name.
	for i, header := range headers {
		names[i] = CleanName(header)
		if names[i] == "" || isUsed[names[i]] {
			pendingIndexes = append(pendingIndexes, i)
		}
		isUsed[names[i]] = true
	}

	const firstSuffix = 2
	triedSuffixCounts := map[string]int{}
	for _, i := range pendingIndexes {
		if names[i] == "" {
			names[i] = "col_" + strconv.Itoa(i+1)
		}
		base := names[i]
		for isUsed[names[i]] {
			names[i] = base + "_" + strconv.Itoa(firstSuffix+triedSuffixCounts[base])
			triedSuffixCounts[base]++
		}
		isUsed[names[i]] = true
	}
	return names
}

// GetHeaderComment returns the comment that preserves the header of a column with the given name: the trimmed header if
// it differs from name by more than letter case, and otherwise "".
func GetHeaderComment(header, name string) string {
	header = strings.TrimSpace(header)
	if strings.EqualFold(header, name) {
		return ""
	}
	return header
}

// TruncateUTF8 returns the longest prefix of text that has up to maxBytes bytes and ends at a character boundary.
func TruncateUTF8(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	end := maxBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
