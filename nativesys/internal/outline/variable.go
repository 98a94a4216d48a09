package outline

import (
	"slices"
	"strings"
)

func (p *parser) declareVariable(d *declaration, at place, skip map[int]bool) {
	d.kind = variable
	for _, i := range slices.Concat([]int{d.name}, d.declarators, d.doubtful) {
		d.names, skip[i] = append(d.names, p.text(i)), !slices.Contains(d.doubtful, i)
	}
	has, class := d.specifiers, p.qualifier(d.name)
	constant := has["constexpr"] || has["const"] && (p.is(d.name-1, "const") || !p.has(d.from, d.name, "*", "&"))
	declaredExtern := slices.ContainsFunc(p.byName[d.label()], func(o *declaration) bool { return o.specifiers["extern"] })
	external := has["extern"] || has["inline"] || declaredExtern || class != ""
	d.internal = has["static"] || constant && !external || p.types[class] != nil && p.types[class].internal
	d.special = d.special || p.is(d.name+1, "<")
	if class != "" || d.special {
		d.implicit, d.owners = true, p.specialisationOwners(d, d.name)
		if p.types[class] != nil {
			d.owners = []string{class}
		}
	}
	p.add(d, at, skip)

	inert := has["constexpr"] || p.isInert(d)
	onlyDeclared := has["extern"] && d.parameters == 0 && !p.has(d.from, d.to, "=", "{")
	d.passive = onlyDeclared || d.template || inert && (d.internal || has["inline"])
	d.constant = constant && d.internal && !d.template
	d.stateful = (d.internal || d.template) && !d.constant && !(constant && inert)
	for _, name := range d.names {
		p.inert[name] = constant && inert && len(p.byName[name]) == countOf(d.names, name)
	}
}

func countOf(names []string, name string) int {
	return len(slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other != name }))
}

func (p *parser) isInert(d *declaration) bool {
	for name, how := range d.mentions {
		if !p.inert[name] && how&^(member|inHead) != 0 && !strings.HasPrefix(name, `""`) || strings.HasPrefix(name, `""_`) {
			return false
		}
	}
	return !slices.ContainsFunc(d.parts(), func(part span) bool {
		for i := part.from; i < part.to; i++ {
			if p.is(i, "new", "mutable", "throw", "volatile") || p.is(i, ".", "->") && p.is(i+2, "(") {
				return true
			}
		}
		return false
	})
}
