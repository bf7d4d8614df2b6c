package glue

import (
	"context"
	"errors"
	"maps"

	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/awsclient"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

const (
	// maxSteps limits how often one call reads the table. It is far more than concurrent writers need, because each
	// version conflict means that another writer made progress.
	maxSteps = 200
	// maxBackoffAttempt is the attempt number above which the delay after a version conflict stops growing.
	maxBackoffAttempt = 4
)

// Register implements [catalog.Catalog]. It returns a usage error for a table outside S3.
func (c *Catalog) Register(ctx context.Context, requested catalog.Registration) error {
	if location, inS3 := ddl.NormalizeS3Location(requested.Table.Location); !inS3 {
		return fault.Usage("Glue cannot register a table at %s", fault.Printable(location)).
			WithHint("give an s3:// URL as --location")
	}
	if err := ddl.CheckProperties(requested.Table); err != nil {
		return err
	}
	r := registrar{Catalog: c, requested: requested}
	for range maxSteps {
		finished, err := r.runStep(ctx)
		if finished || err != nil {
			return err
		}
	}
	return newContentionError(requested.Table.Name)
}

// registrar holds the state of one call of Register.
type registrar struct {
	*Catalog
	requested catalog.Registration

	// declaredFor is the table definition for which this call last declared partitions, or nil.
	declaredFor *schema.Table
	// deletedPartitions is true if this call deleted the partitions for a layout change that it has not written.
	// They may have included partitions that a concurrent writer added for a later commit.
	deletedPartitions bool
	// updatePermitted is true once Glue has accepted the no-op update that precedes a layout change.
	updatePermitted bool
	conflictCount   int
}

// runStep reads the table and makes the first change that it still needs: creation, an update of its definition, the
// declaration of partitions, or an update of the stamps. It returns true once the registration is complete.
// Only the table entry records the progress of an earlier run, so every step must be safe as the last before a crash.
func (r *registrar) runStep(ctx context.Context) (finished bool, err error) {
	table := r.requested.Table
	current, err := r.readEntry(ctx, table.Name)
	if errors.Is(err, catalog.ErrNotFound) {
		input := newTableInput(table)
		r.setDefinitionStamps(input)
		return false, r.createTable(ctx, table.Name, input)
	}
	if err != nil {
		return false, err
	}
	if err := catalog.CheckLocation(current.Table, table); err != nil {
		return false, err
	}
	merged := catalog.MergeTables(current.Table, table)
	if !current.Stamp.Covers(r.requested.Stamp) && needsUpdate(current.Table, merged) {
		return false, r.changeDefinition(ctx, current, merged)
	}
	if r.needsPartitionDeclaration(current) {
		// The next step detects whether a concurrent writer changed the columns in the meantime.
		return false, r.declarePartitions(ctx, current)
	}
	if r.hasFinalStamps(current) {
		return true, nil
	}
	return r.updateStamps(ctx, current)
}

// needsUpdate reports whether current differs from merged in its columns, layout, comment or properties.
func needsUpdate(current, merged schema.Table) bool {
	return !hasSameDefinition(current, merged) || current.Comment != merged.Comment ||
		!maps.Equal(current.Properties, merged.Properties)
}

// needsPartitionDeclaration reports whether partitions must be declared for the definition that current has.
// They are declared again if that definition has changed since this call declared them.
func (r *registrar) needsPartitionDeclaration(current tableEntry) bool {
	if len(current.PartitionKeys) == 0 {
		return false
	}
	if r.declaredFor == nil {
		return r.deletedPartitions || !current.partitionStamp.Covers(r.requested.Stamp)
	}
	return !hasSameDefinition(*r.declaredFor, current.Table)
}

// hasFinalStamps reports whether the stamps of current need no update for the requested commit.
func (r *registrar) hasFinalStamps(current tableEntry) bool {
	stamp := r.requested.Stamp
	switch {
	case stamp.IsZero():
		return true
	case !current.Stamp.Covers(stamp):
		return false
	case !catalog.SameLayout(current.Table, r.requested.Table):
		// A later commit changed the layout, so the requested partitions are obsolete.
		return true
	case r.deletedPartitions:
		// A later partition stamp must be reset, so that the next run declares the partitions of later commits again.
		return current.partitionStamp == stamp
	default:
		return current.partitionStamp.Covers(stamp)
	}
}

// updateStamps sets both stamps of the table current to the requested one, but retains a later column stamp.
// It returns false after a version conflict.
func (r *registrar) updateStamps(ctx context.Context, current tableEntry) (updated bool, err error) {
	stamp := r.requested.Stamp
	columnStamp := stamp
	if current.Stamp.Covers(stamp) {
		columnStamp = current.Stamp
	}
	input := current.toInput()
	input.Parameters[catalog.StampKey] = columnStamp.String()
	input.Parameters[catalog.PartitionStampKey] = stamp.String()
	return r.updateOrBackOff(ctx, current, input, skipArchive)
}

// changeDefinition advances the table current towards merged. It calls changeLayout if that invalidates the
// partitions, and otherwise updates the table directly.
func (r *registrar) changeDefinition(ctx context.Context, current tableEntry, merged schema.Table) error {
	if !catalog.SameLayout(current.Table, merged) && len(current.PartitionKeys) > 0 {
		return r.changeLayout(ctx, current, merged)
	}
	return r.writeDefinition(ctx, current, merged)
}

// writeDefinition replaces the definition of the table current with merged, and archives the previous version.
// A version conflict is not an error: the next step reads the table again.
func (r *registrar) writeDefinition(ctx context.Context, current tableEntry, merged schema.Table) error {
	input := current.toUpdatedInput(merged)
	r.setDefinitionStamps(input)
	updated, err := r.updateOrBackOff(ctx, current, input, archivePrevious)
	if updated {
		r.deletedPartitions = false
	}
	return err
}

// setDefinitionStamps records in input that it has the columns of the requested commit. For an unpartitioned table it
// also sets the partition stamp, because nothing remains to declare. It does nothing if the requested stamp is zero.
func (r *registrar) setDefinitionStamps(input *types.TableInput) {
	stamp := r.requested.Stamp
	if stamp.IsZero() {
		return
	}
	input.Parameters[catalog.StampKey] = stamp.String()
	if len(r.requested.Table.PartitionKeys) == 0 {
		input.Parameters[catalog.PartitionStampKey] = stamp.String()
	}
}

// updateOrBackOff calls updateTable. After a version conflict it sleeps for a backoff delay and returns false.
func (r *registrar) updateOrBackOff(
	ctx context.Context, current tableEntry, input *types.TableInput, mode archiveMode,
) (updated bool, err error) {
	updated, err = r.updateTable(ctx, current, input, mode)
	if updated || err != nil {
		return updated, err
	}
	r.conflictCount++
	return false, awsclient.SleepBeforeRetry(ctx, min(r.conflictCount, maxBackoffAttempt))
}

// declarePartitions makes the partitions in Glue match the definition of current and the requested partitions.
// While the columns are unchanged, it examines only the partitions that are newer than the partition stamp.
func (r *registrar) declarePartitions(ctx context.Context, current tableEntry) error {
	stamp := r.requested.Stamp
	isStampComparable := !current.partitionStamp.IsZero() && !stamp.IsZero() &&
		current.partitionStamp.Ledger == stamp.Ledger
	examineAll := !isStampComparable || r.declaredFor != nil || r.deletedPartitions
	r.declaredFor = &current.Table

	var partitions []schema.Partition
	if catalog.SameLayout(current.Table, r.requested.Table) {
		for _, partition := range r.requested.Partitions {
			if examineAll || partition.Commit > current.partitionStamp.Commit {
				partitions = append(partitions, partition.Partition)
			}
		}
	}
	return r.reconcilePartitions(ctx, current, partitions, examineAll)
}
