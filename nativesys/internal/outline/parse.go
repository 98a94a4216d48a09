package outline

import (
	"errors"
	"slices"
	"strings"
)

// Outline is a file's declarations, with those of the project's headers that it includes.
type Outline struct {
	code
	source       string
	outside      *Outside
	declarations []*declaration
	byName       map[string][]*declaration
	readsLines   bool // code can ask for its caller's line, so moving any line is a change
	instantiates bool // it has an explicit instantiation, which makes code of methods that nothing names
}

type parser struct {
	*Outline
	namespaces  map[string]bool
	types       map[string]*declaration
	enumerators map[string]bool // as Enum::name
	inert       map[string]bool // names that make an initialiser run no code
	bound       map[string]bool // methods that are part of their class
}

// place is the namespaces around a declaration.
type place struct {
	scope, namespace string
	internal         bool
}

// parse outlines tokens that follow the text of outside.
func parse(tokens []token, outside *Outside) (*parser, error) {
	// Position 0 stands for none.
	c, err := newCode(slices.Concat([]token{{text: ";", kind: mark, file: &origin{}}}, tokens))
	if err != nil {
		return nil, err
	}
	p := &parser{
		Outline:    &Outline{code: c, outside: outside, byName: map[string][]*declaration{}},
		namespaces: map[string]bool{}, types: map[string]*declaration{}, enumerators: map[string]bool{},
		bound: map[string]bool{},
		inert: words(`std array pair string_view size_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
			molt Vec2 Vec3 Quat Color Entity glm vec2 vec3 vec4 ivec2 ivec3 ivec4`),
	}
	p.scope(1, len(c.tokens), place{})
	return p, nil
}

var positionReaders = []string{"source_location", "__builtin_LINE", "__builtin_source_location"}

func newOutline(source string, tokens []token, outside *Outside) (*Outline, error) {
	p, err := parse(tokens, outside)
	if err != nil {
		return nil, err
	}
	p.source = source
	p.readsLines = outside.readsLines || p.has(0, len(p.tokens), positionReaders...)
	if p.has(0, len(p.tokens), "__builtin_COLUMN") || p.readsLines && p.has(0, len(p.tokens), "column") && p.readsColumns() {
		return nil, errors.New("it asks for columns in its source")
	}
	for _, d := range p.declarations {
		p.digest(d)
	}
	return p.Outline, nil
}

func (o *Outline) readsColumns() bool {
	return slices.ContainsFunc(o.declarations, func(d *declaration) bool { return d.mentions["column"]&(member|qualified) != 0 })
}

func (p *parser) scope(from, to int, at place) {
	for i := from; i < to; {
		open := i
		for open < to && !p.is(open, "{", ";", "=") && p.opensScope(i) {
			open = p.after(open)
		}
		switch {
		case p.is(i, ";"):
			i++
		case p.tokens[i].kind == directive:
			p.add(&declaration{statement: statement{span: span{i, i + 1}}}, at, nil)
			i++
		case open > i && p.is(open, "{"):
			p.scope(open+1, p.after(open)-1, p.enter(at, i, open))
			i = p.after(open)
		default:
			s := p.statement(i, to)
			p.declare(s, at)
			i = s.to
		}
	}
}

func (p *parser) opensScope(i int) bool {
	return p.is(i, "namespace") || p.is(i, "inline") && p.is(i+1, "namespace") || p.is(i, "extern") && p.is(i+2, "{")
}

// enter returns the place inside a namespace or a linkage block.
func (p *parser) enter(at place, from, open int) place {
	var opening []string
	named := p.is(from, "extern")
	for i := from; i < open; i = p.after(i) {
		if p.isName(i) {
			p.namespaces[p.text(i)], p.inert[p.text(i)], named = true, true, true
			if !p.is(i-1, "inline") && !p.is(i-2, "inline") {
				at.namespace = p.text(i)
			}
		}
		if p.match[i] == 0 && !takeArguments[p.text(i)] {
			opening = append(opening, p.text(i))
		}
	}
	at.scope += strings.Join(opening, " ") + " { "
	at.internal = at.internal || !named
	return at
}

func (p *parser) add(d *declaration, at place, skip map[int]bool) {
	d.scope, d.namespace, d.index = at.scope+d.scope, at.namespace, len(p.declarations)
	d.internal = d.internal || at.internal
	p.collect(d, skip)
	p.declarations = append(p.declarations, d)
	for _, name := range d.names {
		p.byName[name] = append(p.byName[name], d)
	}
}

