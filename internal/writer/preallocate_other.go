//go:build !linux

package writer

import "os"

// preallocateBlocks does nothing, because only Linux has fallocate.
func preallocateBlocks(*os.File, int64, int64) {}
