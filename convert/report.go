package convert

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// minVarcharLength is the length that ReadOptions.Varchar declares unless a value is longer.
const minVarcharLength = 512

// buildResult returns the columns and the warnings for finalPlan and the statistics of p. It returns the errors
// that only all rows together reveal: a header that looks like data, and an ambiguous value of a forced type.
func (in *Input) buildResult(finalPlan *plan, p *pass) (*Result, error) {
	if err := in.validateHeaders(finalPlan, p.rowCount); err != nil {
		return nil, err
	}
	result := &Result{Warnings: truncateWarnings(in.warnings, "notes about other files")}
	result.Warnings = append(result.Warnings, truncateWarnings(finalPlan.warnings, "notes about other columns")...)
	if p.EmptyRowCount > 0 {
		result.addWarning("%sskipped a row whose cells are all empty (%d in all)",
			fault.FormatLocation(p.FirstEmptyRow.Source, p.FirstEmptyRow.Line), p.EmptyRowCount)
	}
	if err := in.addTypeWarnings(finalPlan, p.Root, result); err != nil {
		return nil, err
	}
	finalPlan.visitLeaves(p.Root, func(leaf *infer.ParseSpec, node *infer.Node, name string) {
		if leaf.Type.Kind == schema.Timestamp && node.Traits.HasAny(infer.SubMillisecond) {
			result.SubmillisecondColumns = append(result.SubmillisecondColumns, name)
		}
	})
	var missingColumnWarnings []string
	for i, key := range finalPlan.Keys {
		c := in.describeColumn(finalPlan, i, p, result)
		result.Columns = append(result.Columns, c)
		if file := in.findFileWithoutKey(key); file != nil {
			warning := fmt.Sprintf("%shas no column %q, so it is NULL in those rows", fault.FormatLocation(file.name, 0), c.Name)
			missingColumnWarnings = append(missingColumnWarnings, warning)
		}
	}
	result.Warnings = append(result.Warnings, truncateWarnings(missingColumnWarnings, "columns that some file lacks")...)
	return result, nil
}

// findFileWithoutKey returns the first file whose header lacks the column with the given key.
// It returns nil if there is none, or if no header has the key.
func (in *Input) findFileWithoutKey(key string) *openedFile {
	column := in.headers.columnsByKey[key]
	if column == nil || column.fileCount >= len(in.files) {
		return nil
	}
	for _, file := range in.files {
		if len(file.keys) > 0 && !slices.Contains(file.keys, key) {
			return file
		}
	}
	return nil
}

