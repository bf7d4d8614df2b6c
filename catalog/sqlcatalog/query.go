package sqlcatalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/internal/lazy"
)

// maxStalledAttempts is the maximum number of attempts of a read-only statement whose connection stalls.
const maxStalledAttempts = 3

// queryRows runs a read-only statement and returns all of its rows. It retries after an idle timeout.
// It returns an error if the result has rows but fewer than minColumnCount columns. The result is empty on error.
func queryRows(ctx context.Context, server engine.Engine, statement string, minColumnCount int) (engine.Result, error) {
	var result engine.Result
	_, err := server.Query(ctx, statement, &result)
	for attempt := 1; idle.IsTimeout(err) && attempt < maxStalledAttempts; attempt++ {
		result = engine.Result{}
		_, err = server.Query(ctx, statement, &result)
	}
	if err != nil {
		return engine.Result{}, err
	}
	if len(result.Rows) > 0 && len(result.Header) < minColumnCount {
		return engine.Result{}, fmt.Errorf("the server returned %d columns for %s, expected at least %d",
			len(result.Header), statement, minColumnCount)
	}
	return result, nil
}

// executeStatements runs statements in order, discards their results, and stops at the first error.
func (c *Catalog) executeStatements(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := c.engine.Query(ctx, statement, nil); err != nil {
			return err
		}
	}
	return nil
}

// notFoundPattern matches the error codes and messages of Trino, Spark and Hive for a missing table or database.
var notFoundPattern = lazy.Regexp(`(TABLE|TABLE_OR_VIEW|SCHEMA)_NOT_FOUND|NoSuch(Table|Database|Namespace)Exception|` +
	`Table (or view )?not found|Database does not exist|\[Error (10001|10072)\]`)

// isNotFound reports whether err is a server's rejection of a statement that names a missing table or database.
func isNotFound(err error) bool {
	rejection, ok := errors.AsType[*engine.Error](err)
	return ok && notFoundPattern().MatchString(rejection.Code+" "+rejection.Message)
}

// translateNotFound returns [catalog.ErrNotFound], prefixed with objectName, if err reports a missing table or
// database. Otherwise it returns err, which may be nil.
func translateNotFound(objectName string, err error) error {
	if isNotFound(err) {
		return fmt.Errorf("%s: %w", objectName, catalog.ErrNotFound)
	}
	return err
}
