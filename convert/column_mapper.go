package convert

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/schema"
)

// mappedColumn is an output column and the input column that supplies its values. Its Type is set only
// if the target table has the column.
type mappedColumn struct {
	schema.Column
	key          string // of the input column
	originalName string // the name that its header gives, before any renaming
	// forcedType is the type of a constant column, or one that an option sets, AllStrings included. It may be nil.
	forcedType      *schema.Type
	hasExplicitType bool // ReadOptions.Types or ReadOptions.Schema sets forcedType
	isRenamed       bool
	tableHints      *schema.ParseHints // nil unless the target table has the column
	isMissing       bool               // the target table has the column, and the input does not
	isConstant      bool               // a ConstantColumn or the source column, which no file holds
}

// setName renames the column to the clean form of name and updates its comment, unless it has that name already.
func (c *mappedColumn) setName(name string) {
	name = schema.CleanName(name)
	if name == c.Name {
		return
	}
	c.Name = name
	c.Comment = schema.GetHeaderComment(c.Header, name)
	c.isRenamed = true
}

// usesTableType reports whether the column's type comes from the target table, and not from an option.
func (c *mappedColumn) usesTableType() bool {
	return c.tableHints != nil && (!c.hasExplicitType || c.Type.Kind.IsNested())
}

// hasPlaceholderType reports whether the table's column is a string only because it has had no values,
// and no option sets its type.
func (c *mappedColumn) hasPlaceholderType() bool {
	return c.tableHints != nil && c.tableHints.Empty && c.forcedType == nil
}

// columnMapper maps input columns to output columns. It applies the options that rename, type, order and drop them.
type columnMapper struct {
	columns     []mappedColumn
	inputKeys   []string // of all input columns, except constants
	ignoredKeys []string // of the input columns that are dropped
	target      *Target  // nil for a new table
	warnings    []string
	// isComplete says that the input has no further columns, so an option that names an unknown one is an error.
	isComplete bool
	// indexesByName indexes columns by name, original name and header. It is nil when it needs to be rebuilt.
	indexesByName map[string]int
}

// newColumnMapper returns a mapper with one output column for each of keys and for each constant column.
// isComplete says that no later row can add a key.
func (in *Input) newColumnMapper(keys []string, isComplete bool) *columnMapper {
	m := &columnMapper{isComplete: isComplete, inputKeys: keys, target: in.options.Target}
	headers := make([]string, len(keys))
	for i, key := range keys {
		headers[i] = in.headers.getHeaderText(key)
	}
	for i, name := range schema.CleanNames(headers) {
		column := schema.Column{Name: name, Header: headers[i], Comment: schema.GetHeaderComment(headers[i], name)}
		m.columns = append(m.columns, mappedColumn{Column: column, key: keys[i], originalName: name})
	}
	for _, key := range in.headers.constantKeys {
		name := schema.CleanName(key)
		isSourceColumn := key == makeConstantKey(in.options.SourceColumn)
		if !isSourceColumn && slices.ContainsFunc(m.columns, func(c mappedColumn) bool { return c.Name == name }) {
			continue
		}
		m.columns = append(m.columns, mappedColumn{
			Column:     schema.Column{Name: name},
			key:        key,
			forcedType: &schema.Type{Kind: schema.String},
			isConstant: true,
		})
	}
	return m
}

// applyOptions applies the schema, the renames, the forced types and the selection of options to m.columns,
// in that order, and then checks that the resulting names are valid and unique.
func (m *columnMapper) applyOptions(options *ReadOptions) error {
	m.applySchema(options.Schema)
	if err := m.renameColumns(options.Rename); err != nil {
		return err
	}
	if err := m.forceTypes(options.Types, options.AllStrings); err != nil {
		return err
	}
	if err := m.selectColumns(options.Select, options.Drop); err != nil {
		return err
	}
	if len(m.columns) == 0 && m.isComplete {
		return fault.Usage("--drop leaves no column")
	}
	isNameUsed := make(map[string]bool, len(m.columns))
	for _, c := range m.columns {
		if isNameUsed[c.Name] {
			return fault.Usage("two columns would be named %s", fault.Quote(c.Name)).
				WithHint("%s", m.buildNameCollisionHint(c.Name))
		}
		isNameUsed[c.Name] = true
		if c.Name == "" {
			return fault.Usage("the new name of column %s has no letter or digit", fault.Quote(c.originalName))
		}
		if options.Schema != nil && c.originalName != "" && !c.isRenamed && !options.hasColumnSpec(c.Name) {
			m.addWarning("column %q is not in the schema file, so it is kept with an inferred type; %s omits it",
				c.Name, fault.FormatFlag("--drop", c.Name))
		}
	}
	return nil
}

