package convert

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// maxSampledFiles is the number of files whose samples give the initial column types.
const maxSampledFiles = 8

// plan is the output columns of one pass, and how their cells are parsed.
type plan struct {
	load.Plan
	mappedColumns  []mappedColumn // parallel to Columns
	warnings       []string
	firstFileName  string // the location for messages about the whole input
	averageRowSize int64  // in input bytes, or 0 if it is unknown
}

// visitLeaves calls visit for each scalar leaf of each column, with its parse spec, its statistics below root
// and its dotted name.
func (p *plan) visitLeaves(root *infer.Node, visit func(leaf *infer.ParseSpec, node *infer.Node, name string)) {
	for i, key := range p.Keys {
		p.Specs[i].WalkLeaves(root.ReserveField(key), p.Columns[i].Name, visit)
	}
}

// newStatisticsRoot returns type statistics that have no values yet. They have a node for each header column,
// with the types that typed files declare.
func (in *Input) newStatisticsRoot() *infer.Node {
	root := new(infer.Node)
	for _, key := range in.headers.keys {
		root.GetOrAddField(key)
	}
	for _, key := range in.headers.constantKeys {
		root.ReserveField(key)
	}
	var untypedFiles []*openedFile
	for _, file := range in.files {
		if file.GetLayout().Types == nil {
			untypedFiles = append(untypedFiles, file)
		}
		for i, declaredType := range file.GetLayout().Types {
			root.GetOrAddField(file.keys[i]).DeclareType(declaredType)
		}
	}
	if len(untypedFiles) == len(in.files) {
		return root
	}
	if in.hasKeyedFile || in.ignoresDeclaredTypes {
		root.MarkUntyped()
	}
	for _, file := range untypedFiles {
		for _, key := range file.keys {
			root.GetOrAddField(key).MarkUntyped()
		}
	}
	return root
}

// buildPlanFromSamples returns a preliminary plan, whose types are inferred from samples of a few files.
// It reads no sample if the declared and forced types determine the plan.
func (in *Input) buildPlanFromSamples(ctx context.Context) (*plan, error) {
	root := in.newStatisticsRoot()
	headerPlan, err := in.buildPlan(root, false)
	if err != nil {
		return nil, err
	}
	if !in.hasKeyedFile && !slices.ContainsFunc(headerPlan.Specs, needsSamples) {
		return headerPlan, nil
	}
	// Errors are left to the full pass, which finds the first invalid row and knows its line number.
	headerPlan.MaxRejects = math.MaxInt
	var statisticsOnly atomic.Bool
	statisticsOnly.Store(true)
	var loader load.Loader
	loader.BeginBatch(&headerPlan.Plan, &statisticsOnly, 0)
	var sampledBytes int64
	files := SampleEvenly(in.files, maxSampledFiles)
	maxSamplesPerFile := 1 + maxSampledFiles/len(files)
	for _, file := range files {
		samples, _ := file.ListSamples(ctx)
		loader.SetSource(file.name, file.keys, nil)
		for _, sample := range samples[:min(len(samples), maxSamplesPerFile)] {
			extent, err := file.Read(ctx, sample, &loader)
			if err != nil {
				break
			}
			sampledBytes += extent.End - extent.Start
		}
	}
	root.Merge(loader.Root, 0)
	samplePlan, err := in.buildPlan(root, false)
	if err != nil {
		return nil, err
	}
	samplePlan.averageRowSize = sampledBytes / int64(max(loader.Batch.RowCount, 1))
	return samplePlan, nil
}

// needsSamples reports whether the values of a column can change spec or one of its parts.
func needsSamples(spec infer.ParseSpec) bool {
	if len(spec.Children) > 0 {
		return slices.ContainsFunc(spec.Children, needsSamples)
	}
	return !spec.Forced || !spec.Declared && !spec.Type.Kind.IsText()
}

// buildPlan maps the input columns in root to output columns, and chooses their types from the statistics in root,
// the options and the target table. isFinal says that root covers every row.
func (in *Input) buildPlan(root *infer.Node, isFinal bool) (*plan, error) {
	p := &plan{
		Plan: load.Plan{
			Rules:         &in.rules,
			Final:         isFinal,
			AllowMismatch: in.isWidening,
			MaxRejects:    in.options.MaxRejects,
		},
		firstFileName: in.files[0].name,
	}
	var keys []string
	for _, node := range root.Fields {
		if in.headers.isOptional(node.Key) && node.CellCount == node.ClassCounts[infer.ClassNull] {
			p.OptionalKeys = append(p.OptionalKeys, node.Key)
		} else {
			keys = append(keys, node.Key)
		}
	}
	if len(keys) == 0 && isFinal && in.options.Schema == nil {
		return nil, fault.BadData("no valid row has a key, so the table has no columns").At(p.firstFileName, 0).
			WithHint("check the program that wrote it")
	}

	hasAllKeys := isFinal || len(p.OptionalKeys) == 0 && !in.hasKeyedFile
	mapper := in.newColumnMapper(keys, hasAllKeys)
	if err := mapper.applyOptions(&in.options); err != nil {
		return nil, err
	}
	if err := mapper.mapToTarget(in.isWidening); err != nil {
		return nil, err
	}
	in.dropRowNumberIndexes(mapper)
	p.mappedColumns = mapper.columns
	p.IgnoredKeys = mapper.ignoredKeys
	p.warnings = mapper.warnings

	decimalSeparator := in.rules.InferSeparator(root)
	leafCount := 0
	for _, c := range p.mappedColumns {
		spec := in.chooseParseSpec(&c, root.ReserveField(c.key), decimalSeparator)
		outputColumn := c.Column
		outputColumn.Type = spec.Type
		p.Keys = append(p.Keys, c.key)
		p.Columns = append(p.Columns, outputColumn)
		p.Specs = append(p.Specs, spec)
		leafCount += spec.Type.Leaves()
	}
	if leafCount > schema.MaxColumns {
		return nil, load.NewTooManyColumnsError(p.firstFileName, 0)
	}
	p.Leaves = column.ListLeaves(p.Columns)
	if in.options.Target != nil && hasAllKeys {
		if err := in.checkSchemaDrift(p); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// chooseParseSpec returns how the cells of c are parsed: as the table's type, as the forced type, or as the type
// that the statistics in node imply. decimalSeparator applies if the column's own values do not determine one.
func (in *Input) chooseParseSpec(c *mappedColumn, node *infer.Node, decimalSeparator string) infer.ParseSpec {
	switch {
	case c.hasPlaceholderType() && in.isWidening:
		// The values decide, as they do for a new column.
	case c.usesTableType():
		spec := in.rules.InheritType(node, c.Type, decimalSeparator, c.tableHints.Conventions)
		spec.Provisional = c.hasPlaceholderType()
		return spec
	case c.forcedType != nil:
		return in.rules.ForceType(node, *c.forcedType, decimalSeparator)
	}
	return in.rules.InferSpec(node, decimalSeparator)
}
