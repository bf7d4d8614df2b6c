package catalog

import (
	"context"

	"github.com/s3hive/s3hive/schema"
)

// ChangeChecker is a Catalog that can predict, before any data file changes, that it would reject a registration.
type ChangeChecker interface {
	// CheckChange returns the conflict error that Register would return for next, given the registered table current.
	// It writes nothing. Register may still fail after a nil result.
	CheckChange(ctx context.Context, current schema.Table, next Registration) error
}
