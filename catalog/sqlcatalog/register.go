package sqlcatalog

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/schema"
)

const (
	// maxSteps limits how often one call of Register reads the table.
	maxSteps = 100
	// maxFailures limits the failed steps during which no concurrent writer changed the stamp or the column count.
	maxFailures = 6
	// retryDelayUnit times the failure count is the upper bound of the random delay after a failed step.
	retryDelayUnit = 200 * time.Millisecond
)

// Register implements [catalog.Catalog]. SQL has no conditional update, so Register reads the table again after
// each change, until nothing is left to change.
func (c *Catalog) Register(ctx context.Context, requested catalog.Registration) error {
	r := c.newRegistrar(requested)
	if err := r.validateTable(); err != nil {
		return err
	}
	for range maxSteps {
		finished, err := r.runStep(ctx)
		if isRetryable(err) {
			r.failureCount++
			if r.failureCount < maxFailures {
				err = parallel.Sleep(ctx, rand.N(time.Duration(r.failureCount)*retryDelayUnit))
			}
		}
		if finished || err != nil {
			return err
		}
	}
	return fault.Service("table %s is being modified concurrently in the catalog", requested.Table.Name).WithHint("run the command again")
}

// isRetryable reports whether a concurrent writer or a stalled connection may have caused err.
func isRetryable(err error) bool {
	return engine.IsRejection(err) || idle.IsTimeout(err) || errors.Is(err, catalog.ErrNotFound)
}

// registrar holds the state of one call of Register.
type registrar struct {
	*Catalog
	requested catalog.Registration
	options   ddl.Options

	// previousEntry is the table as the previous step read it.
	previousEntry tableEntry
	failureCount  int
	// declaredFor is the table definition for which this call last declared partitions, or nil.
	declaredFor *schema.Table
	// propertiesUpdated limits the update of comments and properties to one successful attempt. A server may return
	// them in a normalized form that never equals the requested one.
	propertiesUpdated bool
	// alteredInPlace is true if the server accepted the statements of planInPlaceChange.
	alteredInPlace bool
	stagingDropped bool
}

func (c *Catalog) newRegistrar(requested catalog.Registration) *registrar {
	return &registrar{Catalog: c, requested: requested, options: ddl.Options{Dialect: c.engine.Dialect()}}
}

// validateTable returns a usage error if the requested table cannot be declared in the server's dialect.
func (r *registrar) validateTable() error {
	table := r.requested.Table
	if err := ddl.CheckProperties(table); err != nil {
		return err
	}
	if err := ddl.Check(table, r.options); err != nil {
		// The server determines the dialect, so a hint that names --dialect would not help.
		return fault.Usage("%w", err).WithHint("use --register glue, which needs no SQL")
	}
	_, err := ddl.Create(table, r.options)
	return err
}

// runStep reads the table and makes the first change that it still needs: creation, a schema change, the
// declaration of partitions, or an update of comments and properties. It returns true if no change was needed.
func (r *registrar) runStep(ctx context.Context) (finished bool, err error) {
	table := r.requested.Table
	current, err := r.readEntry(ctx, table.Name)
	if errors.Is(err, catalog.ErrNotFound) {
		return false, r.createTable(ctx)
	}
	if err != nil {
		return false, err
	}
	if err := catalog.CheckLocation(current.Table, table); err != nil {
		return false, err
	}
	if current.Stamp != r.previousEntry.Stamp || len(current.Columns) != len(r.previousEntry.Columns) {
		r.failureCount = 0
	}
	r.previousEntry = current

	merged := catalog.MergeTables(current.Table, table)
	if !r.hasSameOrLaterCommit(current, merged) && !hasSameDefinition(current.Table, merged) {
		return false, r.changeSchema(ctx, current, merged)
	}
	isComplete := current.partitionStamp.Covers(r.requested.Stamp)
	if current.isRecreated && !r.stagingDropped && !isComplete {
		if err := r.dropStagingTable(ctx, current.Table); err != nil {
			return false, err
		}
		r.stagingDropped = true
	}
	if r.needsPartitionDeclaration(current) {
		return false, r.declarePartitions(ctx, current)
	}
	if r.propertiesUpdated || isComplete {
		return true, nil
	}
	return r.updateProperties(ctx, current, merged)
}

// hasSameOrLaterCommit reports whether current has the columns of the requested commit or of a later one, which
// must not be reverted. merged is the requested table, merged with current.
func (r *registrar) hasSameOrLaterCommit(current tableEntry, merged schema.Table) bool {
	stamp := r.requested.Stamp
	if current.Stamp.Covers(stamp) {
		return true
	}
	// Columns that were added after the stamp was written may belong to a commit later than the requested one.
	isSameLedger := !stamp.IsZero() && current.Stamp.Ledger == stamp.Ledger
	hasExtraColumns := len(current.Columns) > max(current.stampedColumnCount, len(merged.Columns))
	return isSameLedger && hasExtraColumns && ddl.Extends(merged, current.Table)
}

// needsPartitionDeclaration reports whether the requested partitions must be declared for the definition that
// current has. They are declared again if that definition has changed since this call declared them.
func (r *registrar) needsPartitionDeclaration(current tableEntry) bool {
	if len(current.PartitionKeys) == 0 || !catalog.SameLayout(current.Table, r.requested.Table) {
		return false
	}
	if r.declaredFor == nil {
		return !current.partitionStamp.Covers(r.requested.Stamp)
	}
	return !hasSameDefinition(*r.declaredFor, current.Table)
}

