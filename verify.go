package s3hive

import (
	"context"
	"fmt"
	"strings"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/verify"
	"github.com/s3hive/s3hive/schema"
)

// Verification is what an engine confirmed of a push.
type Verification struct {
	Rows           int64
	Columns, Files int
	BytesScanned   int64
	// Unchecked are single lines for a person, on what the check left out.
	Unchecked []string
}

// Mismatch is one way in which the engine's table differs from the input.
type Mismatch struct {
	Column string // "" for the table as a whole
	Reason string
}

// VerifyError says that an engine does not read what was pushed.
type VerifyError struct {
	Table      schema.TableName
	Mismatches []Mismatch
}

func (e *VerifyError) Error() string {
	const maxListed = 5
	var parts []string
	for _, m := range e.Mismatches[:min(len(e.Mismatches), maxListed)] {
		if m.Column != "" {
			m.Reason = fmt.Sprintf("column %q %s", m.Column, m.Reason)
		}
		parts = append(parts, m.Reason)
	}
	if more := len(e.Mismatches) - maxListed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("the engine does not read %s as it was pushed: %s", e.Table, strings.Join(parts, "; "))
}

// verifyPush has queryEngine read the rows of a finished push from the table definition, and compares them with checksums.
func verifyPush(
	ctx context.Context,
	queryEngine engine.Engine,
	definition schema.Table,
	checksums *ingest.Checksums,
) (*Verification, error) {
	report, err := verify.CompareTable(ctx, queryEngine, definition, verify.Expectation(*checksums))
	if err != nil {
		hint := "the rows are pushed, and a rerun verifies them once the engine can read the table; " + fault.Hint(err)
		return nil, fault.Service("verify %s: %w", definition.Name, err).WithHint("%s", strings.TrimSuffix(hint, "; "))
	}
	if len(report.Mismatches) > 0 {
		verifyErr := &VerifyError{Table: definition.Name}
		for _, mismatch := range report.Mismatches {
			verifyErr.Mismatches = append(verifyErr.Mismatches, Mismatch(mismatch))
		}
		return nil, fault.Service("%w", verifyErr).
			WithHint("the rows stay in the table; compare the engine's SHOW CREATE TABLE and partitions with what s3hive ddl prints")
	}
	return &Verification{
		Rows:         checksums.RowCount,
		Columns:      len(definition.Columns) + len(definition.PartitionKeys),
		Files:        len(checksums.FileRowCounts),
		BytesScanned: report.BytesScanned,
		Unchecked:    report.Unchecked,
	}, nil
}
