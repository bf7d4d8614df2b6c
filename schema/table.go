package schema

import (
	"fmt"
	"strings"

	"github.com/s3hive/s3hive/internal/lazy"
)

// Table is the description of a table from which DDL and catalog entries are generated.
type Table struct {
	Name     TableName `json:"name"`
	Location string    `json:"location"` // An s3://, s3a://, s3n:// or file:// URL, not percent-encoded.
	Columns  []Column  `json:"columns"`
	// PartitionKeys are not among Columns.
	PartitionKeys []Column          `json:"partition_keys,omitempty"`
	Storage       Storage           `json:"storage"`
	Comment       string            `json:"comment,omitempty"`
	Properties    map[string]string `json:"properties,omitempty"`
}

// Column is one column of a table.
type Column struct {
	Name    string `json:"name"`
	Type    Type   `json:"type"`
	Header  string `json:"header,omitempty"` // The column's name in the input.
	Comment string `json:"comment,omitempty"`
}

// TableName is a table's name within a catalog.
type TableName struct {
	Database string
	Table    string
}

// maxNamePartLength is the limit of catalogs for the name of a database or a table.
const maxNamePartLength = 255

var namePartPattern = lazy.Regexp(`^[a-z0-9_][a-z0-9_-]*$`)

// ParseTableName parses "db.table", or "table" for a table in the database "default".
// The result is in lower case, as catalogs store it.
func ParseTableName(text string) (TableName, error) {
	database, table, hasDot := strings.Cut(strings.ToLower(text), ".")
	if !hasDot {
		table = database
		database = "default"
	}
	if !isValidNamePart(database) || !isValidNamePart(table) {
		return TableName{}, fmt.Errorf(
			"%q is not a table name: write db.table, each part of up to %d letters a-z, digits, _ or -",
			text, maxNamePartLength)
	}
	return TableName{database, table}, nil
}

// isValidNamePart reports whether name, in lower case, is a valid name for a database or a table.
func isValidNamePart(name string) bool {
	return len(name) <= maxNamePartLength && namePartPattern().MatchString(name)
}

// String returns "db.table", without quotes.
func (n TableName) String() string { return n.Database + "." + n.Table }

// MarshalText returns "db.table".
func (n TableName) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText parses "db.table".
func (n *TableName) UnmarshalText(text []byte) (err error) {
	*n, err = ParseTableName(string(text))
	return err
}
