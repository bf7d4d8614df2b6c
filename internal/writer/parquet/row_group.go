package parquet

import (
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// RowGroup is an encoded row group.
type RowGroup struct {
	// Metadata is the argument for [Footer.AddRowGroup]. Its offsets are relative to the start of the row group.
	Metadata format.RowGroup

	store pageStore
	spans []span // the parts of store, in file order
}

// GetBuffer returns the memory that holds the row group. The caller may reuse it after [RowGroup.WriteTo].
func (g *RowGroup) GetBuffer() []byte { return g.store.data }

// WriteTo writes the pages of the row group to w, and returns the number of bytes written.
func (g *RowGroup) WriteTo(w io.Writer) (size int64, err error) {
	var buffer []byte
	for _, part := range g.spans {
		data, err := g.store.readSpan(part, &buffer)
		if err != nil {
			return size, err
		}
		n, err := w.Write(data)
		size += int64(n)
		if err != nil {
			return size, err
		}
	}
	return size, nil
}
