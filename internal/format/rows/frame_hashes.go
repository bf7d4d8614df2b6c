package rows

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/s3hive/s3hive/internal/format"
)

// frameHashes computes the content hash of a source from its frames, which may be added in any order and more than
// once. It is safe for concurrent use.
type frameHashes struct {
	mu         sync.Mutex
	byFirstRow map[int64]frameHash
}

type frameHash struct {
	xxh3.Uint128
	rowCount int
}

func newFrameHashes() *frameHashes { return &frameHashes{byFirstRow: map[int64]frameHash{}} }

// addFrame records the hash of frame, whose first row has the zero-based index firstRow in the source.
func (h *frameHashes) addFrame(firstRow int64, frame []byte) {
	_, rowCount := parseFrameHeader(frame)
	hash := frameHash{xxh3.Hash128(frame), rowCount}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byFirstRow[firstRow] = hash
}

// computeHash returns the hash of the column names and types in layout and of the frames that are contiguous from
// row 0, and the number of rows in those frames. The ledger stores the hash, so its input and format must not change.
func (h *frameHashes) computeHash(layout *format.Layout) (hash string, rowCount int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	input := fmt.Appendf(nil, "%q %q", layout.Header, layout.Types)
	for frame := h.byFirstRow[0]; frame.rowCount > 0; frame = h.byFirstRow[rowCount] {
		input = binary.LittleEndian.AppendUint64(input, frame.Hi)
		input = binary.LittleEndian.AppendUint64(input, frame.Lo)
		rowCount += int64(frame.rowCount)
	}
	return fmt.Sprintf("%x-%d", xxh3.Hash128(input).Bytes(), rowCount), rowCount
}
