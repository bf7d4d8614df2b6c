package engine

import (
	"context"

	"github.com/s3hive/s3hive/ddl"
)

// DetectDialect returns the dialect of the server behind e. Spark and Hive share a protocol, so if e.Dialect() is
// Hive, it runs a query that only Spark accepts. For any other dialect it sends no request.
// A rejection of that query means Hive. Any other error is returned, together with e.Dialect().
func DetectDialect(ctx context.Context, e Engine) (ddl.Dialect, error) {
	dialect := e.Dialect()
	if dialect != ddl.Hive {
		return dialect, nil
	}
	_, err := e.Query(ctx, ddl.SparkProbe, nil)
	switch {
	case err == nil:
		return ddl.Spark, nil
	case IsRejection(err):
		return dialect, nil
	default:
		return dialect, err
	}
}
