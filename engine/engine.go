// Package engine defines the interface of a SQL engine. Start at [Engine]. The back ends are engine/athena,
// engine/hive and engine/trino, and package connect opens them by URL.
package engine

import (
	"context"
	"crypto/tls"
	"errors"
	"time"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/internal/fault"
)

// Engine runs SQL statements. It is safe for concurrent use.
type Engine interface {
	// Dialect returns the SQL dialect that the engine accepts.
	Dialect() ddl.Dialect

	// Query runs one statement and streams its result to receiver, which may be nil.
	// If ctx is cancelled or receiver returns an error, Query cancels the statement on the server.
	Query(ctx context.Context, statement string, receiver Receiver) (Stats, error)

	// Close closes the connection.
	Close() error
}

// Receiver consumes the result of a statement. Columns is called once, and then Row for each row.
type Receiver interface {
	Columns(columns []Column) error
	// Row may retain cells. A nil cell is NULL, and a nested value is JSON if the engine supports that.
	Row(cells []*string) error
}

// Column is one column of a result.
type Column struct {
	Name string
	Type string // the engine's own name for the type
}

// Stats are the statistics of one statement. A value that the engine does not report is zero.
type Stats struct {
	Rows         int64 // the row count of the result
	RowsWritten  int64
	BytesScanned int64
	Elapsed      time.Duration
}

// Error is a server's rejection of a statement, as opposed to a connection failure.
type Error struct {
	Code    string // the server's error code, or "" if it reports none
	Message string
}

func (e *Error) Error() string { return fault.Printable(e.Message) }

// IsRejection reports whether err wraps an [Error], which means that the server rejected the statement.
func IsRejection(err error) bool {
	_, found := errors.AsType[*Error](err)
	return found
}

// Server holds the connection settings of an engine.
type Server struct {
	Address  string // host:port
	User     string
	Password string
	TLS      *tls.Config // nil for an unencrypted connection
}

// Result is a [Receiver] that stores all rows in memory, with "" for NULL.
type Result struct {
	Header []Column
	Rows   [][]string
}

// Columns implements [Receiver].
func (r *Result) Columns(columns []Column) error {
	r.Header = columns
	return nil
}

// Row implements [Receiver].
func (r *Result) Row(cells []*string) error {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if cell != nil {
			row[i] = *cell
		}
	}
	r.Rows = append(r.Rows, row)
	return nil
}
