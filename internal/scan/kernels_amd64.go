//go:build !purego

package scan

import "golang.org/x/sys/cpu"

// allKernels is ordered from fastest to slowest. A CPU that can run one kernel can also run those after it.
var allKernels = []kernel{findCellEndsAVX512, findCellEndsAVX2, findCellEndsGeneric}

// getSupportedKernels returns the kernels that this CPU can run, fastest first.
func getSupportedKernels() []kernel {
	x86 := &cpu.X86
	switch {
	case !x86.HasAVX2 || !x86.HasBMI1 || !x86.HasBMI2 || !x86.HasPCLMULQDQ || !x86.HasPOPCNT:
		return allKernels[2:]
	case !x86.HasAVX512BW || !x86.HasAVX512VBMI2:
		return allKernels[1:]
	}
	return allKernels
}

// findCellEndsAVX2 implements FindCellEnds with AVX2, BMI1, BMI2, PCLMULQDQ and POPCNT instructions.
//
//go:noescape
func findCellEndsAVX2(data []byte, special SpecialBytes, ends []uint32, summary *Summary)

// findCellEndsAVX512 implements FindCellEnds with the instructions of findCellEndsAVX2, AVX-512 BW and VBMI2.
//
//go:noescape
func findCellEndsAVX512(data []byte, special SpecialBytes, ends []uint32, summary *Summary)
