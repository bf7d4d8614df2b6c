package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/s3hive/s3hive/schema"
)

func TestHintsWorkAsPrinted(t *testing.T) {
	cases := slices.Concat(listNullCases(), listTypeCases(), listNonDataRowCases(), listTableCases(),
		listTextCases(), listJSONCases(), listWorkbookCases(t), listOptionCases())
	for _, c := range cases {
		for _, command := range c.listCommands() {
			t.Run(c.name+"/"+command, func(t *testing.T) { c.followHint(t, command) })
		}
	}
}

func listNullCases() []hintCase {
	manyCountries := strings.Repeat("DE,1\n", 40)
	return []hintCase{
		{name: "placeholder", input: "v\n1\n2\n-\n", message: "is not a number",
			expected: []string{"v:bigint | 1 | 2 | ", "v:string | 1 | 2 | -"}},
		{name: "placeholders that need quotes", input: "v\n1\n2\n3\n--\n?\nnot available\n", message: "is not a number",
			expected: []string{"v:bigint | 1 | 2 | 3 |  |  | ", "v:string | 1 | 2 | 3 | -- | ? | not available"}},
		{name: "placeholder beside default NULL markers", input: "v,w\n1,\\N\n2,5\n-,6\nn/a,7\n",
			message:  "is not a number",
			expected: []string{"v:bigint w:bigint | 1, | 2,5 | ,6 | ,7", "v:string w:bigint | 1, | 2,5 | -,6 | n/a,7"}},
		{name: "placeholder after --null", input: "v\n1\n2\n-\nx\n", flags: "--null x", message: "is not a number",
			expected: []string{"v:bigint | 1 | 2 |  | ", "v:string | 1 | 2 | - | "}},
		{name: "default NULL marker that is a country", input: "c,v\nNA,1\nDE,NA\nFR,-\n", message: "is not a number",
			expected: []string{"c:string v:string | NA,1 | DE,NA | FR,-"}},
		{name: "default NULL marker that is a late country", input: "c,v\n" + manyCountries + "NA,NA\nFR,-\n",
			message:  "is not a number",
			expected: []string{"c:string v:string" + strings.Repeat(" | DE,1", 40) + " | NA,NA | FR,-"}},
		{name: "accounting negative", input: "v\n10.5\n3\n\"(1,200.50)\"\n", message: "is not a number",
			expected: []string{`v:string | 10.5 | 3 | "(1,200.50)"`},
			corrections: []correction{{pattern: "correct the value", input: "v\n10.5\n3\n-1200.50\n",
				expected: "v:double | 10.5 | 3.0 | -1200.5"}}},
		{name: "placeholder and a value", input: "v\n1\n2\n-\n9fa2c\n", message: "is not a number",
			expected: []string{"v:string | 1 | 2 | - | 9fa2c"}},
		{name: "forced type and a placeholder", input: "v,w\n1,NA\n-,2\n?,3\n", flags: "--type v=int",
			message:  "does not fit int",
			expected: []string{"v:int w:string | 1,NA", "v:int w:bigint | 1, | ,2 | ,3"}},
		{name: "forced type and a value", input: "v\n1\n2.5\n", flags: "--type v=int", message: "does not fit int",
			expected:    []string{"v:int | 1"},
			corrections: []correction{{pattern: "remove the column's type", expected: "v:double | 1.0 | 2.5"}}},
	}
}

