//go:build !linux

package bulk

// adviseHugePages does nothing, because only Linux has MADV_HUGEPAGE.
func adviseHugePages([]byte) {}
