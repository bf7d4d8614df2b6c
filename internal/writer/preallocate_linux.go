package writer

import (
	"os"

	"golang.org/x/sys/unix"
)

// minPreallocationSize is the smallest write for which preallocation is worth a system call.
const minPreallocationSize = 1 << 20

// preallocateBlocks allocates the disk blocks for a large write of size bytes at offset in one step, without
// changing the size of file. It ignores errors, because the write works without it.
func preallocateBlocks(file *os.File, offset, size int64) {
	if size >= minPreallocationSize {
		_ = unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, size)
	}
}
