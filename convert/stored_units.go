package convert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// ErrUnknownUnit is the cause when a Parquet file has durations or periods for a numeric column
// whose unit the table has not recorded.
var ErrUnknownUnit = errors.New("the table has not recorded their unit")

const overwriteAsTextHint = "push all of the table's sources with --mode overwrite --evolve always, " +
	"which stores the column as text"

// storedUnit is the unit of a Parquet leaf that is read as its stored integers.
type storedUnit struct {
	columnName string
	path       string // as in schema.ParseHints.Units
	unit       string
	sourceName string // of the first file that has the leaf
	// isUnknown says that the table has numbers in the leaf, and no unit for them.
	isUnknown bool
}

// getLeafName returns the dotted name of the leaf.
func (u storedUnit) getLeafName() string { return u.columnName + u.path }

// ReadStoredUnits returns the units of the durations and periods that source stores in numeric columns of
// options.Target, in the form of [Target.StoredUnits]. It reads no row of Parquet.
func ReadStoredUnits(
	ctx context.Context, source Source, options ReadOptions, resources Resources,
) (map[string]string, error) {
	if options.Target != nil {
		target := *options.Target
		target.acceptsUnknownUnits = true
		options.Target = &target
	}
	in, err := Open(ctx, []Source{source}, options, resources)
	if err != nil {
		return nil, err
	}
	units := map[string]string{}
	for _, stored := range in.storedUnits {
		units[stored.getLeafName()] = stored.unit
	}
	return units, in.Close()
}

// recordUnit records that the named file supplies integers of the given unit for the leaf of c at pair.path.
// It returns an error if the table or an earlier file has another unit for that leaf.
func (in *Input) recordUnit(sourceName string, c *mappedColumn, pair leafPair, unit string) error {
	stored := storedUnit{columnName: c.Name, path: pair.path, unit: unit, sourceName: sourceName}
	name := stored.getLeafName()
	if c.tableHints != nil && !c.tableHints.Empty {
		tableUnit := c.tableHints.Units[pair.path]
		if tableUnit == "" {
			tableUnit = in.options.Target.StoredUnits[name]
		}
		if tableUnit != "" && tableUnit != unit {
			return fault.Conflict("column %q is %s in this file, and the table's numbers are %s",
				name, unit, fault.Printable(tableUnit)).At(sourceName, 0).
				WithHint("write the file again with the table's unit, or " + overwriteAsTextHint)
		}
		stored.isUnknown = tableUnit == "" && !in.options.Target.acceptsUnknownUnits
	}
	index := slices.IndexFunc(in.storedUnits, func(other storedUnit) bool {
		return other.columnName == c.Name && other.path == pair.path
	})
	if index < 0 {
		in.storedUnits = append(in.storedUnits, stored)
		return nil
	}
	earlier := in.storedUnits[index]
	if earlier.unit == unit {
		return nil
	}
	difference := fmt.Sprintf("column %q is %s in this file and %s in %s",
		name, unit, earlier.unit, fault.Printable(earlier.sourceName))
	if stored.isUnknown {
		return fault.Conflict("%s, and the table holds it as numbers", difference).At(sourceName, 0).
			WithHint(overwriteAsTextHint)
	}
	return fault.BadData("%s, and an option makes it numbers", difference).At(sourceName, 0).
		WithHint("leave the type of %s to the files, which makes it text", c.Name)
}

// checkUnitsKnown returns a conflict that wraps ErrUnknownUnit if the table has not recorded the unit of some leaf.
// Its hint names every such leaf, so that one more run resolves them all.
func (in *Input) checkUnitsKnown() error {
	unknown := slices.DeleteFunc(slices.Clone(in.storedUnits), func(stored storedUnit) bool { return !stored.isUnknown })
	if len(unknown) == 0 {
		return nil
	}
	flags := make([]string, len(unknown))
	for i, stored := range unknown {
		flags[i] = fault.FormatFlag("--stored-unit", stored.getLeafName()+"="+stored.unit)
	}
	first := unknown[0]
	return fault.Conflict("column %q is %s in this file and holds numbers in the table, and %w",
		first.getLeafName(), first.unit, ErrUnknownUnit).At(first.sourceName, 0).
		WithHint("if the table's earlier sources agree, give %s once; otherwise %s",
			strings.Join(flags, " "), overwriteAsTextHint)
}

// mergeUnits returns a copy of tableUnits, which may be nil, with the units that the input adds to the named column.
func (in *Input) mergeUnits(columnName string, tableUnits map[string]string) map[string]string {
	units := maps.Clone(tableUnits)
	for _, stored := range in.storedUnits {
		if stored.columnName != columnName {
			continue
		}
		if units == nil {
			units = map[string]string{}
		}
		units[stored.path] = stored.unit
	}
	return units
}
