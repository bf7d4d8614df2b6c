package formattest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/s3hive/s3hive/internal/column"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
	"github.com/s3hive/s3hive/schema"
)

// source is a reader with the state that all passes over it share.
type source struct {
	reader      format.Reader
	layout      *format.Layout
	options     Options
	keys        []string               // The unique key of each column of layout.Header.
	forcedTypes map[string]schema.Type // The parsed options.Types.
	loader      load.Loader
}

func newSource(reader format.Reader, options Options) (*source, error) {
	s := &source{reader: reader, layout: reader.GetLayout(), options: options, forcedTypes: map[string]schema.Type{}}
	s.options.Rules.HasSemicolonDelimiter = s.layout.Delimiter == ';'
	s.options.Rules.HasCommaDelimiter = s.layout.Delimiter == ','
	for i, key := range s.layout.Header {
		if key == "" || slices.Contains(s.keys, key) {
			key += "\x00" + strconv.Itoa(i)
		}
		s.keys = append(s.keys, key)
	}
	for name, text := range options.Types {
		forcedType, err := schema.ParseType(text)
		if err != nil {
			return nil, err
		}
		s.forcedTypes[name] = forcedType
	}
	return s, nil
}

// newRoot returns a statistics tree that has the header's columns with their declared types, and no values.
func (s *source) newRoot() *infer.Node {
	root := new(infer.Node)
	for i, key := range s.keys {
		node := root.GetOrAddField(key)
		if s.layout.Types != nil {
			node.DeclareType(s.layout.Types[i])
		}
	}
	return root
}

// buildPlan returns the columns that root implies. isFinal means that root has the statistics of all rows.
func (s *source) buildPlan(root *infer.Node, isFinal bool) *load.Plan {
	rules := &s.options.Rules
	plan := &load.Plan{Rules: rules, Final: isFinal, MaxRejects: s.options.MaxRejects}
	separator := rules.InferSeparator(root)
	for _, node := range root.Fields {
		header := node.Key
		if index := slices.Index(s.keys, node.Key); index >= 0 {
			if index >= s.layout.NamedColumnCount && node.CellCount == node.ClassCounts[infer.ClassNull] {
				plan.OptionalKeys = append(plan.OptionalKeys, node.Key)
				continue
			}
			header = s.layout.Header[index]
		}
		var spec infer.ParseSpec
		if forcedType, isForced := s.forcedTypes[header]; isForced {
			spec = rules.ForceType(node, forcedType, separator)
		} else {
			spec = rules.InferSpec(node, separator)
		}
		plan.Keys = append(plan.Keys, node.Key)
		plan.Columns = append(plan.Columns, schema.Column{Name: header, Header: header, Type: spec.Type})
		plan.Specs = append(plan.Specs, spec)
	}
	plan.Leaves = column.ListLeaves(plan.Columns)
	return plan
}

type passResult struct {
	summary load.Summary
	rows    [][]string // Set only if the plan is final.
}

// runPass reads every split in order. A split whose start the reader guessed wrongly is read again from the end of
// the previous one. Unless plan is final, the pass only collects statistics.
func (s *source) runPass(ctx context.Context, plan *load.Plan) (*passResult, error) {
	result := &passResult{summary: load.Summary{Root: s.newRoot()}}
	splitOptions := format.SplitOptions{Size: cmp.Or(s.options.SplitSize, defaultSplitSize)}
	var nextStart, nextLine int64
	for split, err := range s.reader.GenerateSplits(ctx, splitOptions) {
		if err != nil {
			return nil, err
		}
		extent, readErr := s.readSplit(ctx, plan, split)
		var lineOffset int64
		if split.IsSpeculative && extent.Start == nextStart {
			lineOffset = nextLine - split.Line
		} else if split.IsSpeculative {
			split.Start = nextStart
			split.Line = nextLine
			split.IsSpeculative = false
			extent, readErr = s.readSplit(ctx, plan, split)
		}
		if err := result.summary.Merge(&s.loader.Summary, lineOffset, plan.MaxRejects); err != nil {
			return nil, err
		}
		if readErr != nil {
			if located, ok := errors.AsType[*fault.Error](readErr); ok && located.Line > 0 {
				located.Line += lineOffset
			}
			return nil, readErr
		}
		nextStart = extent.End
		nextLine = lineOffset + split.Line + extent.LineCount
		if !plan.Final {
			continue
		}
		if s.loader.IsPlanInvalid() {
			return nil, errors.New("a value does not match the types that were inferred from all rows")
		}
		result.rows = append(result.rows, FormatRows(plan.Columns, &s.loader.Batch)...)
	}
	return result, nil
}

// readSplit resets s.loader and loads the rows of split into it.
func (s *source) readSplit(ctx context.Context, plan *load.Plan, split format.Split) (format.Extent, error) {
	var statisticsOnly atomic.Bool
	statisticsOnly.Store(!plan.Final)
	s.loader.BeginBatch(plan, &statisticsOnly, split.ByteCount)
	s.loader.SetSource(SourceName, s.keys, nil)
	return s.reader.Read(ctx, split, &s.loader)
}
