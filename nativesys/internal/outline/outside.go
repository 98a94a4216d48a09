package outline

import (
	"slices"
	"strings"
)

// Outside is the outside headers that are read ahead of a file. Its names tell what of the project they could use.
type Outside struct {
	Key string // the same for the same text

	namespaces map[string]bool
	roots      map[string]bool // the namespaces that are in no other
	types      map[string]bool
	members    map[string]bool // called after . or ->, or named after a class and ::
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
func newOutside(key string, s *Split, headers []header) (*Outside, string, error) {
	ends := []int{1}
	for _, h := range headers {
		ends = append(ends, h.text.to)
	}
	p, err := parse(s.outsideTokens[:ends[len(headers)]], &Outside{})
	if err != nil {
		return nil, "", err
	}
	o := &Outside{
		Key: key, roots: map[string]bool{}, namespaces: map[string]bool{}, types: map[string]bool{}, members: map[string]bool{},
		called: map[string]int{}, declared: map[scoped]declared{}, inner: map[string]bool{},
	}
	for name := range p.namespaces {
		name = strings.Clone(name)
		o.namespaces[name], o.roots[name] = true, p.roots[name]
	}
	for _, d := range p.declarations {
		number, _ := slices.BinarySearch(ends, d.from+1)
		o.noteNames(p, d, number)
		o.noteUses(p, d, number)
	}
	o.hasSDK = o.declared[scoped{"detail", "source_file"}].first > 0 && o.namespaces["molt"]
	for i := range p.tokens {
		// The SDK's own note of the source file must not keep two files from sharing this text.
		if p.is(i, s.source) && p.is(i-1, "return") && strings.HasSuffix(p.tokens[i].file.quoted, `/molt/molt.hpp"`) {
			p.tokens[i].text = `""`
			defer func() { p.tokens[i].text = s.source }()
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
				// Only a call, or the taking of an address, can be of a method.
				if !o.members[name] && (p.is(i+1, "(", "<") || how&qualified != 0) {
					o.members[strings.Clone(name)] = true
				}
			case how&unqualified != 0 && how&bare == 0 && !p.is(i+2, ")") && p.types[name] == nil && i != d.name &&
				o.called[name] < number && !p.beingDeclared(i) && !p.findsMember(d, i):
				o.called[strings.Clone(name)] = number
			}
		}
	}
}

// findsMember reports whether the name at i finds a member of a class around it, after which the namespaces of its
// arguments are not searched.
func (p *parser) findsMember(d *declaration, i int) bool {
	name, class := p.text(i), ""
	if d.method && d.class == nil {
		class = p.qualifier(d.name)
	}
	isMember := slices.ContainsFunc(p.membersOf[name], func(s statement) bool {
		return s.members < i && i < s.to || class != "" && p.is(s.className, class)
	})
	if !isMember {
		return false
	}
	// A using declaration in the function would hide the member.
	for at := d.from; at < i; at++ {
		if p.is(at, name) && p.is(at-1, "::") && p.is(at+1, ";") {
			return false
		}
	}
	return true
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
