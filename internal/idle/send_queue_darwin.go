package idle

import "golang.org/x/sys/unix"

// querySendQueue returns the number of bytes in the send queue of the socket descriptor, or 0 on failure.
func querySendQueue(descriptor uintptr) int {
	size, err := unix.GetsockoptInt(int(descriptor), unix.SOL_SOCKET, unix.SO_NWRITE)
	if err != nil {
		return 0
	}
	return size
}
