package convert

import (
	"maps"
	"slices"

	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/schema"
)

// buildParseHints returns the hints that later files of the table inherit for column c: the table's present hints,
// extended with what spec and the statistics in node show.
func (in *Input) buildParseHints(c *mappedColumn, spec *infer.ParseSpec, node *infer.Node) schema.ParseHints {
	hints := schema.ParseHints{Empty: spec.Cause == infer.CauseNoValues}
	if c.tableHints != nil {
		hints = *c.tableHints
		hints.Keys = maps.Clone(hints.Keys)
	}
	hints.Empty = hints.Empty && node.CellCount == 0
	// Only files of untyped cells show a date order or a decimal separator.
	isKeyedOrTyped := func(file *openedFile) bool { return file.GetLayout().IsKeyed || file.GetLayout().Types != nil }
	if !slices.ContainsFunc(in.files, isKeyedOrTyped) {
		hints.Conventions = in.rules.UpdateConventions(node, spec, hints.Conventions)
	}
	recordFieldHeaders(&hints, spec.Type, "")
	hints.Units = in.mergeUnits(c.Name, hints.Units)
	return hints
}

// recordFieldHeaders adds to hints.Keys the header of each field of t, at any depth, that differs from the field's
// name. The entries are keyed by pathPrefix and the dotted path of the field.
func recordFieldHeaders(hints *schema.ParseHints, t schema.Type, pathPrefix string) {
	for _, field := range t.Fields {
		path := pathPrefix + field.Name
		if field.Header != "" && field.Header != field.Name {
			if hints.Keys == nil {
				hints.Keys = map[string]string{}
			}
			hints.Keys[path] = field.Header
		}
		recordFieldHeaders(hints, field.Type, path+".")
	}
}

// restoreFieldHeaders is the inverse of recordFieldHeaders. It returns a copy of t in which each field, at any depth,
// has the header that headersByPath records for it, or else its name as the header.
func restoreFieldHeaders(t schema.Type, pathPrefix string, headersByPath map[string]string) schema.Type {
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		path := pathPrefix + field.Name
		header, ok := headersByPath[path]
		if !ok {
			header = field.Name
		}
		t.Fields[i].Header = header
		t.Fields[i].Type = restoreFieldHeaders(field.Type, path+".", headersByPath)
	}
	return t
}
