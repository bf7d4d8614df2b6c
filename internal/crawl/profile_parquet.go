package crawl

import (
	"context"
	"strings"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/fault"
	parquetformat "github.com/s3hive/s3hive/internal/format/parquet"
	"github.com/s3hive/s3hive/schema"
)

// profileParquet reads the columns and the row count from the footer of source.
// It returns an empty profile for a file without columns.
func profileParquet(ctx context.Context, source convert.Source) (fileProfile, error) {
	file, err := source.Open(ctx)
	if err != nil {
		return fileProfile{}, err
	}
	defer file.Close()
	footer, err := parquetformat.ReadFooter(source.Name, file, source.Size)
	if err != nil || len(footer.Fields) == 0 {
		return fileProfile{}, err
	}
	if err := lowercaseFieldNames(footer.Fields, false); err != nil {
		return fileProfile{}, err
	}
	profile := fileProfile{Format: convert.FormatParquet, RowCount: footer.Rows}
	for _, field := range footer.Fields {
		profile.ParquetColumns = append(profile.ParquetColumns, schema.Column{Name: field.Name, Type: field.Type})
	}
	return profile, nil
}

// lowercaseFieldNames converts the names of fields and of their nested fields to lower case, in place, as catalogs do.
// Engines find Parquet columns by name, so no other change is possible, and an invalid or duplicate name is bad data.
// isNested is false for top-level columns.
func lowercaseFieldNames(fields []schema.Field, isNested bool) error {
	for i := range fields {
		name := strings.ToLower(fields[i].Name)
		if !isValidCatalogName(name) || isNested && name != schema.CleanFieldName(name) {
			return fault.BadData("%s cannot be a name in a catalog", fault.Quote(fields[i].Name))
		}
		if findFieldIndex(fields[:i], name) >= 0 {
			return fault.BadData("two names differ from %s only by case", fault.Quote(name))
		}
		fields[i].Name = name
		if err := lowercaseFieldNames(fields[i].Type.Fields, true); err != nil {
			return err
		}
	}
	return nil
}

// isValidCatalogName reports whether name is not empty, and has no control character, surrounding white space,
// or punctuation that a catalog reserves.
func isValidCatalogName(name string) bool {
	return name != "" && !strings.ContainsAny(name, ".,:;`") && name == strings.TrimSpace(fault.Printable(name))
}