// Attributes that make something of a declaration that nothing uses.
var forcing = []string{
	"used", "__used__", "constructor", "__constructor__", "destructor", "__destructor__", "alias", "ifunc", "weak",
	"section", "init_priority", "target_clones",
}

func (p *parser) isForced(s statement) bool {
	for i := s.from; i < s.to; i++ {
		attribute := p.is(i, "__attribute__", "__attribute") && p.is(i+1, "(")
		if attribute && p.has(i, p.after(i+1), forcing...) || p.is(i, "[") && p.is(i+1, "[") && p.has(i, p.after(i), forcing...) {
			return true
		}
	}
	return false
}

func (p *parser) declare(s statement, at place) {
	d, skip := &declaration{statement: s}, map[int]bool{}
	has := s.specifiers
	switch {
	case has["static_assert"] || has["_Static_assert"]:
		d.kind, d.passive = assertion, true
	case has["template"]:
		p.instantiates = p.instantiates || !has["extern"]
	case has["using"] && p.is(s.name, "operator") && strings.HasPrefix(p.functionName(s), `""`):
		d.kind, d.passive, d.names = typeName, true, []string{p.functionName(s)}
	case s.strange || has["namespace"] || has["using"] && (s.key == "enum" || p.has(s.from, s.to, "operator")) || p.isForced(s):
		p.nameStrange(d)
	case s.members != 0 || s.className != 0:
		p.declareClass(d, at, skip)
		return
	case has["using"] || has["typedef"] || has["concept"] || s.key != "" && s.parameters == 0 && classKeys[p.text(s.name-1)]:
		p.declareAlias(d, skip)
	case s.parameters != 0 && (s.body != 0 || p.isPrototype(s)):
		p.declareFunction(d, at, skip)
	case s.name != 0:
		p.declareVariable(d, at, skip)
		return
	}
	p.add(d, at, skip)
}

// nameStrange gives an opaque declaration every name that it may declare.
func (p *parser) nameStrange(d *declaration) {
	if d.specifiers["using"] {
		return
	}
	end := d.to
	if d.body != 0 {
		end = d.body
	}
	for i := d.from; i < end; i++ {
		if p.isName(i) && p.is(i+1, "(", ")", "=", ",", ";", "[", "]", "{") {
			d.names = append(d.names, p.text(i))
		}
	}
	d.stateful = d.body == 0 || p.hasStatics(d.body, d.to)
}

func (p *parser) declareAlias(d *declaration, skip map[int]bool) {
	d.kind, d.passive = typeName, true
	introduces := d.specifiers["using"] && !p.has(d.from, d.to, "=")
	for _, i := range append(d.declarators, d.name) {
		d.names, skip[i] = append(d.names, p.text(i)), !introduces
		if p.types[p.text(i)] == nil && !introduces {
			p.types[p.text(i)] = d
		}
	}
	// A using declaration may bring a function to where an outside header finds it.
	d.implicit = introduces && p.outside.calls(d.label())
}

// isPrototype tells `Foo make(Bar);` from `Foo made(bar);`.
func (p *parser) isPrototype(s statement) bool {
	first := s.parameters + 1
	if s.specifiers["void"] || s.template || p.is(s.name, "operator") || p.is(first, ")", "const", "...", "[") {
		return true
	}
	if builtinTypes[p.text(first)] || classKeys[p.text(first)] {
		return !p.is(first+1, "(", "{")
	}
	end, last := p.afterName(first, s.to), ""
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
		d.implicit = name == "operator" || name == class || p.is(d.name-1, "~") || p.bound[name] || p.types[class] == nil
		if d.implicit = d.implicit || d.special; d.implicit && p.types[class] != nil {
			d.owners = []string{class}
		}
	case name == "operator" || p.outside.calls(name) || p.outside.namespaces[at.namespace] || p.is(d.name-1, "::") &&
		p.outside.namespaces[p.text(d.name-2)] || p.outside.declaresGlobally(name) && at.namespace == "" && !at.internal:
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
	if len(p.byName[p.text(name)]) > 0 && !p.outside.types[p.text(name)] {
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
	d.stateful = (d.internal || d.template) && !(constant && inert)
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
