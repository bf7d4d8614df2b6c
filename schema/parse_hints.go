package schema

// Conventions record how a column's earlier files formatted their values. A field is "" if no file has determined it,
// and "both" if the files disagree.
type Conventions struct {
	DateOrder        string `json:"date_order,omitempty"`
	DecimalSeparator string `json:"decimal_separator,omitempty"`
}

// ParseHints hold what a column's earlier files imply for parsing later ones.
// Ledgers store them as JSON, so the tags and the embedding of Conventions must not change.
type ParseHints struct {
	Conventions
	// Empty means that the column is a string only because it never had a value.
	Empty bool `json:"empty,omitempty"`
	// Keys are the original keys of nested fields, by dotted name, where they differ from the name.
	Keys map[string]string `json:"keys,omitempty"`
	// Units are the units of integers that were read from Parquet durations or periods, such as "duration[us]".
	// The key is "" for the column itself, and a path such as ".element" for a nested leaf.
	Units map[string]string `json:"units,omitempty"`
}
