package outline

import (
	"slices"
	"strconv"
)

// Members that the language itself calls.
var calledByLanguage = words(`begin end get main await_ready await_suspend await_resume await_transform
	get_return_object get_return_object_on_allocation_failure initial_suspend final_suspend return_value return_void
	yield_value unhandled_exception`)

// declareClass adds a class or an enum, and then each method that is only ever used by name. The rest of a class is
// one declaration: whoever uses any of it must have named the class, or something that names it.
func (p *parser) declareClass(d *declaration, at place, skip map[int]bool) {
	d.kind, d.passive, d.internal = typeName, true, at.internal
	if name := p.text(d.className); d.className != 0 {
		d.names, skip[d.className] = []string{name}, true
		if outer := p.qualifier(d.className); d.special || outer != "" {
			d.implicit, d.owners = true, p.specialisationOwners(d, d.className)
			if p.types[outer] != nil {
				d.owners = []string{outer}
			}
		} else {
			p.types[name] = d
		}
	}
	for _, i := range slices.Concat(d.declarators, d.doubtful) {
		d.names = append(d.names, p.text(i))
		if d.specifiers["typedef"] {
			p.types[p.text(i)] = d
		} else {
			d.passive, d.stateful = false, true
		}
	}
	if len(d.names) == 0 && d.key != "enum" || d.parameters != 0 {
		d.kind, d.passive, d.stateful = opaque, false, true
	}
	methodSkips := map[*declaration]map[int]bool{}
	p.members(d, d.statement, "", skip, methodSkips)
	p.add(d, at, skip)
	inert := !d.built && !d.implicit && p.isInert(d)
	for _, name := range d.names {
		p.inert[name] = inert && d.passive
	}
	for _, m := range d.methods {
		p.add(m, at, methodSkips[m])
		m.index = d.index
	}
}

// members reads the body of a class or an enum, which is d or is nested in it.
func (p *parser) members(d *declaration, class statement, scope string, skip map[int]bool, methodSkips map[*declaration]map[int]bool) {
	if class.members == 0 {
		return
	}
	from, to := class.members+1, p.after(class.members)-1
	if class.key == "enum" {
		p.enumeration(d, class, skip)
		return
	}
	// A method may override without saying so, and is then called through a table that has its address.
	whole := class.derived || d.implicit || d.kind == opaque || class.className == 0 || p.has(from, to, "virtual")
	d.built = d.built || class.derived
	access, prefix, types := "", p.text(class.className)+"::", 0
	for i := from; i < to; {
		if p.is(i, "public", "private", "protected") {
			access, i = p.text(i), i+2
			continue
		}
		if p.tokens[i].kind == directive {
			i++
			continue
		}
		s := p.statement(i, to)
		i = s.to
		inner := scope + p.text(class.className) + " " + access + strconv.Itoa(types) + ": "
		has := s.specifiers
		if s.name != 0 && !s.strange && !has["friend"] {
			p.membersOf[p.text(s.name)] = append(p.membersOf[p.text(s.name)], class)
		}
		switch {
		case s.strange || p.isForced(s):
			d.built, d.stateful = true, d.stateful || p.hasStatics(s.from, s.to)
			d.passive = d.passive && !p.isForced(s) && !(has["static"] && has["inline"])
			for at := s.from; at < s.to; at++ {
				if p.is(at+1, "(") {
					p.bound[prefix+p.text(at)] = true
				}
			}
		case s.members != 0:
			skip[s.className] = true
			p.members(d, s, inner, skip, methodSkips)
			fallthrough
		case s.parameters == 0 || has["typedef"] || has["using"] || has["static_assert"]:
			p.field(d, s, skip)
			// A method's signature sees only the types and constants before it, so its place among them is part of it.
			if has["using"] || has["typedef"] || has["static"] || s.key != "" {
				types++
			}
		case p.isPlainMethod(s, class) && !whole:
			m := p.method(d, s, inner)
			p.plain[prefix+p.text(s.name)] = true
			methodSkips[m] = map[int]bool{s.name: true}
			p.parameterNames(s, methodSkips[m])
		default:
			p.bound[prefix+p.text(s.name)], skip[s.name] = true, true
			p.parameterNames(s, skip)
			d.built = d.built || p.text(s.name) == p.text(class.className)
			d.stateful = d.stateful || s.body != 0 && (d.internal || d.template || s.template) && p.hasStatics(s.body, s.to)
		}
	}
}

func (p *parser) isPlainMethod(s, class statement) bool {
	name := p.text(s.name)
	return p.isName(s.name) && name != p.text(class.className) && !s.specifiers["friend"] && !s.special &&
		!calledByLanguage[name] && !p.outside.members[name]
}

func (p *parser) method(class *declaration, s statement, scope string) *declaration {
	m := &declaration{
		statement: s, kind: function, names: []string{p.text(s.name)}, scope: scope, class: class, method: true, passive: true,
	}
	m.template = m.template || class.template
	m.stateful = s.body != 0 && (class.internal || m.template) && p.hasStatics(s.body, s.to)
	if s.body != 0 {
		p.findListings(m)
	}
	class.methods = append(class.methods, m)
	return m
}

func (p *parser) field(d *declaration, s statement, skip map[int]bool) {
	has := s.specifiers
	if has["friend"] || has["static_assert"] || has["using"] && !p.has(s.from, s.to, "=") {
		return
	}
	for _, i := range s.declarators {
		skip[i] = true
	}
	if has["static"] && !has["constexpr"] {
		d.stateful = d.stateful || d.internal || d.template
		d.passive = d.passive && (!has["inline"] || d.template)
	}
}

func (p *parser) enumeration(d *declaration, enum statement, skip map[int]bool) {
	scoped := p.is(enum.from+1, "class", "struct") || p.is(enum.className-1, "class", "struct")
	angles := false // after which a comma may be between template arguments
	for i := enum.members + 1; i < p.after(enum.members)-1; i = p.after(i) {
		angles = angles || p.is(i, "<")
		if !p.isName(i) || !p.is(i-1, "{", ",") {
			continue
		}
		if !scoped && enum.members == d.members {
			d.names = append(d.names, p.text(i))
		}
		if !angles {
			skip[i], p.enumerators[p.text(enum.className)+"::"+p.text(i)] = true, enum.className != 0
		}
	}
}
