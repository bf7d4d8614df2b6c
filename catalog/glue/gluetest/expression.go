package gluetest

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/s3hive/s3hive/internal/lazy"
)

// expressionToken matches a quoted literal or a word, so that a key's name inside a literal is not a word.
var expressionToken = lazy.Regexp(`'[^']*'|[\pL\pN_]+`)

// filterableTypes are the key types that GetPartitions documents, and the two other text types.
var filterableTypes = []string{
	"string", "char", "varchar", "date", "timestamp", "tinyint", "smallint", "int", "bigint", "long", "decimal",
}

// checkExpression fails as Glue does when it converts every partition's value for each key that the
// expression names. The fake does not evaluate the expression, so a call that passes returns all partitions.
func (t *table) checkExpression(expression string) error {
	tokens := expressionToken().FindAllString(strings.ToLower(expression), -1)
	for i, key := range t.input.PartitionKeys {
		if !slices.Contains(tokens, *key.Name) {
			continue
		}
		if !slices.Contains(filterableTypes, trimTypeParameters(*key.Type)) {
			return newAPIError(codeInvalidInput, "an expression cannot use a key of type "+*key.Type)
		}
		for _, partition := range t.partitions {
			if value := partition.Values[i]; !hasType(value, *key.Type) {
				return newAPIError("InvalidStateException",
					fmt.Sprintf("the value %q of key %s is not of type %s", value, *key.Name, *key.Type))
			}
		}
	}
	return nil
}

// trimTypeParameters returns typeName without its parameters, such as "decimal" for "decimal(9,2)".
func trimTypeParameters(typeName string) string {
	base, _, _ := strings.Cut(typeName, "(")
	return base
}

// hasType reports whether Glue can convert a partition value to a key's type.
func hasType(value, typeName string) bool {
	var err error
	switch trimTypeParameters(typeName) {
	case "tinyint", "smallint", "int", "bigint", "long":
		_, err = strconv.ParseInt(value, 10, 64)
	case "decimal":
		_, _, err = new(big.Float).Parse(value, 10)
	case "date":
		_, err = time.Parse(time.DateOnly, value)
	case "timestamp":
		_, err = time.Parse(time.DateTime, value)
	}
	return err == nil
}
