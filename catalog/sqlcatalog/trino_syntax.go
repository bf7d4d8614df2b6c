package sqlcatalog

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/lazy"
)

var (
	// withPropertyPattern matches one property of a WITH clause. Its groups are the name, the optional prefix U&,
	// the content of a string literal, and a value that is not a string literal.
	withPropertyPattern  = lazy.Regexp(`(?m)^ +(\w+) = (?:(U&)?'((?:[^']|'')*)'|(.*?)),?$`)
	unicodeEscapePattern = lazy.Regexp(`\\(\\|\+[0-9A-F]{6}|[0-9A-F]{4})`)
)

// parseWithClause returns the properties of the last WITH clause of statement, a result of Trino's SHOW CREATE.
// It decodes string literals, and returns any other value verbatim.
func parseWithClause(statement string) map[string]string {
	clause := statement
	if _, after, found := strings.CutLast(statement, "\nWITH (\n"); found {
		clause = after
	}
	properties := map[string]string{}
	for _, match := range withPropertyPattern().FindAllStringSubmatch(clause, -1) {
		name := match[1]
		isUnicodeLiteral := match[2] != ""
		literal := strings.ReplaceAll(match[3], "''", "'")
		if isUnicodeLiteral {
			literal = unicodeEscapePattern().ReplaceAllStringFunc(literal, decodeUnicodeEscape)
		}
		properties[name] = cmp.Or(literal, match[4])
	}
	return properties
}

// decodeUnicodeEscape returns the character that escape denotes in a U& literal: \\, \XXXX or \+XXXXXX.
func decodeUnicodeEscape(escape string) string {
	if escape == `\\` {
		return `\`
	}
	codePoint, _ := strconv.ParseInt(escape[1:], 16, 32) // unicodeEscapePattern guarantees hexadecimal digits.
	return string(rune(codePoint))
}

// convertToHiveType converts a Trino type name to Hive syntax, such as array(varchar) to array<string>.
// It returns a type that Hive does not have unchanged, so that the type parser rejects it later.
func convertToHiveType(trinoType string) string {
	baseName, rest, _ := strings.Cut(strings.TrimSpace(trinoType), "(")
	switch {
	case trinoType == "varchar":
		return "string"
	case trinoType == "varbinary":
		return "binary"
	case baseName == "timestamp" && strings.HasSuffix(trinoType, ")"):
		return baseName
	case baseName == "array" || baseName == "map":
		arguments := splitTypeArguments(rest)
		for i, argument := range arguments {
			arguments[i] = convertToHiveType(argument)
		}
		return baseName + "<" + strings.Join(arguments, ",") + ">"
	case baseName == "row":
		fields := splitTypeArguments(rest)
		for i, field := range fields {
			fieldName, fieldType, _ := strings.Cut(field, " ")
			fields[i] = strings.Trim(fieldName, `"`) + ":" + convertToHiveType(fieldType)
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return trinoType
	}
}

// splitTypeArguments splits text, which follows the opening parenthesis of a type and includes the closing one,
// at the commas outside nested parentheses. It trims the spaces around each argument.
func splitTypeArguments(text string) []string {
	var arguments []string
	var depth, start int
	for i, c := range text {
		if depth == 0 && (c == ',' || c == ')') {
			arguments = append(arguments, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return arguments
}
