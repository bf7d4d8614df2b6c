package schema

import (
	"slices"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/fault"
)

// PartitionField is a partition key whose value is computed from each row.
type PartitionField struct {
	Name string `json:"name"`
	// Column is the name of the column that gives the value. If Unit is empty, it equals Name, and the data files
	// do not contain that column.
	Column string `json:"column"`
	// Unit is "year", "month", "day" or "hour" for a key that is derived from a date or timestamp.
	Unit string `json:"unit,omitempty"`
	// Timezone is the IANA zone in which a key is derived from a timestamp. Empty means UTC.
	Timezone string `json:"timezone,omitempty"`
}

// unitLayouts maps each unit to the time layout of its key values.
var unitLayouts = map[string]string{"year": "2006", "month": "2006-01", "day": "2006-01-02", "hour": "2006-01-02-15"}

// PartitionFieldSyntaxHint is the hint of an invalid --partition-by.
const PartitionFieldSyntaxHint = "give a column's name, or a key such as 'dt=day(created_at)' with year, month, day or hour"

// ParsePartitionField parses a value of --partition-by: "col", or "name=day(col)" with year, month, day or hour.
// Its errors are usage errors.
func ParsePartitionField(text string) (PartitionField, error) {
	name, call, isDerived := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	key := PartitionField{Name: name, Column: name}
	if !isDerived {
		return key, key.Validate()
	}
	unit, argument, _ := strings.Cut(call, "(")
	argument, isClosed := strings.CutSuffix(strings.TrimSpace(argument), ")")
	key.Unit = strings.ToLower(strings.TrimSpace(unit))
	key.Column = strings.TrimSpace(argument)
	if !isClosed || key.Unit == "" {
		return key, fault.Usage("--partition-by cannot read %s", fault.Quote(text)).
			WithHint("%s; a fixed value goes in --partition", PartitionFieldSyntaxHint)
	}
	key.Name = strings.ToLower(name)
	return key, key.Validate()
}

// Validate returns a usage error if the name, the unit or the time zone of k is invalid for every input.
func (k PartitionField) Validate() error {
	switch {
	case k.Name == "" || k.Column == "":
		return fault.Usage("--partition-by has a key with no name or no column").WithHint(PartitionFieldSyntaxHint)
	case k.Unit == "":
		return nil
	case unitLayouts[k.Unit] == "":
		return fault.Usage("--partition-by has no function %s", fault.Quote(k.Unit)).WithHint(PartitionFieldSyntaxHint)
	case CleanName(k.Name) != k.Name:
		return fault.Usage("--partition-by cannot name a key %s", fault.Quote(k.Name)).
			WithHint("use lower-case letters, digits and _")
	}
	_, err := k.LoadTimezone()
	return err
}

// GetTimeLayout returns the layout, as in package time, of a derived key's values.
func (k PartitionField) GetTimeLayout() string { return unitLayouts[k.Unit] }

// LoadTimezone returns the zone in which the key is derived, or a usage error.
func (k PartitionField) LoadTimezone() (*time.Location, error) {
	zone, err := time.LoadLocation(k.Timezone)
	if err != nil || zone == time.Local { // "Local" would make the table depend on the machine.
		return nil, fault.Usage("--timezone %s is not a known zone", fault.Quote(k.Timezone)).
			WithHint("give a name such as Europe/Berlin or UTC")
	}
	return zone, nil
}

// FindColumn returns the index of the key's column in columns, or -1.
// It matches k.Column by name, then by header, then by its cleaned name.
func (k PartitionField) FindColumn(columns []Column) int {
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == k.Column }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Header == k.Column }); i >= 0 {
		return i
	}
	cleanName := CleanName(k.Column)
	return slices.IndexFunc(columns, func(c Column) bool { return c.Name == cleanName })
}
