package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var kindAliases = map[string]Kind{
	"integer": Int, "long": BigInt, "real": Float, "bool": Boolean, "numeric": Decimal, "text": String,
}

var errNestedSyntax = errors.New("write array<type>, map<type,type> or struct<name:type,...>")

// ParseType parses a Hive type string, in any letter case and with any spacing.
func ParseType(text string) (Type, error) {
	p := typeParser{rest: strings.ToLower(text)}
	t, err := p.parseType(0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = fmt.Errorf("%q follows the type", p.rest)
	}
	if err != nil {
		return Type{}, fmt.Errorf("%q is not a type: %w", text, err)
	}
	return t, nil
}

// typeParser is a recursive-descent parser for type strings. rest is the input that it has not consumed.
type typeParser struct{ rest string }

// readToken consumes the input up to the next punctuation character of the type syntax, and returns it trimmed.
func (p *typeParser) readToken() string {
	end := strings.IndexAny(p.rest, "<>(),:")
	if end < 0 {
		end = len(p.rest)
	}
	token := p.rest[:end]
	p.rest = p.rest[end:]
	return strings.TrimSpace(token)
}

// consumeSymbol skips white space, and then consumes symbol if it is next. It reports whether it was.
func (p *typeParser) consumeSymbol(symbol string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), symbol)
	return found
}

// parseParameters consumes a parenthesized list of integers such as "(9,2)". It returns nil for any other input.
func (p *typeParser) parseParameters() []int {
	var parameters []int
	for hasNext := p.consumeSymbol("("); hasNext; hasNext = p.consumeSymbol(",") {
		n, err := strconv.Atoi(p.readToken())
		if err != nil {
			return nil
		}
		parameters = append(parameters, n)
	}
	if !p.consumeSymbol(")") {
		return nil
	}
	return parameters
}

// parseType consumes one type. depth is the number of nested types that enclose it.
func (p *typeParser) parseType(depth int) (Type, error) {
	kind, ok := lookUpKind(p.readToken())
	switch {
	case !ok:
		return Type{}, fmt.Errorf("the types are %s", strings.Join(kindNames[:], ", "))
	case kind == Decimal:
		return p.parseDecimal()
	case kind == Varchar:
		parameters := p.parseParameters()
		if len(parameters) != 1 || parameters[0] < 1 || parameters[0] > MaxVarchar {
			return Type{}, fmt.Errorf("write varchar(n), with n from 1 to %d", MaxVarchar)
		}
		return VarcharOf(parameters[0]), nil
	case kind.IsNested():
		return p.parseNested(kind, depth+1)
	}
	return Type{Kind: kind}, nil
}

// lookUpKind returns the kind with the given lower-case name or alias, and whether there is one.
func lookUpKind(name string) (Kind, bool) {
	if i := slices.Index(kindNames[:], name); i >= 0 {
		return Kind(i), true
	}
	kind, ok := kindAliases[name]
	return kind, ok
}

// parseDecimal consumes the "(precision,scale)" or "(precision)" that follows the word decimal.
func (p *typeParser) parseDecimal() (Type, error) {
	var precision, scale int
	parameters := p.parseParameters()
	switch len(parameters) {
	case 1:
		precision = parameters[0]
	case 2:
		precision = parameters[0]
		scale = parameters[1]
	}
	if precision < 1 || precision > MaxPrecision || scale < 0 || scale > precision {
		return Type{}, fmt.Errorf("write decimal(p,s), with p from 1 to %d and s from 0 to p", MaxPrecision)
	}
	return DecimalOf(precision, scale), nil
}

// parseNested consumes the "<...>" that follows the name of a nested kind. depth counts this type too.
func (p *typeParser) parseNested(kind Kind, depth int) (Type, error) {
	if depth > MaxDepth {
		return Type{}, fmt.Errorf("it nests more than %d deep", MaxDepth)
	}
	var fields []Field
	for hasNext := p.consumeSymbol("<"); hasNext; hasNext = p.consumeSymbol(",") {
		var name string
		if kind == Struct {
			name = strings.TrimFunc(p.readToken(), func(r rune) bool { return r == '`' || unicode.IsSpace(r) })
			if name == "" || !p.consumeSymbol(":") {
				return Type{}, errNestedSyntax
			}
		}
		fieldType, err := p.parseType(depth)
		if err != nil {
			return Type{}, err
		}
		fields = append(fields, Field{Name: name, Type: fieldType})
	}
	if !p.consumeSymbol(">") || len(fields) == 0 {
		return Type{}, errNestedSyntax
	}
	switch {
	case kind == Struct:
		return StructOf(fields...), nil
	case kind == Array && len(fields) == 1:
		return ArrayOf(fields[0].Type), nil
	case kind == Map && len(fields) == 2 && !fields[0].Type.Kind.IsNested():
		return MapOf(fields[0].Type, fields[1].Type), nil
	}
	return Type{}, errNestedSyntax
}
