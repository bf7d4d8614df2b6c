package hive

import (
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/beltran/gohive/hiveserver"

	"github.com/s3hive/s3hive/engine"
)

const maxRowsPerFetch = 10_000

// streamResult passes the result of a finished operation to receiver, and returns the number of rows that it accepted.
func (e *Engine) streamResult(
	ctx context.Context, operation *hiveserver.TOperationHandle, receiver engine.Receiver,
) (rowCount int64, err error) {
	client := e.connection.client
	metadata, err := client.GetResultSetMetadata(ctx, &hiveserver.TGetResultSetMetadataReq{OperationHandle: operation})
	if err := checkResponse(metadata, err); err != nil || metadata.Schema == nil {
		return 0, err
	}
	if err := receiver.Columns(convertSchema(metadata.Schema)); err != nil {
		return 0, err
	}
	for {
		// A server may execute the query during a fetch, which no timeout can distinguish from a stall.
		e.connection.socket.SetFirstByteTimeout(0)
		request := &hiveserver.TFetchResultsReq{OperationHandle: operation, MaxRows: maxRowsPerFetch}
		response, err := client.FetchResults(ctx, request)
		if err := checkResponse(response, err); err != nil || response.Results == nil {
			return rowCount, err
		}
		rows, err := transposeColumns(response.Results.Columns)
		// Servers always report HasMoreRows as false, so only an empty batch ends the result.
		if err != nil || len(rows) == 0 {
			return rowCount, err
		}
		for _, row := range rows {
			if err := receiver.Row(row); err != nil {
				return rowCount, err
			}
			rowCount++
		}
	}
}

// convertSchema returns the columns of result with lower-case type names. A type that is not primitive becomes "string".
func convertSchema(result *hiveserver.TTableSchema) []engine.Column {
	columns := make([]engine.Column, len(result.Columns))
	for i, column := range result.Columns {
		columns[i] = engine.Column{Name: column.ColumnName, Type: "string"}
		if types := column.TypeDesc.Types; len(types) > 0 && types[0].PrimitiveEntry != nil {
			columns[i].Type = strings.ToLower(strings.TrimSuffix(types[0].PrimitiveEntry.Type.String(), "_TYPE"))
		}
	}
	return columns
}

// transposeColumns converts a columnar batch to rows of text cells. It returns an error if the column lengths differ.
func transposeColumns(columns []*hiveserver.TColumn) (rows [][]*string, err error) {
	for i, column := range columns {
		values := formatColumn(column)
		if i == 0 {
			rows = make([][]*string, len(values))
		}
		if len(values) != len(rows) {
			return nil, fmt.Errorf("HiveServer2 sent %d values for column %d, expected %d", len(values), i, len(rows))
		}
		for j, value := range values {
			rows[j] = append(rows[j], value)
		}
	}
	return rows, nil
}

// formatColumn returns the values of c as text, with nil for NULL. Binary values are encoded in Base64.
func formatColumn(c *hiveserver.TColumn) []*string {
	switch {
	case c.BoolVal != nil:
		return formatValues(c.BoolVal.Values, c.BoolVal.Nulls, strconv.FormatBool)
	case c.ByteVal != nil:
		return formatValues(c.ByteVal.Values, c.ByteVal.Nulls, formatInteger)
	case c.I16Val != nil:
		return formatValues(c.I16Val.Values, c.I16Val.Nulls, formatInteger)
	case c.I32Val != nil:
		return formatValues(c.I32Val.Values, c.I32Val.Nulls, formatInteger)
	case c.I64Val != nil:
		return formatValues(c.I64Val.Values, c.I64Val.Nulls, formatInteger)
	case c.DoubleVal != nil:
		return formatValues(c.DoubleVal.Values, c.DoubleVal.Nulls, formatDouble)
	case c.BinaryVal != nil:
		return formatValues(c.BinaryVal.Values, c.BinaryVal.Nulls, base64.StdEncoding.EncodeToString)
	case c.StringVal != nil:
		return formatValues(c.StringVal.Values, c.StringVal.Nulls, strings.Clone)
	}
	return nil
}

// thriftValue is the set of element types of a Thrift column.
type thriftValue interface {
	bool | int8 | int16 | int32 | int64 | float64 | []byte | string
}

// formatValues applies format to each of values, and returns nil for those whose bit is set in nullBitmap.
// The bitmap starts at the least significant bit, and may omit trailing zero bytes.
func formatValues[T thriftValue](values []T, nullBitmap []byte, format func(T) string) []*string {
	cells := make([]*string, len(values))
	for i, value := range values {
		if i/8 >= len(nullBitmap) || nullBitmap[i/8]>>(i%8)&1 == 0 {
			cells[i] = new(format(value))
		}
	}
	return cells
}

func formatInteger[T int8 | int16 | int32 | int64](n T) string {
	return strconv.FormatInt(int64(n), 10)
}

// formatDouble formats x with the fewest digits that identify it, and uses an exponent only if its magnitude is below
// 1e-6 or at least 1e21. Like the engines, it writes infinities as "Infinity" and "-Infinity".
func formatDouble(x float64) string {
	if magnitude := math.Abs(x); magnitude == 0 || magnitude >= 1e-6 && magnitude < 1e21 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.TrimPrefix(strings.Replace(strconv.FormatFloat(x, 'g', -1, 64), "Inf", "Infinity", 1), "+")
}
