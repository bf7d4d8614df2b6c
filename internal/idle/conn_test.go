package idle_test

import (
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/s3hive/s3hive/internal/idle"
)

// newConnWithPeer returns an in-memory connection with the default timeout, and calls runPeer concurrently
// with its other end. The test waits for runPeer.
func newConnWithPeer(t *testing.T, runPeer func(peer net.Conn)) *idle.Conn {
	t.Helper()
	conn, peer := net.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		runPeer(peer)
	}()
	t.Cleanup(func() {
		conn.Close()
		<-done
	})
	return idle.NewConn(conn, idle.DefaultTimeout)
}

// assertTimeout verifies that conn recorded an idle timeout and returned err for it, or neither if expected is false.
func assertTimeout(t *testing.T, conn *idle.Conn, err error, expected bool) {
	t.Helper()
	if idle.IsTimeout(conn.GetTimeoutError()) != expected || (err != nil) != expected {
		t.Errorf("returned %v and recorded %v, expected timeout to be %v", err, conn.GetTimeoutError(), expected)
	}
	if idle.IsTimeout(err) {
		t.Errorf("the error %v has a Timeout method, so Thrift would retry", err)
	}
}

func TestConnReadTimeouts(t *testing.T) {
	const second = time.Second
	for _, test := range []struct {
		name             string
		firstByteTimeout time.Duration
		byteDelays       []time.Duration
		expectedTimeout  bool
	}{
		{"slow", 30 * second, []time.Duration{29 * second, 29 * second}, false},
		{"stalled", 30 * second, []time.Duration{31 * second}, true},
		{"late first byte", time.Minute, []time.Duration{59 * second}, false},
		{"no limit for the first byte", 0, []time.Duration{time.Hour}, false},
		{"late second byte", 0, []time.Duration{time.Hour, 31 * second}, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn := newConnWithPeer(t, func(peer net.Conn) {
					for _, delay := range test.byteDelays {
						time.Sleep(delay)
						_, _ = peer.Write([]byte{0})
					}
				})
				conn.SetFirstByteTimeout(test.firstByteTimeout)
				_, err := io.ReadFull(conn, make([]byte, len(test.byteDelays)))
				assertTimeout(t, conn, err, test.expectedTimeout)
			})
		})
	}
}

func TestConnWriteTimeoutAppliesToEachChunk(t *testing.T) {
	const (
		chunkSize  = 16 << 10
		chunkCount = 4
	)
	for chunkDelay, expectedTimeout := range map[time.Duration]bool{29 * time.Second: false, 31 * time.Second: true} {
		synctest.Test(t, func(t *testing.T) {
			conn := newConnWithPeer(t, func(peer net.Conn) {
				for range chunkCount {
					time.Sleep(chunkDelay)
					_, _ = io.ReadFull(peer, make([]byte, chunkSize))
				}
			})
			_, err := conn.Write(make([]byte, chunkCount*chunkSize))
			assertTimeout(t, conn, err, expectedTimeout)
		})
	}
}
