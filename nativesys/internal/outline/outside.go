package outline

import (
	"slices"
	"strings"
)

// Outside is the outside headers that are read ahead of a file. Its names tell what of the project they could use.
type Outside struct {
	Key string // the same for the same text

	namespaces map[string]bool
	types      map[string]bool
	members    map[string]bool // used after . or ->, or after a class and ::
	called     map[string]int  // without a qualifier, so that a function of the project's may be found: the last header
	declared   map[scoped]declared
	inner      map[string]bool // declared in a named namespace or a class
	readsLines bool
	hasSDK     bool
	deferred   []deferred
}

// scoped is a name at namespace scope. Its namespace is the innermost that is not inline.
type scoped struct{ namespace, name string }

// declared holds the numbers of headers, from 1.
type declared struct {
	first    int
	overload int // the last that adds a function of built-in types, which could win a call from another
	isType   bool
}

// deferred is an inline function that no other outside code uses. It is left out of the precompiled text, and given to
// the files that name it: gcc instantiates the templates in such functions again in every compile, used or not.
type deferred struct {
	name     string
	mentions []string
	text     string
}

func (o *Outside) calls(name string) bool { return o.called[name] > 0 || calledByLanguage[name] }

func (o *Outside) declaresGlobally(name string) bool { return o.declared[scoped{"", name}].first > 0 }

// newOutside reads headers, and returns their text too.
func newOutside(key, source string, headers []header) (*Outside, string, error) {
	var tokens []token
	var ends []int
	for _, h := range headers {
		tokens = append(tokens, h.tokens...)
		ends = append(ends, len(tokens))
	}
	p, err := parse(tokens, &Outside{})
	if err != nil {
		return nil, "", err
	}
	o := &Outside{
		Key: key, namespaces: map[string]bool{}, types: map[string]bool{}, members: map[string]bool{},
		called: map[string]int{}, declared: map[scoped]declared{}, inner: map[string]bool{},
	}
	for name := range p.namespaces {
		o.namespaces[strings.Clone(name)] = true
	}
	for _, d := range p.declarations {
		number, _ := slices.BinarySearch(ends, d.from)
		o.noteNames(p, d, number+1)
		o.noteUses(p, d, number+1)
	}
	o.hasSDK = o.declared[scoped{"detail", "source_file"}].first > 0 && o.namespaces["molt"]
	for i := range p.tokens {
		// The SDK's own note of the source file must not keep two files from sharing this text.
		if p.is(i, source) && p.is(i-1, "return") && strings.HasSuffix(p.tokens[i].file.quoted, `/molt/molt.hpp"`) {
			p.tokens[i].text = `""`
		}
	}
	return o, o.write(p), nil
}

func (o *Outside) noteNames(p *parser, d *declaration, number int) {
	for _, name := range d.names {
		name = strings.Clone(name)
		o.inner[name] = o.inner[name] || d.method || d.namespace != ""
		if d.method {
			continue
		}
		if d.kind == typeName && (p.types[name] != nil || d.implicit) {
			o.types[name] = true
		}
		key := scoped{strings.Clone(d.namespace), name}
		known := o.declared[key]
		if known.first == 0 {
			known.first = number
		}
		known.isType = known.isType || d.kind == typeName
		introduced := d.specifiers["using"] && p.types[name] == nil
		builtin := d.kind == function && !d.template && builtinTypes[p.text(d.parameters+1)]
		if introduced || builtin {
			known.overload = number
		}
		o.declared[key] = known
	}
	for name := range d.locals {
		if d.kind == typeName && !o.inner[name] {
			o.inner[strings.Clone(name)] = true
		}
	}
}

func (o *Outside) noteUses(p *parser, d *declaration, number int) {
	for _, part := range d.parts() {
		for i := part.from; i < part.to; i++ {
			name := p.text(i)
			how := d.mentions[name]
			if how == 0 || strings.HasPrefix(name, "__") && !strings.HasPrefix(name, "__builtin_") {
				continue
			}
			if slices.Contains(positionReaders, name) && !strings.HasSuffix(p.tokens[i].file.quoted, `source_location"`) {
				o.readsLines = true
			}
			how = p.useAt(i)
			switch {
			case how&member != 0 || how&qualified != 0 && p.qualifier(i) != "":
				if !o.members[name] {
					o.members[strings.Clone(name)] = true
				}
			case how&unqualified != 0 && how&bare == 0 && !p.is(i+2, ")") && p.types[name] == nil && i != d.name &&
				!p.beingDeclared(i) && !p.isMemberOf(d, name):
				o.called[strings.Clone(name)] = number
			}
		}
	}
}

