// Package convert reads tabular files as typed columns, and writes those as Parquet or delimited text.
// Call [Open], then [Input.Write], or [Input.InferTypes] for the column types alone, and finally [Input.Close].
//
// Types are estimated from samples, and every value is checked while it is converted. If one does not fit,
// the pass continues only to collect type statistics, and a second pass converts with the final types.
//
// The supported input formats are listed in formats.go.
package convert
