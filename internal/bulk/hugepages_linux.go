package bulk

import "golang.org/x/sys/unix"

// adviseHugePages asks the kernel to back buffer with transparent huge pages.
// The error is ignored, because buffer is usable either way.
func adviseHugePages(buffer []byte) { _ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) }
