package notes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema"
)

// largestProbed is the last value whose name the SDK asks the compiler for.
const largestProbed = 127

var arguments = regexp.MustCompile(`<[^<>]*>`)

// Enumerators returns all that can be known of an enum's enumerators, given a type that has those which the compiler
// named. They come first. If some values remain unknown, unnamed is the text of the definition.
func (n Notes) Enumerators(t *schema.Type) (all []schema.Enumerator, unnamed string) {
	name := t.Name
	for arguments.MatchString(name) {
		name = arguments.ReplaceAllString(name, "")
	}
	bodies := n.enums[name]
	var fitting [][]schema.Enumerator
	whole := false
	for _, body := range bodies {
		if found, complete := evaluate(body, t); agrees(found, t) {
			fitting, whole = append(fitting, found), complete
		}
	}
	// Several fit when #if chooses between them, or when files have enums of their own with one name.
	if len(fitting) != 1 {
		return t.Enumerators, strings.Join(bodies, "\n")
	}
	all = slices.Clone(t.Enumerators)
	for _, e := range fitting[0] {
		if !slices.Contains(all, e) {
			all = append(all, e)
		}
	}
	if !whole {
		unnamed = strings.Join(bodies, "\n")
	}
	return all, unnamed
}

// agrees reports whether the compiler would have named those values, and no others, as it did.
func agrees(found []schema.Enumerator, t *schema.Type) bool {
	for _, e := range t.Enumerators {
		if !slices.Contains(found, e) {
			return false
		}
	}
	for _, e := range found {
		named := slices.ContainsFunc(t.Enumerators, func(known schema.Enumerator) bool { return known.Value == e.Value })
		if !named && e.Value >= 0 && e.Value <= largestProbed {
			return false
		}
	}
	return true
}

// evaluate returns the enumerators of a body whose values it can work out, and whether those are all.
func evaluate(body string, t *schema.Type) (found []schema.Enumerator, complete bool) {
	tokens := strings.Fields(body)
	if slices.Contains(tokens, directive) {
		return nil, false
	}
	values := map[string]int64{}
	next, known := int64(0), true
	complete = true
	for _, item := range splitItems(tokens) {
		name := item[0]
		if _, repeated := values[name]; repeated || !isName(name) || len(item) > 1 && item[1] != "=" {
			return nil, false // a macro makes the list
		}
		if len(item) > 1 {
			next, known = calculate(item[2:], values)
		}
		if i := slices.IndexFunc(t.Enumerators, func(e schema.Enumerator) bool { return e.Name == name }); i >= 0 && !known {
			next, known = t.Enumerators[i].Value, true
		}
		if known {
			values[name] = fit(next, t.Elem)
			found, next = append(found, schema.Enumerator{Name: name, Value: values[name]}), values[name]+1
		}
		complete = complete && known
	}
	return found, complete
}

// splitItems cuts a list at the commas that are outside parentheses, and leaves out empty items.
func splitItems(tokens []string) (items [][]string) {
	depth, start := 0, 0
	for i, token := range append(slices.Clip(tokens), ",") {
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case token == "," && depth == 0:
			if i > start {
				items = append(items, tokens[start:i])
			}
			start = i + 1
		}
	}
	return items
}

// fit converts a value to an integer type.
func fit(value int64, integer *schema.Type) int64 {
	spare := 64 - 8*integer.Size
	if integer.Kind >= schema.Uint8 {
		return int64(uint64(value) << spare >> spare)
	}
	return value << spare >> spare
}
