package cli

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// passwordVariable is the environment variable with the password for Hive and Trino. It has no flag.
const passwordVariable = "S3HIVE_PASSWORD"

// flagCategory is a heading in the help. Its methods declare the flags that the help lists under that heading.
// In a usage text, the word in backticks is the placeholder for the value.
type flagCategory string

func (c flagCategory) newString(target *string, name, usage string) *cli.StringFlag {
	return &cli.StringFlag{Category: string(c), Name: name, Usage: usage, Destination: target}
}

func (c flagCategory) newBool(target *bool, name, usage string) *cli.BoolFlag {
	return &cli.BoolFlag{Category: string(c), Name: name, Usage: usage, Destination: target, DisableDefaultText: true}
}

// newList declares a repeatable flag, which appends each value to target.
func (c flagCategory) newList(target *stringList, name, usage string) *cli.GenericFlag {
	return &cli.GenericFlag{Category: string(c), Name: name, Usage: usage + " (repeatable)", Destination: target}
}

// newEnvString declares a string flag that an S3HIVE_* environment variable also sets.
// Use it for settings that stay the same across commands.
func (c flagCategory) newEnvString(target *string, name, usage string) *cli.StringFlag {
	flag := c.newString(target, name, usage)
	flag.EnvVars = []string{getVariableName(name)}
	return flag
}

// newEnvBool declares a boolean flag that an S3HIVE_* environment variable also sets.
func (c flagCategory) newEnvBool(target *bool, name, usage string) *cli.BoolFlag {
	flag := c.newBool(target, name, usage)
	flag.EnvVars = []string{getVariableName(name)}
	return flag
}

// getVariableName returns the environment variable of a flag, such as S3HIVE_TEMP_DIR for "temp-dir".
func getVariableName(flagName string) string {
	return "S3HIVE_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

// stringList holds the unmodified values of a repeatable flag.
// The slice flags of urfave/cli are unsuitable because they split values at commas and trim them.
type stringList []string

func (l *stringList) Set(value string) error {
	*l = append(*l, value)
	return nil
}

func (l *stringList) String() string { return strings.Join(*l, " ") }

// splitAtCommas returns the comma-separated items of all values, without surrounding white space.
func (l *stringList) splitAtCommas() []string {
	var items []string
	for _, value := range *l {
		for item := range strings.SplitSeq(value, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}

// cutFunc is strings.Cut or strings.CutLast.
type cutFunc func(text, separator string) (before, after string, found bool)

// parsePairs splits each value into a key and a value at the "=" that cut finds. It returns a usage error, which names
// flag and the expected syntax, if a key is missing or has two different values.
func (l *stringList) parsePairs(flag, syntax string, cut cutFunc) (map[string]string, error) {
	pairs := make(map[string]string, len(*l))
	for _, pair := range *l {
		key, value, found := cut(pair, "=")
		if !found || key == "" {
			return nil, fault.Usage("%s takes %s (got %s)", flag, syntax, fault.Quote(pair))
		}
		if previous, ok := pairs[key]; ok && previous != value {
			return nil, fault.Usage("%s gives %s two values", flag, fault.Quote(key)).WithHint("give one of them")
		}
		pairs[key] = value
	}
	return pairs, nil
}

// parseIntFlag parses text, the value of flag, into *target. It does nothing if text is empty, and returns a usage
// error unless text is an integer from minValue to maxValue.
func parseIntFlag(target *int, flag, text string, minValue, maxValue int) error {
	if text == "" {
		return nil
	}
	value, err := strconv.Atoi(text)
	if err != nil || value < minValue || value > maxValue {
		return fault.Usage("%s takes a number from %d to %d (got %s)", flag, minValue, maxValue, fault.Quote(text))
	}
	*target = value
	return nil
}

func isEmptyString(text string) bool { return text == "" }
