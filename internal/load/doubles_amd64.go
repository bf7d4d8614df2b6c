//go:build !purego

package load

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/s3hive/s3hive/internal/value"
)

// listDoublesKernels returns the kernels that this CPU can run, fastest first.
func listDoublesKernels() []doublesKernel {
	if x := &cpu.X86; x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasFMA {
		return []doublesKernel{parseLongDoublesAVX2, parseLongDoublesGo}
	}
	return []doublesKernel{parseLongDoublesGo}
}

//nolint:unused // The assembly reads it.
var powersOfTen = value.Pow10Float

//nolint:unused // The assembly reads it.
const maxMantissa = int64(value.MantissaLimit)

// parseLongDoublesAVX2 is the doublesKernel for CPUs with AVX2, BMI1, BMI2 and FMA.
//
//go:noescape
func parseLongDoublesAVX2(words []uint64, text unsafe.Pointer, spans []Span, formats *numberFormats, separator byte) int