func listTypeCases() []hintCase {
	const digits40 = "1234567890123456789012345678901234567891"
	manyNumbers := strings.Repeat("1.5\n", 100)
	return []hintCase{
		{name: "date order", input: "v\n01/02/2025\n", message: "month first",
			expected: []string{"v:date | 2025-02-01", "v:date | 2025-01-02"}},
		{name: "forced date order", input: "v\n01/02/2025\n", flags: "--type v=date", message: "month first",
			expected: []string{"v:date | 2025-02-01", "v:date | 2025-01-02"}},
		{name: "both orders", input: "v\n13/01/2025\n01/14/2025\n", message: "another order",
			expected: []string{"v:date | 2025-01-13 | 2025-01-14", "v:string | 13/01/2025 | 01/14/2025"}},
		{name: "both orders with times", input: "v\n13/01/2025 08:30\n01/14/2025\n", message: "another order",
			expected: []string{"v:timestamp | 2025-01-13 08:30:00 | 2025-01-14 00:00:00",
				"v:string | 13/01/2025 08:30 | 01/14/2025"}},
		{name: "both orders and an ambiguous date", input: "v\n13/01/2025\n01/14/2025\n01/02/2025\n",
			flags: "--date-order dmy", message: "another order",
			expected: []string{"v:string | 13/01/2025 | 01/14/2025 | 01/02/2025"}},
		{name: "both orders forced", input: "v\n13/01/2025\n01/14/2025\n01/02/2025\n", flags: "--type v=date",
			message: "another order",
			corrections: []correction{{pattern: "in one order", flags: "--type v=date",
				input: "v\n13/01/2025\n01/02/2025\n", expected: "v:date | 2025-01-13 | 2025-02-01"}}},
		{name: "short year", input: "v\n01/02/25\n03/04/25 08:30\n", message: "two digits",
			expected: []string{"v:timestamp | 2025-02-01 00:00:00 | 2025-04-03 08:30:00",
				"v:timestamp | 2025-01-02 00:00:00 | 2025-03-04 08:30:00"}},
		{name: "short year that proves its order", input: "v\n01/02/25\n1/31/25\n", message: "two digits",
			expected: []string{"v:date | 2025-01-02 | 2025-01-31"}},
		{name: "short year after --date-order", input: "v\n01/02/25\n", flags: "--date-order dmy",
			message:  "two digits",
			expected: []string{"v:date | 2025-02-01"}},
		{name: "short year after --date-format", input: "v\n01/02/25\n1/31/25\n", flags: "--date-format %d/%m/%y",
			message:  "two digits",
			expected: []string{"v:string | 01/02/25 | 1/31/25"}},
		{name: "short year with a month name", input: "v\n31-Jan-25\n30.01.25\n", message: "two digits",
			expected: []string{"v:date | 2025-01-31 | 2025-01-30"}},
		{name: "mixed zones", input: "v\n2025-01-01 08:00:00\n2025-01-01T09:00:00Z\n", message: "time zone",
			expected: []string{"v:timestamp | 2025-01-01 07:00:00 | 2025-01-01 09:00:00"}},
		{name: "skipped time", input: "v\n2025-03-30 02:30:00\n2025-01-01 08:00:00\n",
			flags: "--timezone Europe/Berlin", message: "UTC offset changed",
			expected: []string{"v:timestamp | 2025-01-01 07:00:00"},
			corrections: []correction{{pattern: "correct --timezone", flags: "--timezone UTC",
				expected: "v:timestamp | 2025-03-30 02:30:00 | 2025-01-01 08:00:00"}}},
		{name: "nanoseconds", input: "v\n2025-01-01 00:00:00.123456789\n", message: "finer than a microsecond",
			expected: []string{"v:timestamp | 2025-01-01 00:00:00.123456", "v:string | 2025-01-01 00:00:00.123456789"}},
		{name: "unproven separator", input: "v;w\n1,234;x\n", message: "decimal separator",
			expected: []string{"v:bigint w:string | 1234,x", "v:double w:string | 1.234,x"}},
		{name: "address", input: "v\n192.168.100.101\n", message: "decimal separator",
			expected: []string{"v:bigint | 192168100101", "v:string | 192.168.100.101"}},
		{name: "address after --decimal-separator", input: "v\n192.168.100.101\n", flags: "--decimal-separator .",
			message:  "decimal separator",
			expected: []string{"v:string | 192.168.100.101"}},
		{name: "both separators", input: "v;w\n1.5;x\n2,5;x\n", message: "another decimal separator",
			expected: []string{"v:double w:string | 1.5,x | 2.5,x", `v:string w:string | 1.5,x | "2,5",x`}},
		{name: "both separators and many digits", input: "v;w\n1.5;x\n12345678901234567890,5;x\n",
			message: "another decimal separator",
			expected: []string{"v:decimal(38,1) w:string | 1.5,x | 12345678901234567890.5,x",
				`v:string w:string | 1.5,x | "12345678901234567890,5",x`}},
		{name: "both separators and an ambiguous number", input: "v;w\n1.5;x\n2,5;x\n1,234;x\n",
			message:  "another decimal separator",
			expected: []string{`v:string w:string | 1.5,x | "2,5",x | "1,234",x`}},
		{name: "bare exponent", input: "v\n12e3\n", message: "an exponent",
			expected: []string{"v:double | 12000.0", "v:string | 12e3"}},
		{name: "bare exponent past a double", input: "v\n12e345\n", message: "an exponent",
			expected: []string{"v:string | 12e345"}},
		{name: "too many digits", input: "v\n" + digits40 + "\n", message: "38 digits",
			expected: []string{"v:string | " + digits40}},
		{name: "code among fractions", input: "v\n" + manyNumbers + "007\n", message: "is a code",
			expected: []string{"v:double" + strings.Repeat(" | 1.5", 100) + " | 7.0",
				"v:string" + strings.Repeat(" | 1.5", 100) + " | 007"}},
		{name: "unit", input: "v\n$5\n", message: "has a unit", expected: []string{"v:string | $5"},
			corrections: []correction{{pattern: "remove it from the file", input: "v\n5\n", expected: "v:bigint | 5"}}},
	}
}

