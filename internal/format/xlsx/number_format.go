package xlsx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/lazy"
)

// numberFormat is the meaning that a cell's number format gives to its stored number.
type numberFormat struct {
	kind formatKind
	mask string // For kindDigitMask, it is the displayed text, with digitPlaceholder for each digit.
}

type formatKind uint8

const (
	kindNumber    formatKind = iota
	kindDigitMask            // An identifier with a fixed number of digits, such as 00000 or 000-00-0000.

	kindDate
	kindTimestamp
	kindTimeOfDay
	kindDuration
	kindDateOrTime // A built-in format that is a date or a time of day, depending on a Chinese or Japanese locale.
)

// isTemporal reports whether the stored number counts days.
func (k formatKind) isTemporal() bool { return k >= kindDate }

const digitPlaceholder = "\x00"

// getBuiltInFormat returns the format that a workbook may refer to by id without defining it.
// The IDs from 27 on include those of East Asian and Thai locales.
func getBuiltInFormat(id int) numberFormat {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81:
		return numberFormat{kind: kindDate}
	case 22, 77:
		return numberFormat{kind: kindTimestamp}
	case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80:
		return numberFormat{kind: kindTimeOfDay}
	case 46, 79:
		return numberFormat{kind: kindDuration}
	case 34, 35, 52, 53, 55, 56:
		return numberFormat{kind: kindDateOrTime}
	}
	return numberFormat{kind: kindNumber}
}

// readNumberFormats reads the styles part partName, and returns the number format of each cell style, by style index.
func readNumberFormats(a *archive, partName string) ([]numberFormat, error) {
	const (
		maxPartSize   = 256 << 20
		maxStyleCount = 1 << 20 // Excel's own limit is 65,490.
	)
	customFormats := map[int]numberFormat{}
	var formatIDs []int
	err := a.walkPart(partName, maxPartSize, func(s *xmlScanner) {
		if !s.isElement("numFmts") && !s.isElement("cellXfs") {
			return
		}
		for depth := s.depth; s.nextChild(depth); {
			id, _ := strconv.Atoi(s.getAttribute("numFmtId")) // A missing ID means General, which is 0.
			if s.isElement("numFmt") {
				customFormats[id] = parseNumberFormat(s.getAttribute("formatCode"))
			} else if s.isElement("xf") {
				formatIDs = append(formatIDs, id)
			}
			if len(formatIDs)+len(customFormats) > maxStyleCount {
				s.setError(fmt.Errorf("it has more styles than the limit of %d", maxStyleCount))
			}
		}
	})
	if err != nil {
		return nil, err
	}

	formats := make([]numberFormat, len(formatIDs))
	for i, id := range formatIDs {
		if custom, ok := customFormats[id]; ok {
			formats[i] = custom
		} else {
			formats[i] = getBuiltInFormat(id)
		}
	}
	return formats, nil
}

var (
	formatTokenPattern = lazy.Regexp(`(?is)"[^"]*"|\[[^\]]*\]|[\\_*].|am/pm|a/p|s[.,]0+|.`)
	elapsedTimePattern = lazy.Regexp(`(?i)^\[(h+|m+|s+)\]$`)
)

// parseNumberFormat classifies an Excel format code, such as "yyyy-mm-dd" or "00000".
// It reads only the first section of code, which applies to positive numbers.
func parseNumberFormat(code string) numberFormat {
	const maxCodeSize = 1024 // Excel's own limit is 255 characters.

	// symbols has one lower-case character for each token that is not literal text, a bracket or padding.
	var symbols, mask string
	var isDuration, hasCondition bool
	for _, token := range formatTokenPattern().FindAllString(code[:min(len(code), maxCodeSize)], -1) {
		if token == ";" {
			break
		}
		switch lowerToken := strings.ToLower(token); {
		case token[0] == '"' || token[0] == '\\':
			mask += strings.TrimSuffix(token[1:], token[:1])
		case token[0] == '[':
			isDuration = isDuration || elapsedTimePattern().MatchString(token)
			hasCondition = hasCondition || strings.ContainsAny(token, "<=>")
		case token[0] == '_' || token[0] == '*': // Padding is not part of the value.
		case lowerToken == "am/pm" || lowerToken == "a/p":
			symbols += "h"
		case token == "0":
			symbols += token
			mask += digitPlaceholder
		default:
			symbols += lowerToken[:1]
			mask += token
		}
	}

	// "m" means minutes if the code has hours or seconds, and months otherwise.
	hasTime := strings.ContainsAny(symbols, "hs")
	hasMonth := strings.Contains(symbols, "mmm") || !hasTime && strings.Contains(symbols, "m")
	hasDate := hasMonth || strings.ContainsAny(symbols, "yd")
	isDigitMask := strings.Contains(symbols, "00") && strings.Trim(symbols, "0-+/:() ") == "" && !hasCondition
	switch {
	case isDuration:
		return numberFormat{kind: kindDuration}
	case isDigitMask:
		return numberFormat{kind: kindDigitMask, mask: mask}
	case strings.ContainsAny(symbols, "0#?@") || strings.Contains(symbols, "general"):
		return numberFormat{kind: kindNumber}
	case hasDate && hasTime:
		return numberFormat{kind: kindTimestamp}
	case hasDate:
		return numberFormat{kind: kindDate}
	case hasTime:
		return numberFormat{kind: kindTimeOfDay}
	}
	return numberFormat{kind: kindNumber}
}
