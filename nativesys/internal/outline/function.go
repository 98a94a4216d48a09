package outline

import (
	"slices"
	"strings"
)

// isPrototype tells `Foo make(Bar);` from `Foo made(bar);`.
func (p *parser) isPrototype(s statement) bool {
	first := s.parameters + 1
	if s.specifiers["void"] && !p.has(s.from, s.name, "*") || s.template && !s.special || p.is(s.name, "operator") || p.is(first, ")", "const", "...") ||
		p.is(first, "[") && p.is(first+1, "[") {
		return true
	}
	if builtinTypes[p.text(first)] || classKeys[p.text(first)] {
		return !p.is(first+1, "(", "{")
	}
	end, last := p.afterName(first, s.to), ""
	if !p.isName(first) && !p.is(first, "::", "typename") || p.enumerators[p.text(end-3)+"::"+p.text(end-1)] {
		return false
	}
	for i := first; i < end && !p.is(i, "<"); i++ {
		last = p.text(i)
	}
	isValue := slices.ContainsFunc(p.byName[last], func(d *declaration) bool { return d.kind != typeName })
	isType := (p.types[last] != nil || p.outside.types[last]) && !isValue && !p.is(end-2, ">")
	return p.isName(end) || isType && p.is(end, "&", "&&", "*", ",", ")", "const")
}

// qualifier returns the class before a name, or "" if there is none or it is a namespace.
func (p *parser) qualifier(name int) string {
	i := name - 1
	if p.is(i, "~") {
		i--
	}
	if !p.is(i, "::") {
		return ""
	}
	for depth := 0; i > 0; {
		i--
		depth += strings.Count(p.text(i), ">") - strings.Count(p.text(i), "<")
		if depth <= 0 && p.tokens[i].kind == word {
			break
		}
	}
	if p.types[p.text(i)] == nil && (p.namespaces[p.text(i)] || p.outside.namespaces[p.text(i)]) {
		return ""
	}
	return p.text(i)
}

func (p *parser) functionName(s statement) string {
	switch next := p.text(s.name + 1); {
	case !p.is(s.name, "operator"):
		return p.text(s.name)
	case next == `""`:
		return next + p.text(s.name+2)
	case strings.HasPrefix(next, `""`):
		return next
	}
	return "operator"
}

func (p *parser) declareFunction(d *declaration, at place, skip map[int]bool) {
	name, class := p.functionName(d.statement), p.qualifier(d.name)
	d.kind, d.names, d.method, skip[d.name] = function, []string{name}, class != "", true
	p.parameterNames(d.statement, skip)
	d.template = d.template || p.has(d.parameters, p.after(d.parameters), "auto")
	d.internal = d.specifiers["static"] || p.types[class] != nil && p.types[class].internal
	d.passive = d.body == 0 && !p.is(d.to-2, "default") || d.template || d.inline() || d.internal || at.internal
	shared := d.inline() && !d.template && !d.internal && !at.internal
	d.stateful = d.body != 0 && !shared && p.hasStatics(d.body, d.to)
	switch {
	case d.method:
		d.implicit = !p.plain[class+"::"+name] || p.bound[class+"::"+name] || d.special
		if d.implicit && p.types[class] != nil && p.types[class].members != 0 {
			d.owners = []string{class}
		}
	case name == "operator" || p.outside.calls(name) || p.outside.roots[at.root] || p.is(d.name-1, "::") && p.outside.roots[p.text(d.name-2)] ||
		p.is(d.name-1, "::") && p.outside.namespaces[p.text(d.name-2)] && !p.namespaces[p.text(d.name-2)] || p.outside.declaresGlobally(name) && at.namespace == "" && !at.internal:
		d.implicit, d.owners = true, p.parameterOwners(d)
	case d.special || p.types[name] != nil: // or a deduction guide
		d.implicit, d.owners = true, p.specialisationOwners(d, d.name)
	}
	if d.body != 0 {
		p.findListings(d)
	}
}

func (p *parser) hasStatics(from, to int) bool {
	for i := from; i < to; i++ {
		if p.is(i, "static", "thread_local", "__thread") && !p.is(i+1, "constexpr") && !p.is(i-1, "constexpr") {
			return true
		}
	}
	return false
}

// parameterOwners returns the project's types that every caller of a function must have a value of. One with a
// constructor could be made from something else, and braces could make one on the right of an assignment.
func (p *parser) parameterOwners(d *declaration) []string {
	var owners []string
	for n, parameter := range p.list(d.parameters+1, p.after(d.parameters)-1) {
		from, name := parameter.from, ""
		for p.is(from, "const", "volatile") {
			from++
		}
		for i := from; i < p.afterName(from, parameter.to) && !p.is(i, "<"); i++ {
			name = p.text(i)
		}
		class := p.types[name]
		braced := n > 0 && p.is(d.name+1, "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
		if class != nil && class.members != 0 && !class.built && !braced && !p.outside.types[name] &&
			!p.has(parameter.from, parameter.to, "*", "=", "...") {
			owners = append(owners, name)
		}
	}
	return owners
}

// specialisationOwners returns the template, if it is the project's, or else the project's classes in its arguments.
func (p *parser) specialisationOwners(d *declaration, name int) []string {
	isPrimary := func(other *declaration) bool { return !other.special && !other.implicit }
	if slices.ContainsFunc(p.byName[p.text(name)], isPrimary) && !p.outside.types[p.text(name)] {
		return []string{p.text(name)}
	}
	var owners []string
	for i := name + 1; i < p.afterName(name, d.to); i++ {
		if class := p.types[p.text(i)]; class != nil && class.members != 0 && !p.outside.types[p.text(i)] {
			owners = append(owners, p.text(i))
		}
	}
	return owners
}