func (m *columnMapper) addWarning(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

// lookUpColumn returns the column with the given name, original name or header, or nil if there is none.
// It tries name as it is, and then its clean form.
func (m *columnMapper) lookUpColumn(name string) *mappedColumn {
	if m.indexesByName == nil {
		m.buildNameIndex()
	}
	for _, candidate := range []string{name, schema.CleanName(name)} {
		if i, ok := m.indexesByName[candidate]; ok {
			return &m.columns[i]
		}
	}
	return nil
}

// buildNameIndex sets m.indexesByName. A name takes precedence over an original name, that over a header,
// and an earlier column over a later one.
func (m *columnMapper) buildNameIndex() {
	m.indexesByName = make(map[string]int, 2*len(m.columns))
	for i := range slices.Backward(m.columns) {
		m.indexesByName[m.columns[i].Header] = i
	}
	for i := range slices.Backward(m.columns) {
		m.indexesByName[m.columns[i].originalName] = i
	}
	for i := range slices.Backward(m.columns) {
		m.indexesByName[m.columns[i].Name] = i
	}
	delete(m.indexesByName, "")
}

// findColumn returns the column that the option flag refers to by name. If there is none, it returns a usage error,
// unless a later row may still add the column or the target table has it: then both results are nil.
func (m *columnMapper) findColumn(name, flag string) (*mappedColumn, error) {
	if c := m.lookUpColumn(name); c != nil {
		return c, nil
	}
	matchesName := func(c schema.Column) bool { return c.Name == schema.CleanName(name) || c.Header == name }
	if !m.isComplete || m.target != nil && slices.ContainsFunc(m.target.Columns, matchesName) {
		return nil, nil
	}
	return nil, fault.Usage("%s: there is no column %s", flag, fault.Quote(name)).
		WithHint("the columns are %s", formatColumnNames(m.columns)).Suggest(name, listColumnNames(m.columns)...)
}

func listColumnNames(columns []mappedColumn) []string {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = columns[i].Name
	}
	return names
}

