package verify

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/schema"
)

// maxColumnsPerSchemaQuery keeps a statement within the engines' length limit, even if each name has 255 bytes.
const maxColumnsPerSchemaQuery = 500

// checkColumnTypes reports a mismatch for each of columns that the engine cannot select or gives another type.
// Checksums would miss a type change that leaves the text of the values equal.
// It bisects a query that the engine rejects, until it has isolated the columns that cause the rejection.
func (v *verifier) checkColumnTypes(ctx context.Context, columns []schema.Column) error {
	for batch := range slices.Chunk(columns, maxColumnsPerSchemaQuery) {
		result, err := v.runQuery(ctx, v.sql.FormatSchemaQuery(batch))
		switch {
		case engine.IsRejection(err) && len(batch) == 1:
			v.addMismatch(batch[0].Name, "cannot be read: %v", err)
		case engine.IsRejection(err):
			for half := range splitInHalves(batch) {
				if err := v.checkColumnTypes(ctx, half); err != nil {
					return err
				}
			}
		case err != nil:
			return err
		case len(result.Header) != len(batch):
			return fmt.Errorf("schema query returned %d columns, expected %d", len(result.Header), len(batch))
		default:
			for i, column := range batch {
				v.compareType(column, result.Header[i].Type)
			}
		}
	}
	return nil
}

// compareType reports a mismatch unless actualType, the engine's type name for column, matches the column's type.
// It also records whether actualType shows that the engine has millisecond precision.
func (v *verifier) compareType(column schema.Column, actualType string) {
	if strings.Contains(actualType, "timestamp(3)") {
		v.hasMillisecondPrecision = true
	}
	if !ddl.MatchesTypeName(actualType, column.Type) {
		v.addMismatch(column.Name, "has the type %s, and was pushed as %s", actualType, column.Type)
	}
}

// splitInHalves yields the two halves of items, which must have at least two elements.
// If their number is odd, the first half is the longer one.
func splitInHalves[T any](items []T) iter.Seq[[]T] {
	return slices.Chunk(items, (len(items)+1)/2)
}
