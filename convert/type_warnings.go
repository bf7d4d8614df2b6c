package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
)

// typeWarning describes a leaf column that was inferred as string although it has numeric or temporal values.
type typeWarning struct {
	infer.Explanation
	leafName       string // dotted
	node           *infer.Node
	formatTypeFlag infer.TypeFlagFormatter
}

// hasOutlierInSameRow reports whether both warnings are caused by outlier values in one row.
func (w typeWarning) hasOutlierInSameRow(other typeWarning) bool {
	return w.IsOutlier && other.IsOutlier && w.Example.Source == other.Example.Source && w.Example.Line == other.Example.Line
}

// addTypeWarnings adds a warning to result for each leaf that the user probably expected not to be a string, and for
// each file that ends in a total row. Leaves whose outliers are in one row that seems not to be data share a warning.
// It returns an error if a value of a forced type is ambiguous.
func (in *Input) addTypeWarnings(finalPlan *plan, root *infer.Node, result *Result) error {
	remaining, err := in.listTypeWarnings(finalPlan, root)
	if err != nil {
		return err
	}
	result.HasTypeWarnings = len(remaining) > 0
	var messages []string
	for len(remaining) > 0 {
		first := remaining[0]
		remaining = remaining[1:]
		rowWarnings := []typeWarning{first}
		for _, other := range remaining {
			if first.hasOutlierInSameRow(other) {
				rowWarnings = append(rowWarnings, other)
			}
		}
		subject := fmt.Sprintf("column %q stays a string", first.leafName)
		hint := in.buildNonDataRowHint(rowWarnings)
		if hint == "" {
			hint = in.buildValueHint(finalPlan, root, first)
		} else if len(rowWarnings) > 1 {
			remaining = slices.DeleteFunc(remaining, first.hasOutlierInSameRow)
			subject = fmt.Sprintf("column %q and %d more stay strings", first.leafName, len(rowWarnings)-1)
		}
		location := fault.FormatLocation(first.Example.Source, first.Example.Line)
		messages = append(messages, fmt.Sprintf("%s%s: %s; %s", location, subject, first.Text, hint))
	}
	mentionsTotalRow := func(message string) bool { return strings.Contains(message, totalRowHintText) }
	if !slices.ContainsFunc(messages, mentionsTotalRow) {
		in.addTotalRowWarnings(result)
	}
	result.Warnings = append(result.Warnings, messages...)
	return nil
}

// listTypeWarnings returns a warning for each leaf whose explanation has a hint.
// It returns a bad-data error instead for the first leaf of a forced type that has an ambiguous value.
func (in *Input) listTypeWarnings(finalPlan *plan, root *infer.Node) (warnings []typeWarning, err error) {
	for i, column := range finalPlan.Columns {
		checkLeaf := func(leaf *infer.ParseSpec, node *infer.Node, name string) {
			formatTypeFlag := newTypeFlagFormatter(column, name)
			explanation := in.rules.ExplainType(node, leaf, formatTypeFlag)
			if in.isRewrite() && explanation.Hint != "" {
				explanation.Hint = rewriteHint
			}
			switch {
			case err != nil:
			case leaf.Forced && leaf.Cause != infer.CauseNone:
				err = fault.BadData("column %q: %s", name, explanation.Text).
					At(explanation.Example.Source, explanation.Example.Line).WithHint("%s", explanation.Hint)
			case explanation.Hint != "":
				warnings = append(warnings, typeWarning{explanation, name, node, formatTypeFlag})
			}
		}
		finalPlan.Specs[i].WalkLeaves(root.ReserveField(finalPlan.Keys[i]), column.Name, checkLeaf)
	}
	return warnings, err
}

// addTotalRowWarnings adds a warning to result for each file that ends in a total row, unless SkipFooter is set.
// It covers a total whose label is in a text column, and so causes no type warning.
func (in *Input) addTotalRowWarnings(result *Result) {
	if in.options.SkipFooter != nil {
		return
	}
	var warnings []string
	for _, file := range in.files {
		if label, lineCount := findTotalRow(file); label != "" {
			warning := fmt.Sprintf("%sthe last row says %s and is read as data; --skip-footer 0 accepts it, and %s",
				fault.FormatLocation(file.name, 0), fault.Quote(label), in.buildTotalRowHint(lineCount))
			warnings = append(warnings, warning)
		}
	}
	result.Warnings = append(result.Warnings, truncateWarnings(warnings, "files that end in a total")...)
}
