package outline

import (
	"errors"
	"slices"
	"strings"
)

// Prelude is how a file gets its outside headers: as many as can be are read ahead of its text, and may be precompiled.
// The first whose meaning that could change stays where it is, and so do those after it.
type Prelude struct {
	*Outside
	hoisted int
	rest    [][]token
}

// Prelude decides how many headers to read ahead. share gives the Outside for a key: one that it has, or else that
// which read returns along with its text.
func (s *Split) Prelude(share func(key string, read func() (*Outside, string, error)) (*Outside, error)) (*Prelude, error) {
	for count := s.betweenDeclarations(); ; {
		headers := s.headers[:count]
		key := s.key(headers)
		outside, err := share(key, func() (*Outside, string, error) { return newOutside(key, s, headers) })
		if err != nil {
			return nil, err
		}
		p := &Prelude{Outside: outside, hoisted: count}
		for _, h := range s.headers[count:] {
			p.rest = append(p.rest, cloneTokens(s.tokensOf(h)))
		}
		o, err := p.parse(s)
		if err != nil {
			return nil, err
		}
		if count = o.hoistable(headers); count == p.hoisted {
			return p, nil
		}
	}
}

// cloneTokens lets go of the text that tokens were cut from.
func cloneTokens(tokens []token) []token {
	tokens = slices.Clone(tokens)
	for i := range tokens {
		tokens[i].text = strings.Clone(tokens[i].text)
	}
	return tokens
}

// ErrOrder says that a file needs another Prelude, which reads fewer of its headers early.
var ErrOrder = errors.New("its meaning depends on the order of its includes")

// Outline reads a file that has the includes of the one that the Prelude was made for.
func (p *Prelude) Outline(s *Split) (*Outline, error) {
	o, err := p.parse(s)
	if err != nil {
		return nil, err
	}
	if s.betweenDeclarations() < p.hoisted || o.hoistable(s.headers[:p.hoisted]) < p.hoisted {
		return nil, ErrOrder
	}
	return o, nil
}

func (p *Prelude) parse(s *Split) (*Outline, error) {
	tokens := append(make([]token, 0, len(s.tokens)+1), sentinel)
	from := 0
	for i, h := range s.headers[p.hoisted:] {
		tokens = append(append(tokens, s.tokens[from:h.at]...), p.rest[i]...)
		from = h.at
	}
	return newOutline(s.source, append(tokens, s.tokens[from:]...), p.Outside)
}

// betweenDeclarations counts the headers before the first that is inside braces or a declaration, or follows a pragma
// that could affect it.
func (s *Split) betweenDeclarations() int {
	at, depth, between := 0, 0, true
	for i, h := range s.headers {
		for _, t := range s.tokens[at:h.at] {
			switch {
			case t.kind == directive && !strings.Contains(t.text, " diagnostic "):
				return i
			case t.kind == directive:
				continue
			case t.text == "{":
				depth++
			case t.text == "}":
				depth--
			}
			between = t.text == ";" || t.text == "}"
		}
		if at = h.at; depth != 0 || !between {
			return i
		}
	}
	return len(s.headers)
}

// hoistable counts the headers that can be read before all of the project's text with no change of meaning.
func (o *Outline) hoistable(headers []header) int {
	count := len(headers)
	open := []string{""} // the namespaces that an unqualified name is looked for in
	for _, d := range o.declarations {
		// Headers are numbered from 1, and those after this number follow the declaration.
		before := 0
		for before < count && headers[before].at < d.from {
			before++
		}
		if before == count {
			break
		}
		if d.specifiers["using"] && d.specifiers["namespace"] {
			open = append(open, o.text(d.to-2))
		}
		later := func(number int) {
			if number > before {
				count = min(count, number-1)
			}
		}
		if name := d.label(); d.kind == function && !d.method && !o.outside.inner[name] {
			later(o.outside.called[name]) // the header would no longer find it
		}
		for i := d.from; i < d.to; i++ {
			o.checkLookup(d, i, open, later)
		}
	}
	return count
}

// checkLookup reports each header without which the name at i would mean something else, or nothing.
func (o *Outline) checkLookup(d *declaration, i int, open []string, report func(header int)) {
	name := o.text(i)
	if d.mentions[name] == 0 || o.is(i-1, ".", "->") {
		return
	}
	isCall, isOwn := o.is(i+1, "("), len(o.byName[name]) > 0 || d.locals[name] || d.class != nil && d.class.locals[name]
	if o.is(i-1, "::") && o.isName(i-2) {
		open, isOwn = []string{o.text(i - 2)}, !o.outside.namespaces[o.text(i-2)] || isOwn
	}
	first := 0
	for _, namespace := range open {
		known := o.outside.declared[scoped{namespace, name}]
		if isCall {
			report(known.overload)
		}
		if known.first > 0 && (first == 0 || known.first < first) && (isCall || known.isType || o.is(i+1, "<")) {
			first = known.first
		}
	}
	if !isOwn {
		report(first)
	}
}