// hasSameDefinition reports whether a and b have the same columns, partition keys, storage and location.
func hasSameDefinition(a, b schema.Table) bool {
	return len(a.Columns) == len(b.Columns) && ddl.Extends(a, b)
}

// updateProperties writes the comments and properties of merged, and the stamps, to the table current.
// If current has a later commit, it writes only the partition stamp. It returns true if no statement was needed.
func (r *registrar) updateProperties(
	ctx context.Context, current tableEntry, merged schema.Table,
) (finished bool, err error) {
	target := current.Table
	if !r.hasSameOrLaterCommit(current, merged) {
		target = r.addColumnStamp(merged)
	}
	if catalog.SameLayout(current.Table, r.requested.Table) {
		target = r.addPartitionStamp(target)
	}
	statements, _, err := ddl.Alter(current.Table, target, r.options)
	if err != nil {
		return false, err
	}
	if err := r.executeStatements(ctx, statements...); err != nil {
		return false, err
	}
	r.propertiesUpdated = true
	return len(statements) == 0, nil
}

// addColumnStamp returns a copy of table whose properties record that it has the columns of the requested commit.
// It returns table unchanged if the requested stamp is zero.
func (r *registrar) addColumnStamp(table schema.Table) schema.Table {
	if r.requested.Stamp.IsZero() {
		return table
	}
	table = addProperty(table, catalog.StampKey, r.requested.Stamp.String())
	return addProperty(table, columnCountKey, strconv.Itoa(len(table.Columns)))
}

// addPartitionStamp returns a copy of table whose properties record that all partitions of the requested commit are
// declared. It returns table unchanged if the requested stamp is zero.
func (r *registrar) addPartitionStamp(table schema.Table) schema.Table {
	if r.requested.Stamp.IsZero() {
		return table
	}
	return addProperty(table, catalog.PartitionStampKey, r.requested.Stamp.String())
}

// addProperty returns a copy of table in which the property key has value. It does not modify table.Properties.
func addProperty(table schema.Table, key, value string) schema.Table {
	properties := map[string]string{}
	maps.Copy(properties, table.Properties)
	properties[key] = value
	table.Properties = properties
	return table
}

// createTable creates the requested table without partitions, and its database if that is missing.
func (r *registrar) createTable(ctx context.Context) error {
	table := r.requested.Table
	options := r.options
	_, err := r.DatabaseLocation(ctx, table.Name.Database)
	options.CreateDatabase = errors.Is(err, catalog.ErrNotFound)
	if err != nil && !options.CreateDatabase {
		return err
	}

	definition := r.addColumnStamp(table)
	if len(table.PartitionKeys) == 0 {
		definition = r.addPartitionStamp(definition)
	}
	// A run that was killed after it dropped the table left its comments and properties in the staging table.
	staging, err := r.readStagingTable(ctx, table)
	if err == nil {
		definition = r.markRecreated(catalog.MergeTables(staging.Table, table))
	} else if !isStagingAbsent(err) {
		return err
	}

	statements, err := ddl.Create(definition, options)
	if err != nil {
		return err
	}
	r.declaredFor = nil
	return r.executeStatements(ctx, statements...)
}

// declarePartitions adds the requested partitions that current lacks, and declares again those whose entries may
// have fewer columns than their files.
func (r *registrar) declarePartitions(ctx context.Context, current tableEntry) error {
	existing, err := r.reader.listPartitions(ctx, current.Table)
	if err != nil {
		return translateNotFound(current.Name.String(), err)
	}
	existingIDs := make(map[string]bool, len(existing))
	for _, partition := range existing {
		existingIDs[catalog.FormatPartitionID(partition.Values)] = true
	}

	canRedeclare := current.isExternal && r.options.Dialect != ddl.Trino
	var added, stale []schema.Partition
	for _, partition := range r.requested.Partitions {
		stamp := catalog.Stamp{Ledger: r.requested.Stamp.Ledger, Commit: partition.Commit}
		switch {
		case !existingIDs[catalog.FormatPartitionID(partition.Values)]:
			added = append(added, partition.Partition)
		case canRedeclare && !current.partitionStamp.Covers(stamp):
			stale = append(stale, partition.Partition)
		}
	}

	options := r.selectPartitionOptions(ctx, slices.Concat(added, stale))
	statements, err := ddl.Partitions(current.Table, added, stale, options)
	if err != nil {
		return err
	}
	if err := r.executeStatements(ctx, statements...); err != nil {
		return err
	}
	r.declaredFor = &current.Table
	return nil
}

// selectPartitionOptions returns the DDL options for declaring partitions. If one of them has a NULL value, it
// detects whether the server is Spark: Spark can add that partition individually, whereas Hive can add it only
// together with every other directory. If the detection fails, it returns r.options.
func (r *registrar) selectPartitionOptions(ctx context.Context, partitions []schema.Partition) ddl.Options {
	hasNullValue := func(p schema.Partition) bool { return slices.Contains(p.Values, schema.NullPartition) }
	if !slices.ContainsFunc(partitions, hasNullValue) {
		return r.options
	}
	dialect, err := engine.DetectDialect(ctx, r.engine)
	if err != nil {
		return r.options
	}
	return ddl.Options{Dialect: dialect}
}
