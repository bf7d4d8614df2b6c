package idle

import (
	"crypto/tls"
	"net"
	"syscall"
)

// getSendQueueSize returns how many written bytes the peer has not yet acknowledged, or 0 if that is unknown.
func getSendQueueSize(conn net.Conn) int {
	if tlsConn, ok := conn.(*tls.Conn); ok {
		conn = tlsConn.NetConn()
	}
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return 0
	}
	rawConn, err := socket.SyscallConn()
	if err != nil {
		return 0
	}
	var size int
	// Control fails only on a closed socket, which has no queue.
	_ = rawConn.Control(func(descriptor uintptr) { size = querySendQueue(descriptor) })
	return size
}
