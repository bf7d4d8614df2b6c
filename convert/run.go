package convert

import (
	"context"
	"slices"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/writer"
	"github.com/s3hive/s3hive/schema"
)

// InferTypes reads every row, and returns the column types. It writes nothing.
func (in *Input) InferTypes(ctx context.Context) (*Result, error) {
	result, err := in.convertRows(ctx, nil)
	return result, in.preferChangedError(err)
}

// Write converts every row, and passes the output files to sink. After an error, the files that sink has received
// are invalid.
func (in *Input) Write(ctx context.Context, options WriteOptions, sink Sink) (*Result, error) {
	options, err := options.Resolve()
	if err != nil {
		return nil, err
	}
	out := &output{Output: writer.New(options.toWriterOptions(), sink, in.resources.TempDir), options: options}
	defer out.Abort()
	result, err := in.convertRows(ctx, out)
	if err = in.preferChangedError(err); err != nil {
		return nil, err
	}
	if err := out.Finish(ctx); err != nil {
		return nil, err
	}
	return result, nil
}

// ComputeChecksums reads every row as Write would with the same options, and returns a Result that has the checksums
// of the columns. It writes nothing.
func (in *Input) ComputeChecksums(ctx context.Context, options WriteOptions) (*Result, error) {
	options.Tally = true
	options, err := options.Resolve()
	if err != nil {
		return nil, err
	}
	out := &output{Output: writer.NewChecksumOnly(options.toWriterOptions(), in.resources.TempDir), options: options}
	defer out.Abort()
	result, err := in.convertRows(ctx, out)
	return result, in.preferChangedError(err)
}

// convertRows runs a pass with types inferred from samples, and a second pass with the final types if the output
// or the rejected rows of the first are invalid. out is nil if nothing is to be written.
func (in *Input) convertRows(ctx context.Context, out *output) (*Result, error) {
	inferred, err := in.inferSchema(ctx, out)
	if err != nil {
		in.refineMismatchHint(ctx, err)
		return nil, err
	}
	finalPlan := inferred.finalPlan
	lastPass := inferred.pass
	result, err := in.buildResult(finalPlan, lastPass)
	if err != nil {
		return nil, err
	}
	isOutputInvalid := out != nil &&
		(lastPass.statisticsOnly.Load() || !arePlansEquivalent(inferred.passPlan, finalPlan, lastPass.Root))
	if isOutputInvalid || hasInvalidLocalTimes(finalPlan, lastPass.Root) {
		secondPass, err := in.runPass(ctx, finalPlan, out)
		if err != nil {
			return nil, err
		}
		// Every value of the first pass fits the final plan, so a mismatch means that a source was modified.
		hasMismatch := out != nil && secondPass.statisticsOnly.Load()
		if hasMismatch || secondPass.countInputRows() != lastPass.countInputRows() {
			return nil, NewSourceChangedError("")
		}
		lastPass = secondPass
	}
	if lastPass.checksums != nil {
		result.Tallies = writer.GroupChecksumsByColumn(finalPlan.Columns, lastPass.checksums)
	}
	return result, result.setRowsAndRejects(lastPass)
}

// countInputRows returns the number of loaded and rejected rows.
func (p *pass) countInputRows() int64 { return p.rowCount + int64(len(p.Rejects)) }

// inferredSchema is the result of a pass with preliminary types.
type inferredSchema struct {
	passPlan  *plan // the preliminary plan that the pass used
	pass      *pass
	finalPlan *plan // built from the statistics of all rows
}

// inferSchema determines the final column types, in a pass over all rows with types inferred from samples.
// That pass writes to out, which may be nil.
func (in *Input) inferSchema(ctx context.Context, out *output) (inferredSchema, error) {
	samplePlan, err := in.buildPlanFromSamples(ctx)
	if err != nil {
		return inferredSchema{}, err
	}
	inferred, err := in.inferSchemaWithPlan(ctx, samplePlan, out)
	if err != nil || coversForcedLeaves(samplePlan, inferred.finalPlan, inferred.pass.Root) {
		return inferred, err
	}
	// The samples lacked a key whose type is forced, so its values were not checked, and no row was rejected for them.
	retryPlan := inferred.finalPlan
	retryPlan.Final = false
	return in.inferSchemaWithPlan(ctx, retryPlan, out)
}

// inferSchemaWithPlan runs one pass with passPlan, and builds the final plan from its statistics. out may be nil.
func (in *Input) inferSchemaWithPlan(ctx context.Context, passPlan *plan, out *output) (inferredSchema, error) {
	p, err := in.runPass(ctx, passPlan, out)
	if err != nil {
		return inferredSchema{}, err
	}
	finalPlan, err := in.buildPlan(p.Root, true)
	if err != nil {
		return inferredSchema{}, err
	}
	finalPlan.averageRowSize = p.processedBytes / max(p.rowCount, 1)
	return inferredSchema{passPlan: passPlan, pass: p, finalPlan: finalPlan}, nil
}

// arePlansEquivalent reports whether a and b produce the same columns and values from the rows that root describes.
func arePlansEquivalent(a, b *plan, root *infer.Node) bool {
	if !slices.Equal(a.Keys, b.Keys) {
		return false
	}
	for i, key := range a.Keys {
		if a.Columns[i].Name != b.Columns[i].Name || !a.Specs[i].IsEquivalent(&b.Specs[i], root.ReserveField(key)) {
			return false
		}
	}
	return true
}

// coversForcedLeaves reports whether samplePlan forces a type on every leaf on which finalPlan forces a type
// that can reject a value.
func coversForcedLeaves(samplePlan, finalPlan *plan, root *infer.Node) bool {
	isForcedInSample := samplePlan.findForcedLeaves(root)
	for node := range finalPlan.findForcedLeaves(root) {
		if !isForcedInSample[node] {
			return false
		}
	}
	return true
}

// findForcedLeaves returns the set of the nodes below root that have values, and on which an option or the table
// forces a type other than string.
func (p *plan) findForcedLeaves(root *infer.Node) map[*infer.Node]bool {
	nodes := map[*infer.Node]bool{}
	p.visitLeaves(root, func(leaf *infer.ParseSpec, node *infer.Node, _ string) {
		if leaf.Forced && !leaf.Declared && node.CellCount > 0 && leaf.Type.Kind != schema.String {
			nodes[node] = true
		}
	})
	return nodes
}

// hasInvalidLocalTimes reports whether a timestamp column of finalPlan has a time that ReadOptions.Timezone skips
// or repeats. Such a row can be rejected only once the column's type is known.
func hasInvalidLocalTimes(finalPlan *plan, root *infer.Node) bool {
	found := false
	finalPlan.visitLeaves(root, func(leaf *infer.ParseSpec, node *infer.Node, _ string) {
		if leaf.Type.Kind == schema.Timestamp && node.Traits.HasAny(infer.InvalidInZone) {
			found = true
		}
	})
	return found
}
