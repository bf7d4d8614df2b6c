package idle

import (
	"errors"
	"net"
	"os"
	"slices"
	"time"
)

// writeChunkSize is how many bytes must be written within one timeout.
const writeChunkSize = 16 << 10

// Conn is a connection whose reads and writes fail after an idle timeout, which [Conn.GetTimeoutError] then returns.
// It is for a request-response protocol, and is not safe for concurrent use.
type Conn struct {
	net.Conn
	timeout time.Duration
	// firstByteTimeout applies until the next byte arrives. Zero means no limit.
	firstByteTimeout time.Duration
	timeoutErr       error
}

// NewConn wraps conn, and applies timeout to each read and to each chunk of a write.
func NewConn(conn net.Conn, timeout time.Duration) *Conn {
	return &Conn{Conn: conn, timeout: timeout, firstByteTimeout: timeout}
}

// SetFirstByteTimeout replaces the timeout until the next byte arrives, for a request during which the server
// sends nothing. Zero means no limit.
func (c *Conn) SetFirstByteTimeout(timeout time.Duration) { c.firstByteTimeout = timeout }

// GetTimeoutError returns the [TimeoutError] of an earlier read or write, or nil.
func (c *Conn) GetTimeoutError() error { return c.timeoutErr }

// Read implements [net.Conn]. It fails if no byte arrives within the first-byte timeout,
// which it then resets to the idle timeout.
func (c *Conn) Read(p []byte) (int, error) {
	var deadline time.Time
	if c.firstByteTimeout > 0 {
		deadline = time.Now().Add(c.firstByteTimeout)
	}
	if err := c.SetReadDeadline(deadline); err != nil {
		return 0, err
	}
	n, err := c.Conn.Read(p)
	err = c.translateError(err, c.firstByteTimeout)
	c.firstByteTimeout = c.timeout
	return n, err
}

// Write implements [net.Conn]. It writes p in chunks, and fails if one chunk takes longer than the idle timeout.
func (c *Conn) Write(p []byte) (int, error) {
	written := 0
	for chunk := range slices.Chunk(p, writeChunkSize) {
		if err := c.SetWriteDeadline(time.Now().Add(c.timeout)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(chunk)
		written += n
		if err != nil {
			return written, c.translateError(err, c.timeout)
		}
	}
	return written, nil
}

// translateError returns err unchanged unless it is an expired deadline. In that case it stores a [TimeoutError]
// in c.timeoutErr, and returns a plain error with the same message.
func (c *Conn) translateError(err error, timeout time.Duration) error {
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	c.timeoutErr = &TimeoutError{timeout}
	// Thrift retries a read if its error has a Timeout method that returns true.
	return errors.New(c.timeoutErr.Error())
}
