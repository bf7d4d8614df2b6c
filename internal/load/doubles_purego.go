//go:build !amd64 || purego

package load

// listDoublesKernels returns the only kernel of a build without assembly.
func listDoublesKernels() []doublesKernel { return []doublesKernel{parseLongDoublesGo} }