func listNonDataRowCases() []hintCase {
	const total = "a,b\nx,1\nTotal,1\n"
	return []hintCase{
		{name: "dashed line", input: "a,b,c\n--,---,----\n1,2,x\n", message: "is not a number",
			expected: []string{"a:bigint b:bigint c:string | 1,2,x"}},
		{name: "dashed line after --rejects", input: "a,b\n---,---\n1,2\n", flags: "--rejects rejects.jsonl",
			message:  "stay strings",
			expected: []string{"a:bigint b:bigint | 1,2"}},
		{name: "placeholders in the first row", input: "a,b,c\nx,-,-\ny,1,2\n", message: `column "b" stays a string`,
			expected: []string{"a:string b:bigint c:bigint | x,, | y,1,2",
				"a:string b:string c:string | x,-,- | y,1,2"}},
		{name: "second header", input: "x,y\na,b\n1,2\n", message: "stay strings",
			expected: []string{"x:bigint y:bigint | 1,2", "a:bigint b:bigint | 1,2"}},
		{name: "second header after --skip-rows", input: "title\nx,y\na,b\n1,2\n", flags: "--skip-rows 1",
			message:  "stay strings",
			expected: []string{"x:bigint y:bigint | 1,2", "a:bigint b:bigint | 1,2"}},
		{name: "second header in one of two files", input: "x,y\na,b\n1,2\n",
			files: map[string]string{"other": "x,y\n3,4\n"}, args: "input other", message: "stay strings",
			expected: []string{"x:bigint y:bigint | 1,2 | 3,4"}},
		{name: "repeated header", input: "a,b\n1,2\na,b\n3,4\n", message: "stay strings",
			expected: []string{"a:bigint b:bigint | 1,2 | 3,4"}},
		{name: "total among numbers", input: "a,b\n1,1\nTotal,1\n", message: "is not a number",
			expected: []string{"a:bigint b:bigint | 1,1"}},
		{name: "total above empty rows", input: "a,b\n1,1\nTotal,1\n,\n\n,\n", message: "is not a number",
			expected: []string{"a:bigint b:bigint | 1,1"}},
		{name: "total after --skip-footer", input: "a,b\n1,1\nTotal,1\nend\n", flags: "--skip-footer 1",
			message: "is not a number", expected: []string{"a:bigint b:bigint | 1,1"}},
		{name: "subtotal above data", input: "a,b\n1,1\nTotal,1\n2,2\n", message: "is not a number",
			expected: []string{"a:string b:bigint | 1,1 | Total,1 | 2,2"}},
		{name: "total among text", input: total, message: "the last row says",
			expected: []string{"a:string b:bigint | x,1 | Total,1", "a:string b:bigint | x,1"}},
		{name: "total in each of two files", input: total, files: map[string]string{"other": "a,b\ny,2\nTotal,2\n"},
			args: "input other", message: "the last row says",
			expected: []string{"a:string b:bigint | x,1 | Total,1 | y,2 | Total,2", "a:string b:bigint | x,1 | y,2"}},
		{name: "first row like data", input: "1,2\n3,4\n", message: "looks like data",
			expected: []string{"col_1:bigint col_2:bigint | 1,2 | 3,4", "1:bigint 2:bigint | 3,4"}},
	}
}

func TestTotalInOneOfTwoFilesIsHintedForThatFileAlone(t *testing.T) {
	c := hintCase{input: "a,b\nx,1\nTotal,1\n", files: map[string]string{"other": "a,b\ny,2\n"}, args: "input other",
		message: "the last row says"}
	stderr := c.triggerMessage(t, "convert")
	flags := expandMatch(t, `(--skip-footer \d) drops the total if you read this file alone`,
		findHint(t, stderr, c.message), "$1")
	c.args = "input"
	c.rerunCommand(t, "convert", stderr, flags, "a:string b:bigint | x,1")
}

