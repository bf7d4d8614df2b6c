package catalog

import (
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/schema"
)

// The table parameters that store stamps.
const (
	// StampKey identifies the commit whose columns the table has.
	StampKey = schema.ReservedKeyPrefix + "commit"
	// PartitionStampKey identifies the commit up to which all partitions are declared. It is written last.
	PartitionStampKey = schema.ReservedKeyPrefix + "partitions"
)

// Stamp identifies a commit by the ID of its ledger and its number in that ledger.
type Stamp struct {
	Ledger string
	Commit int64
}

// ParseStamp parses the result of [Stamp.String]. It returns the zero stamp for any other text.
func ParseStamp(text string) Stamp {
	number, ledger, found := strings.Cut(text, "@")
	commit, err := strconv.ParseInt(number, 10, 64)
	if !found || err != nil {
		return Stamp{}
	}
	return Stamp{Ledger: ledger, Commit: commit}
}

// String formats s as COMMIT@LEDGER, which is how table parameters store it.
func (s Stamp) String() string { return strconv.FormatInt(s.Commit, 10) + "@" + s.Ledger }

// IsZero reports whether s identifies no commit.
func (s Stamp) IsZero() bool { return s == Stamp{} }

// Covers reports whether s identifies the same commit as other, or a later commit of the same ledger.
// It returns false if either stamp is zero.
func (s Stamp) Covers(other Stamp) bool {
	return !s.IsZero() && !other.IsZero() && s.Ledger == other.Ledger && s.Commit >= other.Commit
}