// formatColumnNames returns the names separated by commas, for a message. A long list is truncated with "...".
func formatColumnNames(columns []mappedColumn) string {
	const maxNameCount = 30
	names := listColumnNames(columns[:min(len(columns), maxNameCount)])
	if len(columns) > maxNameCount {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

// buildNameCollisionHint returns the hint for two columns with the given name. If one of them has that name
// in the input, the hint suggests a --rename flag with an unused name.
func (m *columnMapper) buildNameCollisionHint(name string) string {
	hasNameInInput := func(c mappedColumn) bool { return c.Name == name && !c.isRenamed && !c.isConstant }
	if !slices.ContainsFunc(m.columns, hasNameInInput) {
		return "give each of them its own name"
	}
	unusedName := schema.CleanNames([]string{name}, listColumnNames(m.columns)...)[0]
	return "give one of them another name, as with " + fault.FormatFlag("--rename", name+"="+unusedName)
}

// applySchema moves the columns that specs list to the front, in that order, and sets their names, comments and
// types. A listed column that the input lacks is added, and is NULL. It does nothing if specs is nil.
func (m *columnMapper) applySchema(specs []ColumnSpec) {
	if specs == nil {
		return
	}
	inputColumns := make([]schema.Column, len(m.columns))
	for i, c := range m.columns {
		inputColumns[i] = c.Column
	}
	specSources := make([]string, len(specs))
	for i, spec := range specs {
		specSources[i] = spec.Source
	}
	columns := make([]mappedColumn, len(specs))
	isListed := make([]bool, len(m.columns))
	for i, inputIndex := range schema.MatchHeaders(inputColumns, specSources) {
		spec := specs[i]
		c := &columns[i]
		if inputIndex >= 0 {
			*c = m.columns[inputIndex]
			isListed[inputIndex] = true
		} else {
			// The key is the header, because a later JSON row may still have it.
			c.Column = schema.Column{Name: schema.CleanName(spec.Source), Header: spec.Source}
			c.key = spec.Source
			if slices.ContainsFunc(m.columns, func(other mappedColumn) bool { return other.key == c.key }) {
				c.key = missingSpecKeyPrefix + strconv.Itoa(i)
			}
			m.addWarning("the input has no column %s, so it is NULL", fault.Quote(spec.Source))
		}
		if spec.Name != "" {
			c.setName(spec.Name)
		}
		c.Comment = spec.Comment
		if spec.Type != nil {
			c.forcedType = spec.Type
			c.hasExplicitType = true
		}
	}
	for i, c := range m.columns {
		if !isListed[i] {
			columns = append(columns, c)
		}
	}
	m.columns = columns
}

// renameColumns applies newNames, which maps present names to new ones. All lookups use the names from before
// the call, so two columns can swap their names.
func (m *columnMapper) renameColumns(newNames map[string]string) error {
	defer func() { m.indexesByName = nil }()
	isRenamed := map[*mappedColumn]bool{}
	for _, oldName := range slices.Sorted(maps.Keys(newNames)) {
		newName := newNames[oldName]
		c, err := m.findColumn(oldName, "--rename")
		if err != nil {
			// When one command is run over many files, some of them may have the new name already.
			if _, newNameErr := m.findColumn(newName, "--rename"); newNameErr != nil {
				return err
			}
		}
		if c == nil {
			continue
		}
		if isRenamed[c] && c.Name != schema.CleanName(newName) {
			return newConflictingValuesError("--rename", c.originalName)
		}
		isRenamed[c] = true
		c.setName(newName)
	}
	return nil
}

// newConflictingValuesError returns the error for a flag that refers to one column twice, such as by name and
// by header, with different values.
func newConflictingValuesError(flag, columnName string) error {
	return fault.Usage("%s gives column %s two values", flag, fault.Quote(columnName)).WithHint("give one of them")
}

// forceTypes sets the forced type of each column that types names. If allStrings is set, it forces the type string
// on each column that then has none.
func (m *columnMapper) forceTypes(types map[string]schema.Type, allStrings bool) error {
	isForced := map[*mappedColumn]bool{}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		c, err := m.findColumn(name, "--type")
		if err != nil {
			return err
		}
		if c == nil {
			continue
		}
		if isForced[c] && !c.forcedType.Equal(types[name]) {
			return newConflictingValuesError("--type", c.Name)
		}
		isForced[c] = true
		c.forcedType = new(types[name])
		c.hasExplicitType = true
	}
	for i := range m.columns {
		if allStrings && m.columns[i].forcedType == nil {
			m.columns[i].forcedType = &schema.Type{Kind: schema.String}
		}
	}
	return nil
}

// selectColumns keeps the columns in selectedNames, in that order, followed by the constant columns.
// If selectedNames is empty, it keeps all columns. In both cases it removes those in droppedNames.
// It adds the keys of the removed columns to m.ignoredKeys.
func (m *columnMapper) selectColumns(selectedNames, droppedNames []string) error {
	isHandled := map[*mappedColumn]bool{} // dropped, or kept already
	for _, name := range droppedNames {
		c, err := m.findColumn(name, "--drop")
		if err != nil {
			return err
		}
		isHandled[c] = true
	}
	var kept []mappedColumn
	keepColumn := func(c *mappedColumn) {
		if c != nil && !isHandled[c] {
			kept = append(kept, *c)
			isHandled[c] = true
		}
	}
	for _, name := range selectedNames {
		c, err := m.findColumn(name, "--select")
		if err != nil {
			return err
		}
		keepColumn(c)
	}
	for i := range m.columns {
		if c := &m.columns[i]; len(selectedNames) == 0 || c.isConstant {
			keepColumn(c)
		}
	}
	if len(kept) < len(m.columns) {
		isKeyKept := make(map[string]bool, len(kept))
		for _, c := range kept {
			isKeyKept[c.key] = true
		}
		for _, c := range m.columns {
			if !isKeyKept[c.key] {
				m.ignoredKeys = append(m.ignoredKeys, c.key)
			}
		}
	}
	m.columns = kept
	m.indexesByName = nil
	return nil
}