// listTableCases returns the cases that need a table, a layout or partitions.
func listTableCases() []hintCase {
	const (
		tableCommands  = "push ddl"
		timestampInput = "v,t\n1,2025-01-31 08:00:00\n"
		byDay          = "v:bigint t:timestamp dt:string | 1,2025-01-31 08:00:00,2025-01-31"
	)
	longText := strings.Repeat("x", 300)
	byOtherColumn := func(row string) []correction {
		return []correction{{pattern: "partition by another column", flags: "--partition-by v",
			expected: "k:string v:bigint | " + row}}
	}
	return []hintCase{
		{name: "value past the table's type", existing: "v\n1\n", input: "v\n2.5\n", message: "does not fit",
			expected: []string{"v:double | 1.0 | 2.5"}},
		{name: "accounting negative for a table", existing: "v\n1\n", input: "v\n(2)\n", message: "does not fit",
			expected: []string{"v:string | 1 | (2)"}},
		{name: "placeholder for a table", existing: "v,w,c\n1,1,x\n", input: "v,w,c\n-,NA,y\n", message: "does not fit",
			expected: []string{"v:string w:bigint c:string | 1,1,x | -,,y",
				"v:bigint w:bigint c:string | 1,1,x | ,,y"}},
		{name: "placeholder and a country for a table", existing: "v,w,c\n1,1,x\n", input: "v,w,c\n-,NA,NA\n",
			message:  "does not fit",
			expected: []string{"v:string w:bigint c:string | 1,1,x | -,,NA"}},
		{name: "value past a key's type", existing: "v,k\n1,1\n", existingFlags: "--partition-by k",
			input: "v,k\n2,x\n", message: "does not fit",
			expected: []string{"v:bigint k:string | 1,1 | 2,x"}},
		{name: "value past the type with --evolve never", existing: "v\n1\n", input: "v\n2.5\n",
			flags: "--evolve never", invalidFlag: "--evolve never", message: "does not fit",
			expected: []string{"v:double | 1.0 | 2.5"},
			corrections: []correction{{pattern: `without --evolve never, (\S+)`, flags: "$1",
				expected: "v:double | 1.0 | 2.5"}}},
		{name: "scalar for a struct", existing: `{"v":{"a":1}}`, input: `{"v":1}`, flags: "--widen",
			message:     "does not fit",
			corrections: []correction{{pattern: "a new table", isNewTable: true, expected: "v:bigint | 1"}}},
		{name: "date order for a table", existing: "v\n2025-01-01\n", input: "v\n01/02/2025\n", message: "month first",
			expected: []string{"v:date | 2025-01-01 | 2025-02-01", "v:date | 2025-01-01 | 2025-01-02"}},
		{name: "separator for a table", existing: "v;w\n0.5;x\n", existingFlags: "--type v=double",
			input: "v;w\n1,5;y\n2.5;y\n1,234;y\n", message: "another decimal separator",
			corrections: []correction{{pattern: "one decimal separator", input: "v;w\n1,5;y\n1,234;y\n",
				expected: "v:double w:string | 0.5,x | 1.5,y | 1.234,y"}}},
		{name: "date order in the table's own file", existing: "v\n01/02/2025\n", input: "v\n01/03/2025\n",
			flags: "--widen --type v=date --date-order dmy", message: "month first",
			corrections: []correction{{pattern: "inputs to a new table", flags: "existing --date-order dmy",
				isNewTable: true, expected: "v:date | 2025-02-01 | 2025-03-01"}}},
		{name: "type mismatch in the table's own file", existing: "v\n-\n", input: "v\n1\n",
			flags: "--widen --type v=bigint --null -", message: "does not fit",
			corrections: []correction{{pattern: "inputs to a new table", flags: "existing --null -", isNewTable: true,
				expected: "v:bigint |  | 1"}}},
		{name: "line break", commands: "push", input: "v,w\n1,\"a\nb\"\n2,c\n", flags: "--format csv",
			message: "line break",
			expected: []string{"v:bigint w:string | * | *", "v:bigint w:string | 1,a b | 2,c",
				"v:bigint w:string | 2,c"}},
		{name: "nested columns in a text table", commands: tableCommands, input: `{"v":[1],"w":[2]}`,
			flags: "--format csv", message: "is nested",
			expected: []string{"v:array<bigint> w:array<bigint> | *", "v:string w:string | [1],[2]"}},
		{name: "delimiter for Parquet", commands: tableCommands, input: "v\n1\n", flags: "--output-delimiter ';'",
			message:     "is for text",
			expected:    []string{"v:bigint | 1"},
			corrections: []correction{{pattern: "omit the flag", expected: "v:bigint | 1"}}},
		{name: "delimiter that values have", commands: tableCommands, input: "v\n1\n",
			flags: "--format csv --output-delimiter .", invalidFlag: "--output-delimiter .",
			message:  "occurs in numbers",
			expected: []string{"v:bigint | 1", "v:bigint | 1"}},
		{name: "timestamp as a key", commands: tableCommands, input: timestampInput, flags: "--partition-by t",
			message: "a partition key must be", expected: []string{byDay}},
		{name: "double as a key", commands: tableCommands, input: "v,k\n1,1.50\n", flags: "--partition-by k",
			message:  "a partition key must be",
			expected: []string{"v:bigint k:string | 1,1.50"}},
		{name: "hour of a date", commands: tableCommands, input: "v,t\n1,2025-01-31\n",
			flags: "--partition-by 'dt=hour(t)'", message: "has no hour",
			expected: []string{"v:bigint t:timestamp dt:string | 1,2025-01-31 00:00:00,2025-01-31-00"},
			corrections: []correction{{pattern: `use (\w+)\(\)`, flags: "--partition-by 'dt=$1(t)'",
				expected: "v:bigint t:date dt:string | 1,2025-01-31,2025-01-31"}}},
		{name: "key named as a column", commands: tableCommands, input: timestampInput,
			flags: "--partition-by 't=day(t)'", invalidFlag: "--partition-by 't=day(t)'",
			message:  "a column has that name",
			expected: []string{"v:bigint t:timestamp t_day:string | 1,2025-01-31 08:00:00,2025-01-31"}},
		{name: "unknown function", commands: tableCommands, input: "v,created_at\n1,2025-01-31\n",
			flags: "--partition-by 'dt=week(created_at)'", message: "has no function",
			corrections: []correction{{pattern: `such as ('.*')`, flags: "--partition-by $1",
				expected: "v:bigint created_at:date dt:string | 1,2025-01-31,2025-01-31"}}},
		{name: "fixed value as a key", commands: tableCommands, input: "v\n1\n", flags: "--partition-by k=x",
			message: "cannot read",
			corrections: []correction{{pattern: `a fixed value goes in (\S+)`, flags: "$1 k=x",
				expected: "v:bigint k:string | 1,x"}}},
		{name: "key with a dash", commands: tableCommands, input: timestampInput, flags: "--partition-by 'd-t=day(t)'",
			message: "cannot name a key",
			corrections: []correction{{pattern: "lower-case letters", flags: "--partition-by 'dt=day(t)'",
				expected: byDay}}},
		{name: "repeated key", commands: tableCommands, input: "v,k\n1,x\n", flags: "--partition-by k,k",
			message: "twice",
			corrections: []correction{{pattern: "each key once|see s3hive", flags: "--partition-by k",
				expected: "v:bigint k:string | 1,x"}}},
		{name: "only keys", commands: tableCommands, input: "v,k\n1,x\n", flags: "--partition-by k,v",
			message: "takes every column",
			corrections: []correction{{pattern: "fewer columns", flags: "--partition-by k",
				expected: "v:bigint k:string | 1,x"}}},
		{name: "mistyped key", commands: tableCommands, input: "v,kind\n1,x\n", flags: "--partition-by knid",
			message: "not a column",
			corrections: []correction{{pattern: `did you mean (".*")`, flags: "--partition-by $1",
				expected: "v:bigint kind:string | 1,x"}}},
		{name: "empty key", commands: "push", input: "v,k\n1,\"\"\n2,x\n", flags: "--partition-by k",
			message: "empty string", expected: []string{"v:bigint k:string | 1, | 2,x"}},
		{name: "control character in a key", commands: "push", input: "v,k\n1,a\x02b\n", flags: "--partition-by k",
			message: "control character", corrections: byOtherColumn("a\x02b,1")},
		{name: "key that names the NULL partition", commands: "push", input: "v,k\n1," + schema.NullPartition + "\n",
			flags:   "--partition-by k",
			message: "names the partition of NULL", corrections: byOtherColumn(schema.NullPartition + ",1")},
		{name: "day of a string", commands: tableCommands, input: "v,t\n1,2025-01-31\n2,soon\n",
			flags: "--partition-by 'dt=day(t)' --rejects rejects.jsonl", message: "takes a date or a timestamp",
			expected: []string{"v:bigint t:timestamp dt:string | 1,2025-01-31 00:00:00,2025-01-31",
				"v:bigint t:date dt:string | 1,2025-01-31,2025-01-31"}},
		{name: "day of a column that had no values", existing: "v,t\n1,\n", existingFlags: "--partition-by 'dt=day(t)'",
			input: "v,t\n2,2025-01-31\n", flags: "--widen --type t=string",
			invalidFlag: "--type t=string", message: "takes a date or a timestamp",
			expected: []string{"v:bigint t:timestamp dt:string | 1,, | 2,2025-01-31 00:00:00,2025-01-31",
				"v:bigint t:date dt:string | 1,, | 2,2025-01-31,2025-01-31"}},
		{name: "long key", commands: "push", input: "v,k\n1," + longText + "\n", flags: "--partition-by k",
			message: "would exceed", corrections: byOtherColumn(longText + ",1")},
		{name: "too many partitions", commands: "push", input: "v,col\n1,2025-01-01\n2,2025-01-02\n",
			flags: "--partition-by col --max-partitions 1", message: "more than 1 partitions",
			corrections: []correction{
				{pattern: `raise (--[a-z-]+)`, flags: "--partition-by col $1 2",
					expected: "v:bigint col:date | 1,2025-01-01 | 2,2025-01-02"},
				{pattern: `such as ('.*')`, flags: "--partition-by $1 --max-partitions 1",
					expected: "v:bigint col:date mon:string | 1,2025-01-01,2025-01 | 2,2025-01-02,2025-01"},
			}},
	}
}

