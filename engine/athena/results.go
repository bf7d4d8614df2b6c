package athena

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/athena"
	"github.com/aws/aws-sdk-go-v2/service/athena/types"

	"github.com/s3hive/s3hive/engine"
)

// maxRowsPerPage is Athena's limit for GetQueryResults.
const maxRowsPerPage = 1000

// streamResult passes the result of a successful query to receiver, which may be nil, one page at a time.
// It omits the header row that precedes the result of a DML statement, and sets Rows and RowsWritten in stats.
func (e *Engine) streamResult(
	ctx context.Context, queryID string, statementType types.StatementType, receiver engine.Receiver, stats *engine.Stats,
) error {
	var columns []engine.Column
	request := &sdk.GetQueryResultsInput{QueryExecutionId: &queryID, MaxResults: aws.Int32(maxRowsPerPage)}
	for {
		page, err := e.client.GetQueryResults(ctx, request, retryNetworkErrors)
		if err != nil {
			return cmp.Or(ctx.Err(), e.wrapError("GetQueryResults", err))
		}
		stats.RowsWritten = max(stats.RowsWritten, aws.ToInt64(page.UpdateCount))
		if page.ResultSet == nil {
			return nil
		}
		rows := page.ResultSet.Rows
		if isFirstPage := request.NextToken == nil; isFirstPage {
			columns = convertColumns(page.ResultSet.ResultSetMetadata)
			if statementType == types.StatementTypeDml && len(rows) > 0 && isHeaderRow(rows[0], columns) {
				rows = rows[1:]
			}
			if receiver != nil && len(columns) > 0 {
				if err := receiver.Columns(columns); err != nil {
					return err
				}
			}
		}
		stats.Rows += int64(len(rows))
		if receiver != nil && len(columns) > 0 {
			if err := deliverRows(rows, len(columns), receiver); err != nil {
				return err
			}
		}
		if aws.ToString(page.NextToken) == "" {
			return nil
		}
		request.NextToken = page.NextToken
	}
}

// convertColumns returns the names and types of the columns in metadata, which may be nil.
func convertColumns(metadata *types.ResultSetMetadata) []engine.Column {
	if metadata == nil {
		return nil
	}
	var columns []engine.Column
	for _, info := range metadata.ColumnInfo {
		columns = append(columns, engine.Column{Name: aws.ToString(info.Name), Type: aws.ToString(info.Type)})
	}
	return columns
}

// isHeaderRow reports whether the cells of row equal the names of columns.
func isHeaderRow(row types.Row, columns []engine.Column) bool {
	return slices.EqualFunc(row.Data, columns, func(cell types.Datum, column engine.Column) bool {
		return aws.ToString(cell.VarCharValue) == column.Name
	})
}

// deliverRows passes rows to receiver, each truncated or padded with NULL to columnCount cells.
// DESCRIBE needs the padding, because it returns a whole row in the first cell.
func deliverRows(rows []types.Row, columnCount int, receiver engine.Receiver) error {
	for _, row := range rows {
		cells := make([]*string, columnCount)
		for i, cell := range row.Data[:min(len(row.Data), columnCount)] {
			cells[i] = cell.VarCharValue
		}
		if err := receiver.Row(cells); err != nil {
			return err
		}
	}
	return nil
}
