package s3hive

import (
	"context"
	"errors"
	"path"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
)

// defaultWarehouse holds the tables for which nothing gives a location.
const defaultWarehouse = "warehouse"

const locationHint = "add --location s3://bucket/directory, or --warehouse s3://bucket/directory"

// parseOptionalLocation returns nil for "".
func parseOptionalLocation(text string) (*upload.Location, error) {
	if text == "" {
		return nil, nil
	}
	location, err := upload.ParseLocation(text)
	return &location, err
}

// resolveLocation reads the table's catalog entry, and chooses its location in the order that TableOptions.Location gives.
func (h *tableHandle) resolveLocation(ctx context.Context) error {
	if err := h.loadCatalogEntry(ctx); err != nil {
		return err
	}
	var err error
	switch {
	case h.catalogEntry != nil:
		h.location, err = h.getRegisteredLocation()
	case h.explicitLocation != nil:
		h.location = *h.explicitLocation
	case h.warehouse != nil:
		h.location = h.warehouse.Join(h.name.Database, h.name.Table)
	case h.catalog != nil:
		h.location, err = h.loadLocationInDatabase(ctx)
	default:
		h.location, err = upload.ParseLocation(path.Join(defaultWarehouse, h.name.Database, h.name.Table))
		h.isDefaultLocation = true
	}
	if err != nil {
		return err
	}
	return h.validateCatalogLocation(h.location)
}

// loadCatalogEntry sets h.catalogEntry if there is a catalog and it has the table.
func (h *tableHandle) loadCatalogEntry(ctx context.Context) error {
	if h.catalog == nil {
		return nil
	}
	if h.explicitLocation != nil { // This usage error needs no request.
		if err := h.validateCatalogLocation(*h.explicitLocation); err != nil {
			return err
		}
	}
	entry, err := h.catalog.Table(ctx, h.name)
	if errors.Is(err, catalog.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	h.catalogEntry = &entry
	return nil
}

// getRegisteredLocation returns the location of the catalog entry. An explicit location must be the same directory,
// and keeps its URL scheme.
func (h *tableHandle) getRegisteredLocation() (upload.Location, error) {
	location, err := upload.ParseLocation(h.catalogEntry.Location)
	switch {
	case err != nil:
		return location, fault.Conflict("table %s is registered where s3hive cannot write: %s", h.name, err.Error()).
			WithHint("choose another --table")
	case h.explicitLocation == nil:
		return location, nil
	case !h.explicitLocation.Equal(location):
		return location, fault.Conflict("table %s is registered at %s, not at %s", h.name, location, h.explicitLocation).
			WithHint("omit --location, or choose another --table")
	}
	return *h.explicitLocation, nil
}

// loadLocationInDatabase returns the directory of the table's name under that of its database in the catalog.
func (h *tableHandle) loadLocationInDatabase(ctx context.Context) (upload.Location, error) {
	url, err := h.catalog.DatabaseLocation(ctx, h.name.Database)
	if err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return upload.Location{}, err
	}
	if url == "" {
		return upload.Location{}, fault.Usage("table %s needs a location, and the catalog has none for it or its database", h.name).
			WithHint(locationHint)
	}
	location, err := upload.ParseLocation(url)
	if err != nil {
		return location, fault.Usage("database %s keeps its tables where s3hive cannot write: %w", h.name.Database, err).
			WithHint(locationHint)
	}
	return location.Join(h.name.Table), nil
}

// validateCatalogLocation rejects a local directory if there is a catalog that cannot hold one.
func (h *tableHandle) validateCatalogLocation(location upload.Location) error {
	if h.catalog == nil || !location.IsLocal() || h.catalog.HoldsLocal() {
		return nil
	}
	return fault.Usage("%s is a local directory, which the catalog's engines cannot read", location).
		WithHint("give --location s3://bucket/directory, or omit --register")
}
