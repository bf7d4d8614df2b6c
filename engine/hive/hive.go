// Package hive implements [engine.Engine] for HiveServer2 and Spark's Thrift server. Start at [New].
package hive

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/beltran/gohive/hiveserver"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/idle"
)

const (
	// compileTimeoutFactor multiplies the idle timeout for ExecuteStatement, because Hive waits for its compile lock
	// and compiles the statement before it responds.
	compileTimeoutFactor = 20

	minPollInterval = time.Millisecond
	maxPollInterval = 200 * time.Millisecond
)

// Engine is an [engine.Engine] with one session, which runs one statement at a time.
type Engine struct {
	server      engine.Server
	idleTimeout time.Duration

	mu         sync.Mutex
	connection *connection                // nil while disconnected
	session    *hiveserver.TSessionHandle // nil until a session is open
}

var _ engine.Engine = (*Engine)(nil)

// New returns an engine for server. It performs no I/O: the first statement opens the connection.
func New(server engine.Server) *Engine {
	return &Engine{server: server, idleTimeout: idle.DefaultTimeout}
}

// Dialect implements [engine.Engine]. It returns [ddl.Hive] for Spark too; see [engine.DetectDialect].
func (*Engine) Dialect() ddl.Dialect { return ddl.Hive }

// Close implements [engine.Engine]. It closes the session and the connection, if they are open.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.connection == nil {
		return nil
	}
	err := e.connection.closeSession(context.Background(), e.session, nil)
	e.connection = nil
	e.session = nil
	return err
}

// Query implements [engine.Engine]. The session is reused after a success or a rejection of the statement.
// After any other failure it is closed, and the next call opens a new one.
func (e *Engine) Query(ctx context.Context, statement string, receiver engine.Receiver) (engine.Stats, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	startTime := time.Now()
	if e.connection == nil {
		connection, err := dialServer(ctx, e.server, e.idleTimeout)
		if err != nil {
			return engine.Stats{}, cmp.Or(ctx.Err(), err)
		}
		e.connection = connection
	}
	// Thrift ignores ctx, so only closing the socket interrupts a call.
	socket := e.connection.socket
	stopWatching := context.AfterFunc(ctx, func() { socket.Close() })

	var stats engine.Stats
	operation, err := e.startOperation(ctx, statement)
	if err == nil {
		err = e.waitForOperation(ctx, operation)
	}
	if err == nil && receiver != nil && operation.HasResultSet {
		stats.Rows, err = e.streamResult(ctx, operation, receiver)
	}
	if stallErr := socket.GetTimeoutError(); stallErr != nil {
		// Thrift does not wrap the cause in its errors.
		err = fmt.Errorf("call HiveServer2 at %s: %w", e.server.Address, stallErr)
	}

	isReusable := err == nil || engine.IsRejection(err) && e.session != nil
	if isReusable && operation != nil {
		closeErr := e.connection.closeOperation(ctx, operation)
		isReusable = closeErr == nil
	}
	isSocketOpen := stopWatching()
	if !isSocketOpen || !isReusable {
		e.discardSession(context.WithoutCancel(ctx), operation)
	}
	stats.Elapsed = time.Since(startTime)
	if err != nil {
		return stats, cmp.Or(ctx.Err(), err)
	}
	return stats, nil
}

// discardSession closes the connection, and tries to cancel operation, which may be nil, and to close the session.
// It uses a second connection for that, because the first may be in the middle of a response.
func (e *Engine) discardSession(ctx context.Context, operation *hiveserver.TOperationHandle) {
	e.connection.socket.Close()
	if e.session != nil {
		cleanupConnection, err := dialServer(ctx, e.server, e.idleTimeout)
		if err == nil {
			// The server may already have closed the session together with its connection.
			_ = cleanupConnection.closeSession(ctx, e.session, operation)
		}
	}
	e.connection = nil
	e.session = nil
}

// startOperation submits statement for asynchronous execution. It first opens a session if there is none.
func (e *Engine) startOperation(ctx context.Context, statement string) (*hiveserver.TOperationHandle, error) {
	if e.session == nil {
		session, err := e.connection.openSession(ctx, e.server.User)
		if err != nil {
			return nil, err
		}
		e.session = session
	}
	e.connection.socket.SetFirstByteTimeout(compileTimeoutFactor * e.idleTimeout)
	request := &hiveserver.TExecuteStatementReq{SessionHandle: e.session, Statement: statement, RunAsync: true}
	response, err := e.connection.client.ExecuteStatement(ctx, request)
	if err := checkResponse(response, err); err != nil {
		return nil, err
	}
	return response.OperationHandle, nil
}

// waitForOperation polls until operation reaches a final state. It returns an error that wraps an [engine.Error]
// for any final state other than FINISHED.
func (e *Engine) waitForOperation(ctx context.Context, operation *hiveserver.TOperationHandle) error {
	request := &hiveserver.TGetOperationStatusReq{OperationHandle: operation}
	for interval := minPollInterval; ; interval = min(2*interval, maxPollInterval) {
		response, err := e.connection.client.GetOperationStatus(ctx, request)
		if err := checkResponse(response, err); err != nil {
			return err
		}
		switch state := response.GetOperationState(); state {
		case hiveserver.TOperationState_FINISHED_STATE:
			return nil
		case hiveserver.TOperationState_INITIALIZED_STATE,
			hiveserver.TOperationState_PENDING_STATE,
			hiveserver.TOperationState_RUNNING_STATE:
			time.Sleep(interval)
		default:
			return newStatementError(response.GetSqlState(), cmp.Or(response.GetErrorMessage(), state.String()))
		}
	}
}

// checkResponse returns the error of a Thrift call: err if it is not nil, or else the error status of response.
func checkResponse(response interface{ GetStatus() *hiveserver.TStatus }, err error) error {
	if err != nil {
		return fmt.Errorf("call HiveServer2: %w", err)
	}
	if status := response.GetStatus(); status != nil && status.StatusCode >= hiveserver.TStatusCode_ERROR_STATUS {
		return newStatementError(status.GetSqlState(), cmp.Or(status.GetErrorMessage(), status.StatusCode.String()))
	}
	return nil
}

// newStatementError returns an error that wraps an [engine.Error] with sqlState as its code. It reduces message to
// one line, without the Java stack trace and the name of the exception class.
func newStatementError(sqlState, message string) error {
	message, _, _ = strings.Cut(message, "\n\tat ")
	message = strings.TrimPrefix(message, "org.apache.hive.service.cli.HiveSQLException: ")
	message = strings.Join(strings.Fields(message), " ")
	return fmt.Errorf("the statement failed in HiveServer2: %w", &engine.Error{Code: sqlState, Message: message})
}
