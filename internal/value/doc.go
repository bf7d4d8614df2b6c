// Package value parses and formats single values: numbers, dates and timestamps.
//
// [Number.Parse] and [Time.Parse] accept every format that is detected automatically, and [ParseLayout] prepares a
// format that the user specifies. [ParseMantissa], [ParseISOTimestamp] and the other functions that take a pointer
// are fast paths for the most common formats. [AppendWord] and [AppendDecimal] format values as text.
package value
