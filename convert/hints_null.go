package convert

import (
	"context"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/infer"
	"github.com/s3hive/s3hive/internal/load"
)

// buildNullHint returns a hint with the --null flags that make placeholders NULL, or "" if they could change a value.
//
// --null replaces the default NULL words, so the hint repeats those that occur in typed columns. It also applies
// to text columns, where a default word such as NA may be a value.
func (in *Input) buildNullHint(finalPlan *plan, root *infer.Node, placeholders []string) string {
	nullWords := slices.Clone(placeholders)
	var textNodes []*infer.Node
	finalPlan.visitLeaves(root, func(leaf *infer.ParseSpec, node *infer.Node, _ string) {
		remainsText := leaf.Type.Kind.IsText() && (leaf.Forced || !node.IsTypedExceptPlaceholders())
		if remainsText {
			textNodes = append(textNodes, node)
		} else if in.rules.NullWords == nil {
			nullWords = append(nullWords, node.ListWords(infer.ClassNull)...)
		}
	})
	var flags []string
	for _, word := range nullWords {
		mayContainWord := func(node *infer.Node) bool { return node.MayContainWord(word) }
		if infer.IsDefaultNullWord(word) && slices.ContainsFunc(textNodes, mayContainWord) {
			return ""
		}
		if flag := fault.FormatFlag("--null", word); !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return "make it NULL in every column with " + strings.Join(flags, " ")
}

// buildNullHintForMismatch is buildNullHint for a pass that failed at the placeholder in mismatch. It reads all rows
// without their forced types, to find the words that the hint needs. It returns "" if that fails, or if the column
// has text that is not a placeholder.
func (in *Input) buildNullHintForMismatch(ctx context.Context, mismatch *load.MismatchError) string {
	unforcedPlan, err := in.buildPlan(in.newStatisticsRoot(), false)
	if err != nil {
		return ""
	}
	for i, spec := range unforcedPlan.Specs {
		if !spec.Type.Kind.IsNested() {
			unforcedPlan.Specs[i] = infer.ParseSpec{Cause: infer.CauseNoValues}
		}
	}
	inferred, err := in.inferSchemaWithPlan(ctx, unforcedPlan, nil)
	if err != nil {
		return ""
	}
	root := inferred.pass.Root
	placeholders := []string{mismatch.Placeholder}
	inferred.finalPlan.visitLeaves(root, func(_ *infer.ParseSpec, node *infer.Node, name string) {
		if name == mismatch.Column {
			placeholders = append(placeholders, node.ListWords(infer.ClassText)...)
		}
	})
	if slices.ContainsFunc(placeholders, func(word string) bool { return !infer.IsPlaceholder(word) }) {
		return ""
	}
	return in.buildNullHint(inferred.finalPlan, root, placeholders)
}