func listTextCases() []hintCase {
	const table = "a:bigint b:string | 1,x | 2,y"
	longLine := strings.Repeat("x", 11<<20) + "\n"
	return []hintCase{
		{name: "short row", input: "a,b\n1,x\n3\n2,y\n", message: "1 of 2 cells", expected: []string{table},
			corrections: []correction{{pattern: "complete the row", input: "a,b\n1,x\n3,\n2,y\n",
				expected: table + " | 3,"}}},
		{name: "footer", input: "a,b\n1,x\n2,y\n\n(2 rows)\ndone\n", message: "1 of 2 cells",
			expected: []string{table, table}},
		{name: "footer after --skip-footer", input: "a,b\n1,x\n2,y\n(2 rows)\ndone\n", flags: "--skip-footer 1",
			message: "1 of 2 cells", expected: []string{table, table}},
		{name: "comment", input: "a,b\n1,x\n# note\n2,y\n", message: "1 of 2 cells", expected: []string{table, table}},
		{name: "comment under a header with its prefix", input: "#a,b\n1,x\n# note\n2,y\n", message: "1 of 2 cells",
			expected: []string{table}},
		{name: "preamble", input: "Account,12\nCurrency,EUR\na,b,c\n1,x,5\n2,y,6\n", flags: "--delimiter , --header",
			message: "has 3 cells",
			expected: []string{"a:bigint b:string c:bigint | 1,x,5 | 2,y,6",
				"account:string 12:string | Currency,EUR"}},
		{name: "extra cell", input: "a,b\n1,x\n3,p,q\n2,y\n", flags: "--delimiter ,", message: "has 3 cells",
			expected: []string{table},
			corrections: []correction{{pattern: "put quotes", input: "a,b\n1,x\n3,\"p,q\"\n2,y\n",
				expected: table + ` | 3,"p,q"`}}},
		{name: "other delimiter", input: "a:b,c\n1:x,y\n2:x,y,z\n", message: "has 3 cells",
			expected: []string{`a:bigint b_c:string | 1,"x,y" | 2,"x,y,z"`, "a_b:string c:string | 1:x,y"}},
		{name: "too many invalid rows", input: "a,b\n1,x\n3\n4\n2,y\n", flags: "--rejects rejects.jsonl --max-rejects 1",
			message: "more than 1 invalid rows",
			corrections: []correction{{pattern: `raise (--[a-z-]+)`, flags: "--rejects rejects.jsonl $1 2",
				expected: table}}},
		{name: "only invalid rows", input: "a\nx\n", flags: "--type a=int --rejects rejects.jsonl",
			message:     "no row is valid",
			corrections: []correction{{pattern: "remove the column's type", expected: "a:string | x"}}},
		{name: "unclosed quote", input: "a,b\n1,x\n3,\"z\n2,y\n", message: "never closed",
			expected: []string{table + ` | 3,"""z"`, table}},
		{name: "unclosed quote in a large file", commands: "schema", input: "v\n\"\n" + strings.Repeat(longLine, 3),
			message:  "longer than the limit",
			expected: []string{"v:string | * | * | * | *"}},
		{name: "unclosed quote in the header", input: "a,\"b\n1,x\n2,y\n", flags: "--delimiter ,",
			message: "never closed", expected: []string{table}},
		{name: "unclosed quote after --quote", input: "a,b\n1,x\n3,~z\n2,y\n", flags: "--quote '~'",
			message: "never closed", expected: []string{table + " | 3,~z", table}},
		{name: "escaped quote", input: "a,b\n1,x\n3,\"p\\\"q\"\n2,y\n", message: "after its closing quote",
			expected: []string{table + ` | 3,"p""q"`, table + ` | 3,"""p\""q"""`, table}},
		{name: "quote that is not escaped", input: "a,b\n1,x\n3,\"p\" q\n2,y\n", message: "after its closing quote",
			expected: []string{table + ` | 3,"""p"" q"`, table}},
		{name: "space after the delimiter", input: "a; b\n1; x\n", message: "part of the delimiter",
			expected: []string{`a:bigint b:string | 1," x"`}},
		{name: "Windows-1252", input: "a,b\n1,x\n3,Zo\xeb\n2,y\n", message: "not UTF-8",
			expected: []string{table + " | 3,Zoë", table}},
		{name: "bad byte after a byte order mark", input: "\ufeffa,b\n1,x\n3,Zo\xeb\n2,y\n", message: "not UTF-8",
			expected: []string{table}},
		{name: "bad byte after UTF-8", input: "a,b\n1,é\n3,Zo\xeb\n", message: "not UTF-8",
			expected: []string{"a:bigint b:string | 1,é"}},
		{name: "UTF-16LE", input: "a\x00,\x00b\x00\n\x001\x00,\x00x\x00\n\x00", message: "without a byte order mark",
			expected: []string{"a:bigint b:string | 1,x"}},
		{name: "UTF-16BE", input: "\x00a\x00,\x00b\x00\n\x001\x00,\x00x\x00\n", message: "without a byte order mark",
			expected: []string{"a:bigint b:string | 1,x"}},
		{name: "footer of all rows", input: "1,x\n", flags: "--no-header --skip-footer 1", message: "leaves no rows",
			corrections: []correction{{pattern: `a smaller (\S+)`, flags: "--no-header $1 0",
				expected: "col_1:bigint col_2:string | 1,x"}}},
		{name: "all rows skipped", input: "a,b\n1,x\n2,y\n", flags: "--skip-rows 3", message: "is empty",
			corrections: []correction{{pattern: `a smaller ([a-z-]+)`, flags: "$1 0", expected: table}}},
	}
}

