// Package source resolves the names that a user gives into sources, reads them through package convert, and gives
// each an identity and a content hash. Start at [Resolve].
package source

import (
	"fmt"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/upload"
)

// Source is one file, object, stream or sequence of typed rows.
type Source struct {
	convert.Source
	// Location is nil for a stream and for typed rows.
	Location *upload.Location
	// Object is the listed version of an S3 object, and otherwise nil.
	Object *upload.Object

	// ContentHash is "" until ComputeHash has returned.
	ContentHash string
	// SheetName is that of the workbook's sheet that the source reads, or "" if it is unknown or there is no workbook.
	SheetName string

	hasher *contentHasher // nil until EnableHashing
}

// GetObjectVersion returns the ETag and size of an S3 object, which identify its content without a read.
// It returns "" for any other source. Source records store this string.
func (s *Source) GetObjectVersion() string {
	if s.Object == nil {
		return ""
	}
	return s.Object.FormatVersion()
}

// GetIdentity returns the name by which a table knows the source: its absolute path or its URL or, if it has no
// location, a prefix of its content hash. The latter is "" until ContentHash is set.
func (s *Source) GetIdentity() string {
	const hashPrefixLength = 16
	switch {
	case s.Location != nil:
		return FormatIdentity(*s.Location)
	case s.ContentHash != "":
		return fmt.Sprint("stream:", s.ContentHash[:hashPrefixLength])
	}
	return ""
}

// FormatIdentity returns the identity of the source at location.
func FormatIdentity(location upload.Location) string {
	if location.IsLocal() {
		return location.Dir()
	}
	return location.Canonical()
}
