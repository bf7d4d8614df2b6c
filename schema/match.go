package schema

// MatchHeaders returns, for each of headers, the index of its column in columns, or -1. A header matches a column with
// the same Header, or else the column whose Name is the header's name under [CleanNames]. No column is matched twice.
func MatchHeaders(columns []Column, headers []string) []int {
	indexesByHeader := make(map[string][]int, len(columns))
	indexesByName := make(map[string][]int, len(columns))
	for i, c := range columns {
		indexesByName[c.Name] = []int{i}
		if c.Header != "" {
			indexesByHeader[c.Header] = append(indexesByHeader[c.Header], i)
		}
	}
	isMatched := make([]bool, len(columns))
	claimColumn := func(candidates []int) int {
		for _, index := range candidates {
			if !isMatched[index] {
				isMatched[index] = true
				return index
			}
		}
		return -1
	}

	indexes := make([]int, len(headers))
	for i, header := range headers {
		indexes[i] = claimColumn(indexesByHeader[header])
	}
	for i, name := range CleanNames(headers) {
		if indexes[i] < 0 {
			indexes[i] = claimColumn(indexesByName[name])
		}
	}
	return indexes
}
