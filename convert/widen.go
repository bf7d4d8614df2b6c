package convert

import (
	"cmp"
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// Widening is a change of a column's type, with the value that caused it.
type Widening struct {
	// Column is the name of the column, or the dotted path of a field in it.
	Column string      `json:"column"`
	From   schema.Type `json:"from"`
	To     schema.Type `json:"to"`
	// Source, Line and Value are empty if an option chose the type, or a typed source declares it.
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line,omitempty"`
	Value  string `json:"value,omitempty"`
}

// WidenColumns reads every row, and returns the columns of ReadOptions.Target, which must be set, with the narrowest types
// that hold both these rows and those of tableFiles. It also returns each change of type. From tableFiles it reads
// only the numeric columns whose type must change.
func (in *Input) WidenColumns(ctx context.Context, tableFiles []Source) ([]schema.Column, []Widening, error) {
	in.isWidening = true
	defer func() { in.isWidening = false }()
	inferred, err := in.inferSchema(ctx, nil)
	if err = in.preferChangedError(err); err != nil {
		return nil, nil, err
	}
	finalPlan := inferred.finalPlan
	inputRoot := inferred.pass.Root
	tableRoot, err := in.collectStatistics(ctx, tableFiles, in.listMismatchedNumericColumns(finalPlan, inputRoot))
	if err != nil {
		return nil, nil, err
	}
	columns := slices.Clone(in.options.Target.Columns)
	var widenings []Widening
	for i, c := range columns {
		spec := &finalPlan.Specs[i]
		node := inputRoot.ReserveField(finalPlan.Keys[i])
		if spec.Inherited {
			columns[i].Type = in.widenType(c.Type, spec, tableRoot.ReserveField(c.Name), node, in.rules.InferSeparator(inputRoot))
		} else if node.CellCount > 0 || spec.Forced {
			columns[i].Type = spec.Type
		}
		widenings = append(widenings, listWidenings(c.Name, c.Type, columns[i].Type, spec, node)...)
	}
	return columns, widenings, nil
}

// listMismatchedNumericColumns returns the name of a target column once for each of its numeric leaves that some input
// value does not fit. It omits partition keys, which the table's files do not hold.
func (in *Input) listMismatchedNumericColumns(p *plan, root *infer.Node) []string {
	var names []string
	for i, c := range in.options.Target.Columns {
		isPartitionKey := slices.Contains(in.options.Target.PartitionKeys, c.Name)
		p.Specs[i].WalkLeaves(root.ReserveField(p.Keys[i]), "", func(leaf *infer.ParseSpec, node *infer.Node, _ string) {
			if node.Traits.HasAny(infer.TypeMismatch) && leaf.Type.Kind.IsNumber() && !isPartitionKey {
				names = append(names, c.Name)
			}
		})
	}
	return names
}

// collectStatistics returns the type statistics of the named columns of tableFiles, whose declared types it ignores.
// It reads nothing if either list is empty.
func (in *Input) collectStatistics(ctx context.Context, tableFiles []Source, columnNames []string) (*infer.Node, error) {
	if len(tableFiles) == 0 || len(columnNames) == 0 {
		return new(infer.Node), nil
	}
	tableInput, err := Open(ctx, tableFiles, ReadOptions{Select: columnNames}, in.resources)
	if err != nil {
		return nil, err
	}
	defer tableInput.Close()
	tableInput.ignoresDeclaredTypes = true
	inferred, err := tableInput.inferSchema(ctx, nil)
	if err != nil {
		return nil, err
	}
	return inferred.pass.Root, nil
}

// widenType returns a copy of t in which each leaf that an input value does not fit has the narrowest type that holds
// the values of both tableNode and inputNode. spec is how the input was parsed as t.
func (in *Input) widenType(
	t schema.Type, spec *infer.ParseSpec, tableNode, inputNode *infer.Node, decimalSeparator string,
) schema.Type {
	if !t.Kind.IsNested() && inputNode.Traits.HasAny(infer.TypeMismatch) {
		return in.rules.WidenType(spec, tableNode, inputNode, decimalSeparator)
	}
	t.Fields = slices.Clone(t.Fields)
	tableSpec := &infer.ParseSpec{Type: t} // in the table's files, the key of a field is its name
	for _, field := range t.Fields {
		tableSpec.Keys = append(tableSpec.Keys, field.Name)
	}
	for i, field := range t.Fields {
		tablePart := tableNode.GetChild(tableSpec, i)
		inputPart := inputNode.GetChild(spec, i)
		t.Fields[i].Type = in.widenType(field.Type, &spec.Children[i], tablePart, inputPart, decimalSeparator)
	}
	return t
}

// listWidenings returns the differences between the types from and to of the column or field at the dotted path:
// one for each changed leaf if spec is inherited from the table, and otherwise one for the whole type.
func listWidenings(path string, from, to schema.Type, spec *infer.ParseSpec, node *infer.Node) []Widening {
	if from.Equal(to) {
		return nil
	}
	if !spec.Inherited || !from.Kind.IsNested() {
		widening := Widening{Column: path, From: from, To: to}
		if spec.Inherited || !spec.Forced {
			cause := findWideningCause(from, to, node)
			widening.Source = cause.Source
			widening.Line = cause.Line
			widening.Value = cause.Value
		}
		return []Widening{widening}
	}
	var widenings []Widening
	for i, field := range from.Fields {
		fieldPath := path
		if from.Kind == schema.Struct {
			fieldPath += "." + field.Name
		}
		fieldWidenings := listWidenings(fieldPath, field.Type, to.Fields[i].Type, &spec.Children[i], node.GetChild(spec, i))
		widenings = append(widenings, fieldWidenings...)
	}
	return widenings
}

// findWideningCause returns the first value in node that requires the type to. That may come after the first value
// that does not fit the type from, as a word may come after a fraction in a column of integers.
func findWideningCause(from, to schema.Type, node *infer.Node) infer.Example {
	var decisiveTraits infer.Traits
	switch {
	case to.Kind == schema.String && from.Kind.IsNumber():
		decisiveTraits = infer.IsText | infer.IsCode | infer.IsBool | infer.IsTime
	case to.Kind == schema.String && from.Kind.IsTime():
		decisiveTraits = infer.IsText | infer.IsCode | infer.IsBool | infer.IsNumber
	case to.Kind == schema.Decimal && from.Kind != schema.Decimal:
		decisiveTraits = infer.ExceedsDouble
	}
	allTraits := ^infer.Traits(0)
	return cmp.Or(node.FindExample(decisiveTraits), node.FindExample(infer.TypeMismatch), node.FindExample(allTraits))
}
