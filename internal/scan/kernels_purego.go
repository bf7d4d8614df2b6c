//go:build !amd64 || purego

package scan

// getSupportedKernels returns only the generic kernel, because this build has no assembly.
func getSupportedKernels() []kernel { return []kernel{findCellEndsGeneric} }