// isMemberOf reports whether a name in a class finds one of its methods, after which no argument's namespace is searched.
func (p *parser) isMemberOf(d *declaration, name string) bool {
	if d.class != nil {
		d = d.class
	}
	return d.kind == typeName && !p.has(d.from, d.to, "using", "friend") &&
		slices.ContainsFunc(d.methods, func(m *declaration) bool { return m.label() == name })
}

// write returns the text less the functions that can be deferred.
func (o *Outside) write(p *parser) string {
	isLeaf := func(d *declaration) bool {
		return d.kind == function && d.body != 0 && !d.method && !d.template && !d.special && d.inline() &&
			d.label() != "operator" && !calledByLanguage[d.label()] && !p.seesLater(d)
	}
	candidate := func(d *declaration) bool {
		introduces := d.kind == typeName && d.specifiers["using"] && len(d.names) == 1 && !p.has(d.from, d.to, "=")
		return isLeaf(d) || introduces && slices.ContainsFunc(p.byName[d.label()], isLeaf)
	}
	later, kept := map[*declaration]bool{}, map[string]bool{}
	var keep func(d *declaration)
	keep = func(d *declaration) {
		delete(later, d)
		names := d.names
		if d.method {
			names = nil
		}
		for name, how := range d.mentions {
			if how&(qualified|unqualified) != 0 {
				names = append(names[:len(names):len(names)], name)
			}
		}
		for _, name := range names {
			if !kept[name] {
				kept[name] = true
				for _, other := range p.byName[name] {
					if later[other] {
						keep(other)
					}
				}
			}
		}
	}
	var fixed []*declaration
	for _, d := range p.declarations {
		later[d] = candidate(d)
		if !later[d] {
			fixed = append(fixed, d)
		}
	}
	for _, d := range fixed {
		keep(d)
	}

	var w writer
	from := 1
	for _, d := range p.declarations {
		if later[d] {
			w.tokens(p.tokens[from:d.from])
			from = d.to
			o.deferred = append(o.deferred, p.deferral(d))
		}
	}
	w.tokens(p.tokens[from:])
	return w.String() + "\n"
}

// seesLater reports whether a function could call something else if it came after all the rest.
func (p *parser) seesLater(d *declaration) bool {
	for name, how := range d.mentions {
		if how&called != 0 && name != d.label() && slices.ContainsFunc(p.byName[name], func(other *declaration) bool {
			return other.index > d.index && other.kind == function && !other.method && !other.template
		}) {
			return true
		}
	}
	return false
}

func (p *parser) deferral(d *declaration) deferred {
	var w writer
	w.moveTo(p.tokens[d.from])
	w.insert(d.scope)
	w.tokens(p.tokens[d.from:d.to])
	w.insert(strings.Repeat("}", strings.Count(d.scope, "{")))
	f := deferred{name: strings.Clone(d.label()), text: w.String()}
	for name := range d.mentions {
		f.mentions = append(f.mentions, strings.Clone(name))
	}
	return f
}

// supply writes the deferred functions that some declarations name.
func (o *Outside) supply(w *writer, declarations []*declaration) {
	wanted := map[string]bool{}
	for _, d := range declarations {
		for name := range d.mentions {
			wanted[name] = true
		}
		for _, name := range d.names {
			wanted[name] = true
		}
	}
	for count := 0; count != len(wanted); {
		count = len(wanted)
		for _, f := range o.deferred {
			for _, name := range f.mentions {
				if wanted[f.name] {
					wanted[name] = true
				}
			}
		}
	}
	for _, f := range o.deferred {
		if wanted[f.name] {
			w.verbatim(f.text)
		}
	}
}