func listJSONCases() []hintCase {
	tooDeep := `{"v":` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + "}"
	tooLong := `{"v":"` + strings.Repeat("x", 33<<20) + `"}`
	return []hintCase{
		{name: "numeric string", input: `{"v":1}{"v":2}{"v":"3"}`, message: "JSON string",
			expected: []string{"v:bigint | 1 | 2 | 3", "v:string | 1 | 2 | 3"}},
		{name: "other string", input: `{"v":1}{"v":2}{"v":"x"}`, message: "JSON string",
			expected: []string{"v:string | 1 | 2 | x"}},
		{name: "nested field", input: `{"v":{"list":[{"n":1},{"n":2},{"n":"3","other":true}]}}`, message: "JSON string",
			expected: []string{"v:struct<list:array<struct<n:bigint,other:boolean>>> | *",
				"v:struct<list:array<struct<n:string,other:boolean>>> | *"}},
		{name: "rejected row with another invalid value",
			input: "{\"t\":\"UTC\",\"v\":\"degC\"}\n{\"t\":\"2025-01-31\",\"v\":1}\n", flags: "--type v=double",
			message:  "does not fit",
			expected: []string{"t:date v:double | 2025-01-31,1.0"}},
		{name: "broken line", input: "{\"v\":1}\n{\"v\":}\n{\"v\":2}\n", message: "invalid JSON",
			expected: []string{"v:bigint | 1 | 2"}},
		{name: "broken array", input: `[{"v":1},{"v":},{"v":2}]` + strings.Repeat(" ", 20), message: "invalid JSON",
			corrections: []correction{{pattern: "correct the row", input: `[{"v":1},{"v":2}]`,
				expected: "v:bigint | 1 | 2"}}},
		{name: "broken array after --rejects", input: `[{"v":1},{"v":},{"v":2}]`, flags: "--rejects rejects.jsonl",
			message: "invalid JSON",
			corrections: []correction{{pattern: "correct the file", input: `[{"v":1},{"v":2}]`,
				expected: "v:bigint | 1 | 2"}}},
		{name: "array of arrays", input: `[["v"],[1]]`, flags: "--input-format json", message: "invalid JSON",
			corrections: []correction{{pattern: "each row as an object", input: `[{"v":1}]`,
				expected: "v:bigint | 1"}}},
		{name: "repeated JSON key", input: `[{"v":1},{"v":2,"v":3}]`, message: "twice in one object",
			expected: []string{"v:bigint | 1"}},
		{name: "deep nesting", input: "{\"v\":1}\n" + tooDeep + "\n", message: "nests deeper",
			expected: []string{"v:bigint | 1"}},
		{name: "text named as JSON", files: map[string]string{"a.json": "v,w\n1,2\n"}, args: "a.json",
			message: "invalid JSON", expected: []string{"v:bigint w:bigint | 1,2"}},
		{name: "banner above JSON", files: map[string]string{"a.json": "v\n{\"v\":1}\n"}, args: "a.json",
			message:  "invalid JSON",
			expected: []string{`v:string | "{""v"":1}"`, "v:bigint | 1"}},
		{name: "long JSON row", commands: "schema", input: tooLong, message: "longer than the limit",
			corrections: []correction{{pattern: "shorten the row", input: `{"v":"x"}`, expected: "v:string | x"}}},
	}
}

