//go:build !linux && !darwin

package idle

// querySendQueue returns 0, because this platform has no system call for the size of a socket's send queue.
// Only reads of the request body then count as the progress of an upload.
func querySendQueue(uintptr) int { return 0 }
