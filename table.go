package s3hive

import (
	"context"
	"errors"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/ingest"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
	"github.com/s3hive/s3hive/internal/table/hive"
	"github.com/s3hive/s3hive/schema"
	"github.com/s3hive/s3hive/upload"
)

// StoreOpener opens the store at a URL, for the caller to close. The Store method of a connect.Connector is one.
type StoreOpener func(ctx context.Context, url string) (upload.Store, error)

// openLocation calls open, which may be nil because not every call of a verb needs a store.
func (open StoreOpener) openLocation(ctx context.Context, location upload.Location) (upload.Store, error) {
	if open == nil {
		return nil, fault.Usage("opening %s needs a StoreOpener", location).
			WithHint("pass the Store method of a connect.Connector")
	}
	return open(ctx, location.String())
}

// TableOptions name a table, and say where it is and how it is declared. Only Name is required.
type TableOptions struct {
	// Name is "db.table", or "table" in the database "default".
	Name string
	// Location is the table's directory: an S3 URL or a local path. Without it, the directory is the first of:
	// the registered table's, db/table under Warehouse, table under the catalog database's directory,
	// and ./warehouse/db/table.
	Location string
	// Warehouse is an S3 URL or a local path that holds a directory for each database.
	Warehouse string
	// Catalog, if set, is where the table is registered.
	Catalog catalog.Catalog
	// DDL shapes the statements.
	DDL ddl.Options
}

// tableHandle is a validated TableOptions and, after resolveLocation, where that table is.
type tableHandle struct {
	name       schema.TableName
	ddlOptions ddl.Options
	catalog    catalog.Catalog // or nil
	// explicitLocation and warehouse are nil unless the options give them.
	explicitLocation *upload.Location
	warehouse        *upload.Location

	location          upload.Location
	isDefaultLocation bool
	// catalogEntry is nil unless the catalog had the table when the location was resolved.
	catalogEntry *catalog.Entry
}

// newTableHandle validates opts. It does no I/O.
func newTableHandle(opts TableOptions) (*tableHandle, error) {
	if opts.Name == "" {
		return nil, fault.Usage("no table named").WithHint("add --table db.table")
	}
	name, err := schema.ParseTableName(opts.Name)
	if err != nil {
		return nil, fault.Usage("%w", err)
	}
	handle := &tableHandle{name: name, ddlOptions: opts.DDL, catalog: opts.Catalog}
	handle.explicitLocation, err = parseOptionalLocation(opts.Location)
	if err != nil {
		return nil, err
	}
	handle.warehouse, err = parseOptionalLocation(opts.Warehouse)
	if err != nil {
		return nil, err
	}
	return handle, opts.DDL.Validate()
}

// openTable validates opts and opens that table. The caller closes the destination's Store.
func openTable(ctx context.Context, open StoreOpener, opts TableOptions) (*tableHandle, ingest.Destination, error) {
	handle, err := newTableHandle(opts)
	if err != nil {
		return nil, ingest.Destination{}, err
	}
	destination, err := handle.openDestination(ctx, open)
	return handle, destination, err
}

// openDestination resolves the table's location, and opens its store and its ledger. The caller closes the store.
func (h *tableHandle) openDestination(ctx context.Context, open StoreOpener) (ingest.Destination, error) {
	if err := h.resolveLocation(ctx); err != nil {
		return ingest.Destination{}, err
	}
	store, err := open.openLocation(ctx, h.location)
	if err != nil {
		return ingest.Destination{}, err
	}
	destination := h.newDestination()
	destination.Store = store
	destination.RunID = staging.NewRunID()
	destination.Table = hive.New(h.newHiveConfig(destination))
	return destination, nil
}

// newDestination describes the table after resolveLocation, without a store.
func (h *tableHandle) newDestination() ingest.Destination {
	return ingest.Destination{
		Name:               h.name,
		Location:           h.location,
		Dialect:            h.ddlOptions.Dialect,
		RenderStatements:   h.renderStatements,
		CheckEngineSupport: h.checkSparkSupport,
	}
}

func (h *tableHandle) newHiveConfig(destination ingest.Destination) hive.Config {
	return hive.Config{
		Name:         h.name,
		Location:     h.location,
		Store:        destination.Store,
		RunID:        destination.RunID,
		Catalog:      h.catalog,
		CatalogEntry: h.catalogEntry,
		ReadFileSchema: func(ctx context.Context, files []upload.Object) ([]schema.Column, error) {
			return source.ReadParquetSchema(ctx, destination.Store, h.location, files)
		},
	}
}

// validateLayout checks layout, and that the dialect can declare a table with it, before any input is read.
func (h *tableHandle) validateLayout(layout LayoutOptions, timezone string) error {
	preliminaryTable, err := ingest.ValidateLayout(h.name, ingest.LayoutOptions(layout), timezone)
	if err != nil {
		return err
	}
	return ddl.Check(preliminaryTable, h.ddlOptions)
}

// checkSparkSupport rejects, if the engine is Spark, a text table that Spark cannot read correctly. In an adopted table
// with header lines, a file with them would add false rows on Spark, and a file without them would lose rows on others.
func (h *tableHandle) checkSparkSupport(ctx context.Context, definition schema.Table) error {
	err := catalog.CheckSparkReads(ctx, h.catalog, h.ddlOptions.Dialect, definition)
	if errors.Is(err, ErrConflict) {
		return fault.Conflict("table %s: %w", h.name, err).WithHint("push to a new --table and --location with --format parquet")
	}
	return err
}