// buildWorkbook returns a workbook whose sheet Jan has the rows, after edit has changed it.
func buildWorkbook(t *testing.T, rows [][]any, edit func(*excelize.File) error) string {
	t.Helper()
	requireNoError := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	workbook := excelize.NewFile()
	requireNoError(workbook.SetSheetName("Sheet1", "Jan"))
	for i, row := range rows {
		cell, err := excelize.CoordinatesToCellName(1, i+1)
		requireNoError(err)
		requireNoError(workbook.SetSheetRow("Jan", cell, &row))
	}
	if edit != nil {
		requireNoError(edit(workbook))
	}
	content, err := workbook.WriteToBuffer()
	requireNoError(err)
	return content.String()
}

func listWorkbookCases(t *testing.T) []hintCase {
	numbers := [][]any{{"v"}, {1}, {2}}
	twoSheets := buildWorkbook(t, numbers, func(workbook *excelize.File) error {
		if _, err := workbook.NewSheet("Feb"); err != nil {
			return err
		}
		return workbook.SetSheetCol("Feb", "A1", &[]any{"v", 3})
	})
	hiddenRow := buildWorkbook(t, numbers,
		func(workbook *excelize.File) error { return workbook.SetRowVisible("Jan", 3, false) })
	return []hintCase{
		{name: "unknown sheet", input: twoSheets, flags: "--sheet Mar", message: "there is no sheet",
			corrections: []correction{{pattern: `give (--sheet) .* to (\d)`, flags: "$1 $2",
				expected: "v:bigint | 3"}}},
		{name: "two sheets", input: twoSheets, message: "sheets with data", expected: []string{"v:bigint | 3"},
			corrections: []correction{{pattern: `(--sheet) NAME, or repeat`, flags: "$1 Jan $1 Feb",
				expected: "v:bigint | 1 | 2 | 3"}}},
		{name: "one sheet twice", input: twoSheets, flags: "--sheet Feb --sheet 2", message: "would duplicate",
			corrections: []correction{{pattern: "each sheet once", flags: "--sheet Feb", expected: "v:bigint | 3"}}},
		{name: "hidden row", input: hiddenRow, message: "is hidden",
			expected: []string{"v:bigint | 1 | 2", "v:bigint | 1"}},
		{name: "typed total", input: buildWorkbook(t, [][]any{{"a", "b"}, {"x", 1}, {"Total", 1}}, nil),
			message:  "the last row says",
			expected: []string{"a:string b:bigint | x,1 | Total,1", "a:string b:bigint | x,1"}},
		{name: "formula total", input: buildFormulaWorkbook(t, "<v>3</v>"), message: "ends in a total",
			expected: []string{"v:bigint | 1 | 2", "v:bigint | 1 | 2 | 3"}},
		{name: "formula with no result", input: buildFormulaWorkbook(t, ""), flags: "--skip-footer 0",
			message: "no saved result",
			corrections: []correction{{pattern: "save it", flags: "--skip-footer 0",
				input: buildFormulaWorkbook(t, "<v>3</v>"), expected: "v:bigint | 1 | 2 | 3"}}},
		{name: "numbers as text", input: buildWorkbook(t, [][]any{{"v"}, {"12"}, {"12345678901234567890"}}, nil),
			message:  "stored as text",
			expected: []string{"v:decimal(38,0) | 12 | 12345678901234567890", "v:string | 12 | 12345678901234567890"}},
		{name: "placeholder in a sheet", input: buildWorkbook(t, [][]any{{"v", "w"}, {1, 1}, {2, 2}, {"-", 3}}, nil),
			message:  "is not a number",
			expected: []string{"v:bigint w:bigint | 1,1 | 2,2 | ,3", "v:string w:bigint | 1,1 | 2,2 | -,3"}},
		{name: "text named as a workbook", files: map[string]string{"a.xlsx": "v\n1\n"}, args: "a.xlsx",
			message:     "is not an .xlsx file",
			corrections: []correction{{pattern: "(--input-format)", flags: "$1 csv", expected: "v:bigint | 1"}}},
	}
}

