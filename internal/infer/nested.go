package infer

import (
	"slices"

	"github.com/s3hive/s3hive/schema"
)

// unmatchedKeyPrefix starts the key of a forced struct field that the input lacks, so that no input key equals it.
const unmatchedKeyPrefix = "\x00"

// InferSpec returns the spec for n, which may be nested. Its type is the one that all sources declare, or else the
// first that holds all values unchanged. separator is the result of InferSeparator.
func (r *Rules) InferSpec(n *Node, separator string) ParseSpec {
	kinds := n.Traits & kindTraits
	if n.declaredType == nil {
		switch {
		case kinds == IsArray:
			return newArraySpec(r.InferSpec(n.GetElement(), separator))
		case kinds == IsObject && n.mapValues != nil:
			keySpec := ParseSpec{Forced: true}
			if n.mapKeys != nil && n.mapKeys.declaredType != nil && !n.mapKeys.isUntyped {
				keySpec = r.InferSpec(n.mapKeys, separator)
			}
			return newMapSpec(keySpec, r.InferSpec(n.mapValues, separator))
		case kinds == IsObject && len(n.Fields) > 0:
			return r.buildStructSpec(n, nil, separator)
		}
		return r.InferScalarSpec(n, separator)
	}

	switch {
	case !n.isUntyped && !kinds.HasAny(IsObject|IsArray):
		spec := r.forceScalarType(n, *n.declaredType, separator)
		spec.Declared = true
		return spec
	case kinds == 0 && !n.declaredType.Kind.IsText():
		// No value contradicts the declared type so far.
		spec := ParseSpec{Type: *n.declaredType, Declared: true}
		if spec.Type.Kind == schema.Decimal && spec.Type.Precision == 0 {
			spec.Type.Precision = schema.MaxPrecision
		}
		return spec
	}
	return r.InferScalarSpec(n, separator)
}

// ForceType returns the spec that parses the values of n as t, a type that the user chose. The Cause of a leaf is set
// if one of its values is ambiguous. Keys that a struct in t does not name are appended to it, with inferred types.
// separator is the result of InferSeparator.
func (r *Rules) ForceType(n *Node, t schema.Type, separator string) ParseSpec {
	forceChild := func(i int) ParseSpec {
		return r.ForceType(n.GetChild(&ParseSpec{Type: t}, i), t.Fields[i].Type, separator)
	}
	var spec ParseSpec
	switch t.Kind {
	case schema.Struct:
		spec = r.buildStructSpec(n, t.Fields, separator)
	case schema.Array:
		spec = newArraySpec(forceChild(0))
	case schema.Map:
		spec = newMapSpec(forceChild(0), forceChild(1))
	default:
		return r.forceScalarType(n, t, separator)
	}
	spec.Forced = true
	return spec
}

// buildStructSpec returns the spec of a struct that has forcedFields, followed by the other fields of n with inferred
// types and cleaned names. forcedFields may be nil.
func (r *Rules) buildStructSpec(n *Node, forcedFields []schema.Field, separator string) ParseSpec {
	fields := renameUnparsableFields(forcedFields)
	forcedKeys, otherKeys := assignKeys(n, fields)

	children := make([]ParseSpec, 0, len(forcedKeys)+len(otherKeys))
	var usedNames []string
	for i, field := range fields {
		children = append(children, r.ForceType(n.ReserveField(forcedKeys[i]), field.Type, separator))
		usedNames = append(usedNames, field.Name)
	}
	for i, name := range schema.CleanFieldNames(otherKeys, usedNames...) {
		fields = append(fields, schema.Field{Name: name, Header: otherKeys[i]})
		children = append(children, r.InferSpec(n.GetOrAddField(otherKeys[i]), separator))
	}
	for i := range fields {
		fields[i].Type = children[i].Type
	}
	return ParseSpec{Type: schema.StructOf(fields...), Children: children, Keys: slices.Concat(forcedKeys, otherKeys)}
}

// assignKeys returns the key in n of each of fields, and the keys of n that match no field.
// A field that n lacks gets its header as its key, since later rows may have it, or else a key that no input has.
func assignKeys(n *Node, fields []schema.Field) (fieldKeys, otherKeys []string) {
	var inputKeys []string
	for _, child := range n.Fields {
		inputKeys = append(inputKeys, child.Key)
	}
	fieldKeys = make([]string, len(fields))
	for i, field := range fields {
		if field.Header != "" && !slices.Contains(inputKeys, field.Header) {
			fieldKeys[i] = field.Header
		} else {
			fieldKeys[i] = unmatchedKeyPrefix + field.Name
		}
	}
	for i, fieldIndex := range matchFields(fields, inputKeys) {
		if fieldIndex < 0 {
			otherKeys = append(otherKeys, inputKeys[i])
		} else {
			fieldKeys[fieldIndex] = inputKeys[i]
		}
	}
	return fieldKeys, otherKeys
}

func newArraySpec(element ParseSpec) ParseSpec {
	return ParseSpec{Type: schema.ArrayOf(element.Type), Children: []ParseSpec{element}}
}

func newMapSpec(key, value ParseSpec) ParseSpec {
	return ParseSpec{Type: schema.MapOf(key.Type, value.Type), Children: []ParseSpec{key, value}}
}
