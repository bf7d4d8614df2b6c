package crawl

import (
	"context"
	"errors"
	"strings"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// findCrawledTables returns a map from name to location of the registered tables in database that a crawl created and
// whose names start with prefix. It omits tables that a push has registered since, and is empty without a catalog.
func (p Policy) findCrawledTables(ctx context.Context, cache *state, database, prefix string) (map[string]string, error) {
	locations := map[string]string{}
	if p.Catalog == nil {
		return locations, nil
	}
	names, err := p.listCrawledTableNames(ctx, cache, database)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !strings.HasPrefix(name.Table, prefix) {
			continue
		}
		entry, err := p.Catalog.Table(ctx, name)
		if errors.Is(err, catalog.ErrNotFound) || errors.Is(err, fault.ErrConflict) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if entry.Stamp.IsZero() {
			locations[name.Table] = entry.Location
		}
	}
	return locations, nil
}

// listCrawledTableNames returns the tables in database that a crawl created: those with crawledByProperty if the
// catalog can search for it, and otherwise those that cache records.
func (p Policy) listCrawledTableNames(ctx context.Context, cache *state, database string) ([]schema.TableName, error) {
	if lister, ok := p.Catalog.(catalog.Lister); ok {
		return lister.TablesWith(ctx, database, crawledByProperty)
	}
	var names []schema.TableName
	for qualifiedName := range cache.Tables {
		if name, err := schema.ParseTableName(qualifiedName); err == nil && name.Database == database {
			names = append(names, name)
		}
	}
	return names, nil
}

// pruneTable drops or deprecates the named table, whose data is missing, if p.OnDelete says so.
func (p Policy) pruneTable(ctx context.Context, name schema.TableName) error {
	if pruner, ok := p.Catalog.(catalog.Pruner); ok && p.OnDelete == PolicyDelete {
		return pruner.DropTable(ctx, name)
	}
	if deprecator, ok := p.Catalog.(catalog.Deprecator); ok && p.OnDelete == PolicyDeprecate {
		return deprecator.Deprecate(ctx, name, true, nil)
	}
	return nil
}

// prunePartitions warns in d of the missing partitions of entry, and drops or deprecates them if p.OnDelete says so.
// Under PolicyDeprecate, or if the table is deprecated, it also removes that mark from the table and other partitions.
func (p Policy) prunePartitions(
	ctx context.Context, entry catalog.Entry, d *tableDescription, missing []schema.Partition,
) error {
	if len(missing) > 0 {
		d.addWarning("the data of %d partition(s) is missing, first %s (--on-delete %s)",
			len(missing), schema.FormatPartitionPath(entry.PartitionKeys, missing[0].Values), p.OnDelete)
	}
	if pruner, ok := p.Catalog.(catalog.Pruner); ok && p.OnDelete == PolicyDelete && len(missing) > 0 {
		if err := pruner.DropPartitions(ctx, entry.Name, missing); err != nil {
			return err
		}
	}
	deprecator, ok := p.Catalog.(catalog.Deprecator)
	switch {
	case ok && p.OnDelete == PolicyDeprecate:
		return deprecator.Deprecate(ctx, entry.Name, false, missing)
	case ok && entry.Properties[catalog.DeprecatedKey] != "":
		return deprecator.Deprecate(ctx, entry.Name, false, nil)
	}
	return nil
}