// buildFormulaWorkbook returns a workbook whose column ends in a sum. The result is the XML of the formula's saved value.
func buildFormulaWorkbook(t *testing.T, result string) string {
	t.Helper()
	return buildWorkbook(t, nil, func(workbook *excelize.File) error {
		const part = "xl/worksheets/sheet1.xml"
		workbook.Sheet.Delete(part)
		workbook.Pkg.Store(part, []byte(`<worksheet><sheetData><row><c t="inlineStr"><is><t>v</t></is></c></row>`+
			`<row><c><v>1</v></c></row><row><c><v>2</v></c></row><row><c><f>SUM(A2:A3)</f>`+result+`</c></row></sheetData></worksheet>`))
		return nil
	})
}

func listOptionCases() []hintCase {
	const input, table = "zip,price\n1,2.5\n", "zip:bigint price:double | 1,2.5"
	correctFlags := func(pattern, flags, expected string) []correction {
		return []correction{{pattern: pattern, flags: flags, expected: expected}}
	}
	return []hintCase{
		{name: "name collision", input: input, flags: "--rename zip=price", message: "two columns",
			expected: []string{"price:bigint price_2:double | 1,2.5"}},
		{name: "collision with --source-column", input: input, flags: "--source-column zip", message: "two columns",
			expected: []string{"zip_2:bigint price:double zip:string | *"}},
		{name: "collision of two new names", input: input, flags: "--rename zip=a --rename price=a",
			message:     "two columns",
			corrections: correctFlags("its own name", "--rename zip=a --rename price=b", "a:bigint b:double | 1,2.5")},
		{name: "column outside the schema file", input: input,
			files:   map[string]string{"columns.csv": "source,name,type,comment\nzip,,,\n"},
			flags:   "--schema columns.csv",
			message: "not in the schema file", expected: []string{"zip:bigint | 1"}},
		{name: "mistyped column", input: input, flags: "--select prise", message: "there is no column",
			corrections: correctFlags(`did you mean (".*")`, "--select $1", "price:double | 2.5")},
		{name: "unknown column", input: input, flags: "--select other", message: "there is no column",
			corrections: correctFlags("the columns are (.*)", "--select '$1'", table)},
		{name: "unknown type", input: input, flags: "--type zip=txet", invalidFlag: "--type zip=txet",
			message:  "--type for",
			expected: []string{"zip:string price:double | 1,2.5", "zip:bigint price:decimal(9,2) | 1,2.50"}},
		{name: "two types", input: input, flags: "--type zip=int --type zip=string", message: "two values",
			corrections: correctFlags("one of them", "--type zip=int", "zip:int price:double | 1,2.5")},
		{name: "two values", input: input, flags: "--skip-rows 1 --skip-rows 0", message: "given twice",
			corrections: correctFlags(`give (\S+) once`, "$1 0", table)},
		{name: "both header flags", input: input, flags: "--header --no-header", message: "contradict",
			corrections: correctFlags("one of them", "--header", table)},
		{name: "delimiter as the quote", input: input, flags: "--delimiter , --quote ,", message: "also the quote",
			corrections: correctFlags("its own character", "--delimiter , --quote '~'", table)},
		{name: "bad date format", input: "v\n31/01/25 08:30\n", flags: "--date-format dd/mm/yy",
			message:     "it needs a year",
			corrections: correctFlags("strftime: (.*)", "--date-format $1", "v:timestamp | 2025-01-31 08:30:00")},
		{name: "unknown zone", input: "v\n2025-01-31 08:30\n", flags: "--timezone Berlin", message: "not a known zone",
			corrections: correctFlags(`such as (\S+)`, "--timezone $1", "v:timestamp | 2025-01-31 07:30:00")},
		{name: "unknown encoding", input: "v\nZo\xeb\n", flags: "--encoding ansi", message: "not a known encoding",
			corrections: []correction{
				{pattern: `such as (\S+),`, flags: "--encoding $1", expected: "v:string | Zoë"},
				{pattern: `, (\S+),`, flags: "--encoding $1", expected: "v:string | Zoë"},
				{pattern: `(\S+) or`, flags: "--encoding $1", input: "v\n\x93\xfa\n", expected: "v:string | 日"},
				{pattern: `or (\S+)`, flags: "--encoding $1", input: "v\x00\n\x00x\x00\n\x00", expected: "v:string | x"},
			}},
		{name: "mistyped choice", input: "v\n01/02/2025\n", flags: "--date-order dmyy", message: "takes one of",
			corrections: correctFlags(`did you mean (".*")`, "--date-order $1", "v:date | 2025-02-01")},
		{name: "flag of another tool", input: "a:b\n1:2\n", flags: "--sep :", message: "has no flag",
			corrections: correctFlags(`did you mean (\S+)\?`, "$1 :", "a:bigint b:bigint | 1,2")},
		{name: "boolean flag with a value", input: input, flags: "--decimals=yes", invalidFlag: "--decimals=yes",
			message:  "takes no value",
			expected: []string{"zip:bigint price:decimal(38,1) | 1,2.5", table}},
		{name: "value like a flag", input: "v\n1\n--quote\n", flags: "--null --quote", message: "needs a value",
			corrections: correctFlags(`(--null=)VALUE`, "${1}--quote", "v:bigint | 1 | ")},
	}
}
