// Package shape generates CSV files that resemble real exports. A shape is a named list of columns. Call [Write].
// The same shape, seed and size produce the same bytes on every machine.
package shape

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// cellFunc appends to b the value of one column in the row with the zero-based index row.
type cellFunc func(b []byte, row int64) []byte

type column struct {
	name       string
	appendCell cellFunc
}

// ListNames returns the names of the shapes in sorted order.
func ListNames() []string { return slices.Sorted(maps.Keys(columnBuilders)) }

// Write writes the shape with the given name to w: a header, and then whole rows until at least size bytes are
// written. It returns the number of rows without the header.
func Write(w io.Writer, name string, seed uint64, size int64) (rowCount int64, err error) {
	buildColumns, exists := columnBuilders[name]
	if !exists {
		return 0, fmt.Errorf("unknown shape %q: the shapes are %s", name, strings.Join(ListNames(), ", "))
	}
	columns := buildColumns(generator{rand.New(rand.NewPCG(seed, 0))})

	const chunkSize = 1 << 20
	b := make([]byte, 0, 2*chunkSize)
	for _, c := range columns {
		b = append(append(b, c.name...), ',')
	}
	b[len(b)-1] = '\n'
	remainingSize := size
	for int64(len(b)) < remainingSize {
		if len(b) >= chunkSize {
			if _, err := w.Write(b); err != nil {
				return rowCount, err
			}
			remainingSize -= int64(len(b))
			b = b[:0]
		}
		for _, c := range columns {
			b = append(c.appendCell(b, rowCount), ',')
		}
		b[len(b)-1] = '\n'
		rowCount++
	}
	_, err = w.Write(b)
	return rowCount, err
}
