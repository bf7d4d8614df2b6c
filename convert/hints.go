package convert

import (
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/schema"
)

// newTypeFlagFormatter returns a function that formats the --type flag for the leaf of column with the dotted name
// leafName. --type takes only top-level columns, so the flag for a nested leaf has the path to it as a nested type.
func newTypeFlagFormatter(column schema.Column, leafName string) infer.TypeFlagFormatter {
	path := strings.Split(strings.TrimPrefix(leafName, column.Name), ".")[1:]
	return func(leafType schema.Type) string {
		return fault.FormatFlag("--type", column.Name+"="+replaceLeafType(column.Type, path, leafType).String())
	}
}

// replaceLeafType returns a copy of t with leafType at path, a list of field names. A struct keeps only the field
// on the path, because a forced struct gains the fields that its type omits.
func replaceLeafType(t schema.Type, path []string, leafType schema.Type) schema.Type {
	if len(path) == 0 {
		return leafType
	}
	var fields []schema.Field
	for _, field := range t.Fields {
		if field.Name == path[0] {
			field.Type = replaceLeafType(field.Type, path[1:], leafType)
		} else if t.Kind == schema.Struct {
			continue
		}
		fields = append(fields, field)
	}
	t.Fields = fields
	return t
}

// buildValueHint returns the hint for a warning whose value is in a data row. It suggests --null if the column's
// only text values are placeholders, and is otherwise the hint of the warning's explanation.
func (in *Input) buildValueHint(finalPlan *plan, root *infer.Node, warning typeWarning) string {
	if !warning.IsOutlier || !warning.node.IsTypedExceptPlaceholders() {
		return warning.Hint
	}
	hint := in.buildNullHint(finalPlan, root, warning.node.ListWords(infer.ClassText))
	if hint == "" {
		return warning.Hint
	}
	return hint + ", or accept text with " + warning.formatTypeFlag(schema.Type{Kind: schema.String})
}

// totalRowDetector is a reader that detects a last row of totals.
type totalRowDetector interface {
	// Total returns the label of that row, or "", and the value of --skip-footer that drops the row.
	Total() (label string, lineCount int)
}

// findTotalRow returns the label of the total row at the end of file, and the value of --skip-footer that drops it.
// The label is "" if there is no such row, or if the file's reader does not detect one.
func findTotalRow(file *openedFile) (label string, lineCount int) {
	if detector, ok := file.Reader.(totalRowDetector); ok {
		return detector.Total()
	}
	return "", 0
}

// totalRowHintText is part of every result of buildTotalRowHint.
const totalRowHintText = " drops the total"

// buildTotalRowHint returns the --skip-footer hint for a file that ends in a total of lineCount lines.
// It adds a caveat if another file has no such total.
func (in *Input) buildTotalRowHint(lineCount int) string {
	flag := fault.FormatFlag("--skip-footer", strconv.Itoa(lineCount))
	if current := in.options.SkipFooter; current != nil {
		flag = fault.FormatReplacement("--skip-footer", strconv.Itoa(*current+lineCount), strconv.Itoa(*current))
	}
	for _, file := range in.files {
		if _, otherCount := findTotalRow(file); otherCount != lineCount {
			return flag + totalRowHintText + " if you read this file alone; other inputs would lose rows"
		}
	}
	return flag + totalRowHintText
}

var (
	underlinePattern  = lazy.Regexp(`^ *[-=_]+ *$`)
	columnNamePattern = lazy.Regexp(`^\PN*\pL`)
)

// buildNonDataRowHint returns a hint if the row of some outlier values seems to be a total, a repeated or second
// header, or an underline. Otherwise it returns "". rowWarnings are the warnings for that row, and the message names
// the first of them.
func (in *Input) buildNonDataRowHint(rowWarnings []typeWarning) string {
	first := rowWarnings[0]
	fileIndex := slices.IndexFunc(in.files, func(file *openedFile) bool { return file.name == first.Example.Source })
	if !first.IsOutlier || fileIndex < 0 {
		return ""
	}
	file := in.files[fileIndex]
	label, lineCount := findTotalRow(file)
	isTotalLabel := label != "" && label == strings.TrimSpace(first.Example.Value)
	acceptsTotal := in.options.SkipFooter != nil && *in.options.SkipFooter == 0
	if isTotalLabel && !acceptsTotal && first.node.ClassCounts[infer.ClassText] <= int64(len(in.files)) {
		return in.buildTotalRowHint(lineCount)
	}
	layout := file.GetLayout()
	if layout.HeaderLine == 0 {
		return ""
	}
	areAllUnderlines := true
	hasLongValue := false
	areAllNames := len(rowWarnings) > 1
	for _, warning := range rowWarnings {
		value := warning.Example.Value
		areAllUnderlines = areAllUnderlines && underlinePattern().MatchString(value)
		hasLongValue = hasLongValue || len(value) > len("--") // shorter dashes are placeholders for missing values
		areAllNames = areAllNames && columnNamePattern().MatchString(value) && !infer.IsPlaceholder(value)
	}
	switch {
	case slices.Contains(layout.Header, first.Example.Value):
		return "the row repeats the header: " + in.buildRowRemovalHint(first)
	case first.Example.Line != layout.HeaderLine+1:
		return ""
	case areAllUnderlines && hasLongValue:
		return "if the row only underlines the header, " + in.buildRowRemovalHint(first)
	case areAllNames:
		return "if the row is a second header, " + in.buildRowRemovalHint(first) +
			in.buildSecondHeaderHint(layout.HeaderLine)
	}
	return ""
}

// buildRowRemovalHint returns the hint to remove the row of the warning's outlier value. It includes the flags that
// reject the row, unless they would reject other rows too.
func (in *Input) buildRowRemovalHint(warning typeWarning) string {
	columnType, ok := in.rules.FindTypeWithoutWord(warning.node)
	if !ok {
		return "remove it"
	}
	flags := warning.formatTypeFlag(columnType)
	if in.options.MaxRejects == 0 {
		flags += " --rejects FILE"
	}
	return "remove it, or reject it with " + flags
}

// buildSecondHeaderHint returns a hint suffix that suggests --skip-rows to skip the header on headerLine.
// It returns "" if there are several files, since the flag would drop the only header of another.
func (in *Input) buildSecondHeaderHint(headerLine int64) string {
	if len(in.files) > 1 {
		return ""
	}
	var currentValue string
	if in.options.SkipRows > 0 {
		currentValue = strconv.Itoa(in.options.SkipRows)
	}
	flag := fault.FormatReplacement("--skip-rows", strconv.FormatInt(headerLine, 10), currentValue)
	return ", or take the names from it with " + flag
}
