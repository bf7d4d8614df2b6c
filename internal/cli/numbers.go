package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// sizeUnitFactor is the ratio between consecutive units, as in the settings of the AWS CLI and of Hadoop.
const sizeUnitFactor = 1024

var sizeUnits = []string{"B", "KB", "MB", "GB", "TB"}

// parseSize returns the number of bytes in a size such as 512MB, 1.5g, 64MiB or 4096. All units are powers of 1,024.
// ok is false if text is malformed, or if the size is less than one byte or overflows int64.
func parseSize(text string) (size int64, ok bool) {
	text = strings.ToUpper(text)
	number := strings.TrimRight(text, "KMGTIB ")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, false
	}
	suffix := strings.TrimSpace(text[len(number):])
	for _, unit := range sizeUnits {
		prefix := strings.TrimSuffix(unit, "B")
		isBinaryUnit := prefix != "" && suffix == prefix+"IB"
		if suffix == unit || suffix == prefix || isBinaryUnit {
			return int64(value), value >= 1 && value < math.MaxInt64
		}
		value *= sizeUnitFactor
	}
	return 0, false
}

// formatSize formats a number of bytes in the largest unit that it reaches, such as "512 B" or "1.5 MB".
func formatSize(size int64) string {
	if size < sizeUnitFactor {
		return fmt.Sprintf("%d B", size)
	}
	value := float64(size)
	unitIndex := 0
	for value >= sizeUnitFactor && unitIndex < len(sizeUnits)-1 {
		value /= sizeUnitFactor
		unitIndex++
	}
	return fmt.Sprintf("%.1f %s", value, sizeUnits[unitIndex])
}

// formatCount formats count with thousands separators and the singular or plural of noun, such as "1 row" or
// "1,599 rows". It avoids golang.org/x/text/message, which adds package initializers and 450 KB to the executable.
func formatCount[N int | int64](count N, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	const groupLength = 3
	digits := strconv.FormatInt(int64(count), 10)
	for i := len(digits) - groupLength; i > 0; i -= groupLength {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + noun + "s"
}
