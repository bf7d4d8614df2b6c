package verify

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// aggregateKind is what the sum of an aggregateCheck measures.
type aggregateKind int

const (
	rowCountKind aggregateKind = iota
	nullCountKind
	checksumKind
)

// aggregateCheck is one sum that the engine computes over the pushed rows, and its expected value.
type aggregateCheck struct {
	kind aggregateKind
	// columnName is wholeTable for the row count.
	columnName string
	// term is the SQL expression to sum.
	term     string
	expected convert.Sum
}

// buildAggregateChecks returns the row count check, followed by the checks of each of columns that has no mismatch yet.
func (v *verifier) buildAggregateChecks(columns []schema.Column, expected Expectation) []aggregateCheck {
	checks := []aggregateCheck{{
		kind:       rowCountKind,
		columnName: wholeTable,
		term:       v.sql.FormatRowCountTerm(),
		expected:   convert.Sum{Exact: uint64(expected.RowCount)},
	}}
	for _, column := range columns {
		if v.hasMismatch(column.Name) {
			continue
		}
		checksums, isInInput := expected.Columns[column.Name]
		if !isInInput {
			checksums = convert.Tally{Nulls: expected.RowCount}
		}
		checks = append(checks, v.buildColumnChecks(column, checksums)...)
	}
	return checks
}

// buildColumnChecks returns the NULL count check of column, and a checksum check for each scalar in its type that
// the dialect can access. It adds what those checks do not cover to Report.Unchecked.
func (v *verifier) buildColumnChecks(column schema.Column, expected convert.Tally) []aggregateCheck {
	checks := []aggregateCheck{{
		kind:       nullCountKind,
		columnName: column.Name,
		term:       v.sql.FormatNullCountTerm(column),
		expected:   convert.Sum{Exact: uint64(expected.Nulls)},
	}}
	terms := v.sql.FormatChecksumTerms(column)
	for i, term := range terms {
		if term == "" {
			continue
		}
		check := aggregateCheck{kind: checksumKind, columnName: column.Name, term: term}
		if i < len(expected.Sums) { // A column that is not in the input has no sums, and zero is expected.
			check.expected = expected.Sums[i]
		}
		checks = append(checks, check)
	}
	switch {
	case slices.Contains(terms, ""):
		v.addUnchecked("the values in the arrays and maps of column %q, which Hive's SQL cannot access", column.Name)
	case column.Type.Kind.IsNested():
		v.addUnchecked("the order of the values inside nested columns, and the NULLs and empty parts among them")
	case expected.Nulls > 0 && v.sql.ReturnsNullPartitionName(column):
		v.addUnchecked("whether key %q reads as NULL or as %s, which Spark gives in a text table",
			column.Name, schema.NullPartition)
	}
	return checks
}

// runAggregateChecks queries the sums of checks in batches, and reports those that differ. It stops after a row count
// mismatch. It bisects a batch that the engine rejects until the batch has one column, which it reports as unreadable.
// A rejection of the row count alone is an error.
func (v *verifier) runAggregateChecks(ctx context.Context, checks []aggregateCheck) error {
	terms := make([]string, len(checks))
	for i, check := range checks {
		terms[i] = check.term
	}
	for len(checks) > 0 && !v.hasMismatch(wholeTable) {
		batchSize := v.sql.CountTermsPerQuery(terms)
		batch := checks[:batchSize]
		firstCheck := batch[0]
		lastCheck := batch[batchSize-1]
		sums, err := v.querySums(ctx, terms[:batchSize])
		switch {
		case err == nil:
			for i, check := range batch {
				v.compareSum(check, sums[i])
			}
		case !engine.IsRejection(err) || lastCheck.kind == rowCountKind:
			return err
		case firstCheck.columnName == lastCheck.columnName:
			v.addMismatch(firstCheck.columnName, "cannot be read: %v", err)
		default:
			for half := range splitInHalves(batch) {
				if err := v.runAggregateChecks(ctx, half); err != nil {
					return err
				}
			}
		}
		checks = checks[batchSize:]
		terms = terms[batchSize:]
	}
	return nil
}

// querySums returns the sum of each of terms over all expected files, modulo 2^64 like a [convert.Sum].
// It runs one query for each file filter.
func (v *verifier) querySums(ctx context.Context, terms []string) ([]uint64, error) {
	totals := make([]uint64, len(terms))
	for _, filter := range v.fileFilters {
		result, err := v.runQuery(ctx, v.sql.FormatSumQuery(terms, filter))
		if err != nil {
			return nil, err
		}
		if len(result.Rows) != 1 {
			return nil, fmt.Errorf("sum query returned %d rows, expected 1", len(result.Rows))
		}
		cells := result.Rows[0]
		if len(cells) != len(terms) {
			return nil, fmt.Errorf("sum query returned %d columns, expected %d", len(cells), len(terms))
		}
		for i, cell := range cells {
			sum, ok := parseSum(cell)
			if !ok {
				return nil, fmt.Errorf("sum query returned %s in column %d, expected a non-negative integer",
					fault.Quote(cell), i+1)
			}
			totals[i] += sum
		}
	}
	return totals, nil
}

// parseSum returns the value of text, an unsigned decimal integer of any length, modulo 2^64.
// An empty text is NULL, the sum of no values, and gives 0. ok is false for any other text.
func parseSum(text string) (sum uint64, ok bool) {
	value, ok := new(big.Int).SetString("0"+text, 10)
	if !ok {
		return 0, false
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), 64)
	return value.Mod(value, modulus).Uint64(), true
}

// compareSum reports a mismatch if actual, the engine's sum, is not the one that check expects. If the engine has
// millisecond precision and the timestamps match at that precision, it reports their microseconds as unchecked instead.
func (v *verifier) compareSum(check aggregateCheck, actual uint64) {
	expected := check.expected
	if actual == expected.Exact {
		return
	}
	// Rounded and Cut are zero for a scalar that is not a timestamp.
	matchesMilliseconds := actual != 0 && (actual == expected.Rounded || actual == expected.Cut)
	switch {
	case check.kind == rowCountKind:
		v.addMismatch(wholeTable, "it finds %d rows in the pushed files, and the input has %d", actual, expected.Exact)
	case check.kind == nullCountKind:
		v.addMismatch(check.columnName, "has %d NULLs, and the input has %d", actual, expected.Exact)
	case v.hasMillisecondPrecision && matchesMilliseconds:
		v.addUnchecked("the microseconds of column %q, which this engine reads in milliseconds", check.columnName)
	default:
		v.addMismatch(check.columnName, "has other values than the input")
	}
}
