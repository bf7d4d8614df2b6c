package cli

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/s3hive/s3hive/internal/fault"
)

// flagSet collects the flags of a command line. It exists because urfave/cli keeps only the last value of a
// flag that is not repeatable.
type flagSet struct {
	// args has each flag as one argument, --name=value.
	args []string
	// values has the value of each flag that is not repeatable, by its long name.
	values map[string]string
}

// addFlag records one occurrence of a flag. A second value for a flag that is not repeatable is a usage error,
// which omits the values because they may be secrets.
func (s *flagSet) addFlag(flag cli.DocGenerationFlag, value string) error {
	name := flag.Names()[0]
	if !isRepeatable(flag) {
		previous, isRepeated := s.values[name]
		if isRepeated && previous != value {
			return fault.Usage("--%s is given twice, with different values", name).WithHint("give --%s once", name)
		}
		s.values[name] = value
	}
	s.args = append(s.args, "--"+name+"="+value)
	return nil
}

func isRepeatable(flag cli.Flag) bool {
	_, isList := flag.(*cli.GenericFlag)
	return isList
}

// parseInlineValue returns the value in an argument such as --name=value. For a boolean flag, it returns
// "true" or "false".
func parseInlineValue(flag cli.DocGenerationFlag, arg string) string {
	_, value, hasValue := strings.Cut(arg, "=")
	if flag.TakesValue() {
		return value
	}
	isSet, _ := strconv.ParseBool(value) // isValidBoolArgument has checked the syntax.
	return strconv.FormatBool(isSet || !hasValue)
}
