// Package trino implements [engine.Engine] for Trino. Start at [New].
//
// It uses Trino's HTTP protocol directly, which preserves each value as the server formatted it.
// The database/sql driver would first convert the values to Go types.
package trino

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
)

// requestTimeout limits the TCP connection, the TLS handshake, and the request that cancels a query.
const requestTimeout = 5 * time.Second

// Engine is an [engine.Engine] for one catalog of a Trino server.
type Engine struct {
	server      engine.Server
	catalog     string
	client      *http.Client
	idleTimeout time.Duration
}

var _ engine.Engine = (*Engine)(nil)

// New returns an engine that resolves table names in catalog on server. It sends no request.
// It returns a usage error for a password without TLS.
func New(server engine.Server, catalog string) (*Engine, error) {
	if server.Password != "" && server.TLS == nil {
		return nil, fault.Usage("Trino takes a password only over TLS").
			WithHint("add ?tls=true to the URL, or unset S3HIVE_PASSWORD")
	}
	client := &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			TLSClientConfig:     server.TLS,
			DialContext:         (&net.Dialer{Timeout: requestTimeout}).DialContext,
			TLSHandshakeTimeout: requestTimeout,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Engine{server: server, catalog: catalog, client: client, idleTimeout: idle.DefaultTimeout}, nil
}

// Dialect implements [engine.Engine].
func (*Engine) Dialect() ddl.Dialect { return ddl.Trino }

// Close implements [engine.Engine].
func (e *Engine) Close() error {
	e.client.CloseIdleConnections()
	return nil
}

// resultPage is one response about a running query. The field names match Trino's JSON keys.
type resultPage struct {
	NextURI     string // "" on the last page
	Columns     []engine.Column
	Data        [][]json.RawMessage
	UpdateCount int64
	Stats       struct{ PhysicalInputBytes int64 }
	Error       *struct{ ErrorName, Message string }
}

// Query implements [engine.Engine]. A value of type ROW is a JSON array of its fields.
func (e *Engine) Query(ctx context.Context, statement string, receiver engine.Receiver) (stats engine.Stats, err error) {
	startTime := time.Now()
	var nextURI string
	defer func() {
		stats.Elapsed = time.Since(startTime)
		if err != nil && nextURI != "" {
			e.cancelQuery(ctx, nextURI)
		}
	}()

	columnsDelivered := false
	page, err := e.fetchPage(ctx, http.MethodPost, "/v1/statement", statement)
	for err == nil {
		nextURI = page.NextURI
		if page.Error != nil {
			rejection := &engine.Error{Code: page.Error.ErrorName, Message: page.Error.Message}
			return stats, fmt.Errorf("the statement failed in Trino: %w", rejection)
		}
		stats.Rows += int64(len(page.Data))
		stats.RowsWritten = max(stats.RowsWritten, page.UpdateCount)
		stats.BytesScanned = page.Stats.PhysicalInputBytes
		if receiver != nil && !columnsDelivered && len(page.Columns) > 0 {
			columnsDelivered = true
			if err := receiver.Columns(page.Columns); err != nil {
				return stats, err
			}
		}
		if err := deliverRows(page.Data, receiver); err != nil {
			return stats, err
		}
		if nextURI == "" {
			return stats, nil
		}
		page, err = e.fetchPage(ctx, http.MethodGet, nextURI, "")
	}
	return stats, cmp.Or(ctx.Err(), err)
}

// deliverRows passes rows to receiver, unless it is nil. A JSON string is decoded, null becomes a nil cell, and any
// other value is passed as its JSON text.
func deliverRows(rows [][]json.RawMessage, receiver engine.Receiver) error {
	if receiver == nil {
		return nil
	}
	for _, row := range rows {
		cells := make([]*string, len(row))
		for i, raw := range row {
			isStringOrNull := raw[0] == '"' || raw[0] == 'n'
			if !isStringOrNull {
				cells[i] = new(string(raw))
				continue
			}
			if err := json.Unmarshal(raw, &cells[i]); err != nil {
				return fmt.Errorf("read a value from Trino: %w", err)
			}
		}
		if err := receiver.Row(cells); err != nil {
			return err
		}
	}
	return nil
}

// cancelQuery cancels the query that nextURI belongs to, even if ctx has ended. It ignores errors, because the
// server abandons a query that no client polls.
func (e *Engine) cancelQuery(ctx context.Context, nextURI string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	response, err := e.sendRequest(ctx, http.MethodDelete, nextURI, "")
	if err == nil {
		response.Body.Close()
	}
}
