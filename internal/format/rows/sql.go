package rows

import (
	"cmp"
	"database/sql"
	"reflect"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// NewSQLStream returns a Stream of the result of a query, with the column types that the driver reports. The caller closes rows.
// It returns a usage error if rows is nil or closed, if Next was already called, or if a column has no supported type.
func NewSQLStream(rows *sql.Rows) (*Stream, error) {
	columns, err := getQueryColumns(rows)
	if err != nil {
		return nil, err
	}
	s := newStream()
	// Each scan target is a pointer to a pointer, which Scan sets to nil for NULL. cells has the same pointers.
	cells := make([]reflect.Value, len(columns))
	scanTargets := make([]any, len(columns))
	for i, c := range columns {
		typeName, _, _ := strings.Cut(strings.ToUpper(c.DatabaseTypeName()), "(")
		scanType, declaredType := selectScanType(c, typeName)
		cellType := reflect.PointerTo(scanType)
		encoder, err := s.compileType(cellType, fieldPosition{path: c.Name(), def: 1, tagType: declaredType})
		if err != nil {
			return nil, fault.Usage("%w", err).WithHint("cast it to text in the query")
		}
		if typeName == "TIMESTAMP" || typeName == "DATETIME" { // These are local times, not instants.
			s.lastLeaf.vector.IsUTC = false
		}
		encoder.name = c.Name()
		s.columns = append(s.columns, encoder)
		cells[i] = reflect.New(cellType)
		scanTargets[i] = cells[i].Interface()
	}
	s.encodeRows = func() error {
		for rows.Next() {
			rowErr := s.scanRow(rows, cells, scanTargets)
			if err := s.finishRowUnlessStopped(rowErr); err != nil {
				return err
			}
		}
		return rows.Err()
	}
	return s, nil
}

// getQueryColumns returns the columns of rows. It returns a usage error if rows is nil, is closed or has no columns,
// or if Next was already called. If the query failed, it returns the error of the query.
func getQueryColumns(rows *sql.Rows) ([]*sql.ColumnType, error) {
	const hint = "pass the rows of a SELECT, straight from Query"
	if rows == nil {
		return nil, fault.Usage("the query's rows are nil").WithHint(hint)
	}
	columns, err := rows.ColumnTypes()
	if err != nil {
		if queryErr := rows.Err(); queryErr != nil {
			return nil, queryErr
		}
		return nil, fault.Usage("%w", err).WithHint(hint)
	}
	if len(columns) == 0 {
		return nil, fault.Usage("the query has no columns").WithHint(hint)
	}
	// Scan succeeds only after a call of Next.
	if err := rows.Scan(slices.Repeat([]any{new(any)}, len(columns))...); err == nil {
		return nil, fault.Usage("Next was called on the query's rows, so some would be missing").WithHint(hint)
	}
	return columns, nil
}

// scanRow scans the current row of rows into scanTargets and appends it to the vectors. cells has the reflect.Value of
// each scan target. A failed scan is a service error if the query failed, and otherwise bad data.
func (s *Stream) scanRow(rows *sql.Rows, cells []reflect.Value, scanTargets []any) *fault.Error {
	if err := rows.Scan(scanTargets...); err != nil {
		if rows.Err() != nil {
			return fault.Service("%w", err)
		}
		return fault.BadData("%w", err).WithHint("cast the column to text in the query")
	}
	for i, cell := range cells {
		if err := s.columns[i].encode(cell.Elem(), 0); err != nil {
			return err
		}
	}
	return nil
}

// fallbackScanTypes has the Go type for each database type name, for a column whose driver reports no scan type.
// SQLite's drivers derive it from the first row, and so have none if that value is NULL or there is no row.
var fallbackScanTypes = map[string]reflect.Type{
	"INT":      reflect.TypeFor[int64](),
	"INTEGER":  reflect.TypeFor[int64](),
	"BIGINT":   reflect.TypeFor[int64](),
	"SMALLINT": reflect.TypeFor[int64](),
	"REAL":     reflect.TypeFor[float64](),
	"FLOAT":    reflect.TypeFor[float64](),
	"DOUBLE":   reflect.TypeFor[float64](),
	"BOOLEAN":  reflect.TypeFor[bool](),
}

// selectScanType returns the Go type into which the column c is scanned. typeName is the database's name of its type,
// in upper case and without parameters. declaredType is the column type, or nil if it follows from scanType.
func selectScanType(c *sql.ColumnType, typeName string) (scanType reflect.Type, declaredType *schema.Type) {
	stringType := reflect.TypeFor[string]()
	scanType = c.ScanType()
	if scanType == nil || scanType.Kind() == reflect.Interface {
		scanType = cmp.Or(fallbackScanTypes[typeName], stringType)
	} else if scanType == timeType || scanType == reflect.TypeFor[sql.NullTime]() {
		scanType = reflect.TypeFor[sqlTimestamp]()
	}
	isBinary := typeName == "BYTEA" || typeName == "BIT" && isBytes(scanType) ||
		strings.Contains(typeName, "BLOB") || strings.Contains(typeName, "BINARY")
	switch {
	case typeName == "NUMERIC" || typeName == "DECIMAL": // Some drivers would round these to a float.
		return stringType, new(getDecimalType(c))
	case typeName == "DATE":
		return scanType, &schema.Type{Kind: schema.Date}
	case typeName == "TIME":
		return reflect.TypeFor[sqlTime](), nil
	case typeName == "TIMETZ":
		return reflect.TypeFor[sqlTimeTZ](), nil
	case typeName == "FLOAT4":
		return reflect.TypeFor[float32](), nil
	case typeName == "FLOAT8" || scanType == reflect.TypeFor[float64]():
		return reflect.TypeFor[sqlDouble](), nil
	case isBinary:
		return reflect.TypeFor[[]byte](), nil
	case isBytes(scanType):
		return stringType, nil
	}
	return scanType, nil
}

// getDecimalType returns the decimal type with the precision and scale of c. If the driver reports none, or one that
// engines do not support, it returns a decimal without a precision, so that the values determine it.
func getDecimalType(c *sql.ColumnType) schema.Type {
	precision, scale, ok := c.DecimalSize()
	if ok && precision > 0 && precision <= schema.MaxPrecision && scale >= 0 && scale <= precision {
		return schema.DecimalOf(int(precision), int(scale))
	}
	return schema.Type{Kind: schema.Decimal}
}