func (r *Result) addWarning(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// describeColumn returns column i of finalPlan with its NULL count, the reason for its type and its parse hints,
// according to the statistics of p. It applies ReadOptions.Varchar, and adds warnings about the column to result.
func (in *Input) describeColumn(finalPlan *plan, i int, p *pass, result *Result) Column {
	mapped := &finalPlan.mappedColumns[i]
	spec := &finalPlan.Specs[i]
	node := p.Root.ReserveField(finalPlan.Keys[i])
	c := Column{
		Column:       finalPlan.Columns[i],
		Nulls:        p.rowCount - node.CellCount,
		LongestBytes: node.MaxByteLength,
		Forced:       mapped.hasExplicitType,
	}
	explanation := in.rules.ExplainType(node, spec, newTypeFlagFormatter(c.Column, c.Name))
	c.Reason = explanation.Text
	if explanation.Example.Line > 0 {
		c.Reason = in.formatLocation(explanation.Example) + explanation.Text
	}
	if !c.Type.Kind.IsText() && c.Type.Kind != schema.Binary {
		c.Nulls += node.ClassCounts[infer.ClassNull]
	}
	if inferred := in.rules.InferSpec(node, ""); spec.Provisional && inferred.Type.Kind != schema.String && node.CellCount > 0 {
		result.addWarning("column %q is a string because it had no values, and these would be %s; "+
			"to retype it, remove this source and push it with --widen --type %[1]s=%[2]s", mapped.Name, inferred.Type)
	}
	c.ParseHints = in.buildParseHints(mapped, spec, node)

	isInferredString := c.Type.Kind == schema.String && !mapped.hasExplicitType && mapped.tableHints == nil
	if !in.options.Varchar || !isInferredString {
		return c
	}
	if node.MaxRuneCount <= schema.MaxVarchar {
		c.Type = schema.VarcharOf(max(node.MaxRuneCount, minVarcharLength))
	} else {
		result.addWarning("column %q stays a string: it has a value of %d characters, and a varchar holds %d",
			c.Name, node.MaxRuneCount, schema.MaxVarchar)
	}
	return c
}

// setRowsAndRejects sets r.Rows and r.Rejects from p. It returns a bad-data error if p rejected every row.
func (r *Result) setRowsAndRejects(p *pass) error {
	r.Rows = p.rowCount
	for _, reject := range p.Rejects {
		r.Rejects = append(r.Rejects, Reject{
			Source: reject.Err.File,
			Line:   reject.Err.Line,
			Cause:  reject.Err.Err.Error(),
			Row:    reject.Raw,
		})
	}
	sortRejectsByLine(r.Rejects)
	if p.rowCount == 0 && len(p.Rejects) > 0 {
		first := p.Rejects[0].Err
		return fault.BadData("%w; no row is valid", first.Err).At(first.File, first.Line).WithHint("%s", first.Hint)
	}
	return nil
}

// sortRejectsByLine sorts each run of rejects from one source by line. They may be out of order because,
// within a block, rows with the wrong cell count are found before values of the wrong type.
func sortRejectsByLine(rejects []Reject) {
	for len(rejects) > 0 {
		runLength := slices.IndexFunc(rejects, func(r Reject) bool { return r.Source != rejects[0].Source })
		if runLength < 0 {
			runLength = len(rejects)
		}
		slices.SortStableFunc(rejects[:runLength], func(a, b Reject) int { return cmp.Compare(a.Line, b.Line) })
		rejects = rejects[runLength:]
	}
}

// formatLocation returns the location of example as a message prefix. It names the file only if there are several.
func (in *Input) formatLocation(example infer.Example) string {
	if len(in.files) == 1 {
		return fault.FormatLocation("", example.Line)
	}
	return fault.FormatLocation(example.Source, example.Line)
}

// truncateWarnings returns a copy of the first ten warnings. If there are more, it appends "and N more " and subject.
func truncateWarnings(warnings []string, subject string) []string {
	const maxCount = 10
	if len(warnings) <= maxCount {
		return slices.Clone(warnings)
	}
	return append(slices.Clone(warnings[:maxCount]), fmt.Sprintf("and %d more %s", len(warnings)-maxCount, subject))
}

// validateHeaders returns a bad-data error if the Header option is HeaderAuto and the header of a file looks like
// data: each of its cells above a non-text column is a valid value of that column. rowCount is that of the whole input.
func (in *Input) validateHeaders(finalPlan *plan, rowCount int64) error {
	if in.options.Header != HeaderAuto {
		return nil
	}
	specsByKey := make(map[string]*infer.ParseSpec, len(finalPlan.Keys))
	for i, key := range finalPlan.Keys {
		specsByKey[key] = &finalPlan.Specs[i]
	}
	for _, file := range in.files {
		layout := file.GetLayout()
		if layout.HeaderLine == 0 {
			continue
		}
		var valueCells []string
		for i, text := range layout.Header {
			isValue, isConclusive := in.rules.MatchHeaderCell([]byte(text), specsByKey[file.keys[i]], rowCount == 0)
			if !isConclusive {
				continue
			}
			if !isValue {
				valueCells = nil
				break
			}
			valueCells = append(valueCells, text)
		}
		if len(valueCells) > 0 {
			return fault.BadData("the first row looks like data, not like names: %s is a value like those below it",
				fault.Quote(valueCells[0])).At(file.name, layout.HeaderLine).
				WithHint("give --no-header if the file has no header, or --header if these are the names")
		}
	}
	return nil
}
