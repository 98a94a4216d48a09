package outline

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
)

// Plan is what it takes to bring an object up to date with an edit.
type Plan struct {
	// Affected is false if the old object is still right.
	Affected bool
	// Cause names the edit that affects it, as "Enemy in game.hpp".
	Cause string
	// Checks identifies each declaration in which the edit could have made a mistake. Files that give one check find the
	// same mistakes there, so one of them has to be compiled, or patched.
	Checks []uint64
	// Unused is set if something may be unused that was not before, which only a compile of all the file warns of.
	Unused bool

	outline  *Outline
	obstacle string // why it cannot be patched
	reached  map[*declaration]bool
	heads    map[*declaration]bool // reached, and not only in their bodies
	names    map[string]reach
	users    map[string][]*declaration
	inPlace  func(name string) bool
	commands map[*declaration]bool
}

// reach is the sorts of thing with one name that an edit has reached.
type reach uint8

const (
	asValue reach = 1 << iota // a function or variable outside any class
	asMethod
	asType
)

func (d *declaration) sort() reach {
	switch {
	case d.method:
		return asMethod
	case d.kind == function || d.kind == variable:
		return asValue
	}
	return asType
}

// align pairs the declarations that are the same, or differ only in a body or an initialiser, keeping their order.
func align(old, now *Outline) map[*declaration]*declaration {
	identity := func(d *declaration) string {
		if d.kind == function || len(d.names) == 0 {
			return fmt.Sprint(d.headHash)
		}
		return fmt.Sprint(d.kind, d.scope, d.label(), d.members != 0)
	}
	waiting := map[string][]int{}
	for i, d := range old.declarations {
		waiting[identity(d)] = append(waiting[identity(d)], i)
	}
	before, last := map[*declaration]*declaration{}, -1
	for _, d := range now.declarations {
		places := waiting[identity(d)]
		if at, _ := slices.BinarySearch(places, last+1); at < len(places) {
			last = places[at]
			before[d] = old.declarations[last]
		}
	}
	return before
}

// Compare plans the way from an object of old to one of now.
func Compare(old, now *Outline) *Plan {
	p := &Plan{
		outline: now, reached: map[*declaration]bool{}, heads: map[*declaration]bool{}, names: map[string]reach{},
		users: map[string][]*declaration{}, commands: now.carriers("Commands"),
	}
	if old.outside != now.outside {
		p.Cause = "its outside headers"
		p.refuse("they are not those that it was compiled with")
		return p
	}
	for _, d := range now.declarations {
		for name := range d.mentions {
			p.users[name] = append(p.users[name], d)
		}
	}
	before, survives, moved := align(old, now), map[*declaration]bool{}, map[string]bool{}
	for _, d := range before {
		survives[d] = true
	}
	gone := slices.DeleteFunc(slices.Clone(old.declarations), func(d *declaration) bool { return survives[d] })
	for _, d := range gone {
		for _, name := range d.names {
			moved[name] = true
		}
	}
	p.inPlace = func(name string) bool { return !moved[name] }

	oldCommands := old.carriers("Commands")
	for _, d := range now.declarations {
		was := before[d]
		if was != nil && was.hash == d.hash && was.passive == d.passive && was.implicit == d.implicit {
			continue
		}
		p.because(now, d, func() {
			if was != nil {
				p.leave(was, d, oldCommands[was])
			} else if len(p.users[d.label()]) == 0 {
				p.Unused = true
			}
			p.change(d, was == nil || was.headHash != d.headHash)
		})
	}
	for _, d := range gone {
		p.because(old, d, func() {
			p.leave(d, nil, oldCommands[d])
			p.spread(d, true)
		})
	}
	for d := range p.reached {
		p.Checks = append(p.Checks, now.check(d, before[d], p.inPlace))
	}
	return p
}

// because names a declaration as the cause, if what follows from it is the first to affect the file.
func (p *Plan) because(o *Outline, d *declaration, follow func()) {
	follow()
	if at := o.tokens[d.from]; p.Affected && p.Cause == "" {
		p.Cause = cmp.Or(d.label(), fmt.Sprintf("line %d", at.line)) + " in " + filepath.Base(at.file.path())
	}
}

func (p *Plan) refuse(why string) {
	p.Affected = true
	p.forbid(why)
}

func (p *Plan) forbid(why string) { p.obstacle = cmp.Or(p.obstacle, why) }

// leave accounts for what an old declaration put in the object. now is what took its place, if anything did.
func (p *Plan) leave(was, now *declaration, givesCommands bool) {
	drops := now == nil
	for name := range was.mentions {
		drops = drops || now.mentions[name] == 0
	}
	p.Unused = p.Unused || drops
	switch {
	case was.implicit || was.kind == opaque:
		p.unnamed(was, true)
	case !was.passive && (now == nil || now.passive):
		p.refuse(was.label() + " is gone")
	case givesCommands && was.passive && !was.template && drops && (now == nil || !p.isListed(was)):
		// Even a function that nothing calls makes known the types of its commands.
		p.refuse(was.label() + " may give commands for other types")
	}
	if was.kind == typeName || was.kind == opaque {
		p.forbid("only functions and constants can be patched")
	}
	if now != nil && !slices.Equal(was.names, now.names) {
		p.spread(was, true)
	}
}

func (p *Plan) isListed(d *declaration) bool {
	return slices.ContainsFunc(p.users[d.label()], func(user *declaration) bool { return user.mentions[d.label()]&listed != 0 })
}

// change reaches a declaration whose own text is new.
func (p *Plan) change(d *declaration, head bool) {
	if d.implicit {
		p.unnamed(d, true)
	}
	p.reach(d, head)
}

// unnamed follows a change to something that can be used without being named.
func (p *Plan) unnamed(d *declaration, edited bool) {
	why := cmp.Or(d.label(), "a declaration") + " can be used without being named"
	p.forbid(why)
	if len(d.owners) == 0 {
		p.refuse(why)
	}
	// If the edit has reached one owner, it has reached every user.
	if !edited && slices.ContainsFunc(d.owners, func(owner string) bool { return p.names[owner]&asType != 0 }) {
		return
	}
	for _, owner := range d.owners {
		// An enum's enumerators, and the other names of a class, give values of it too.
		for _, declared := range p.outline.byName[owner] {
			for _, name := range declared.names {
				p.spreadName(name, asType, false)
			}
		}
	}
}

func (p *Plan) reach(d *declaration, head bool) {
	if p.reached[d] && (p.heads[d] || !head) {
		return
	}
	p.reached[d], p.heads[d] = true, head
	p.Affected = p.Affected || !d.passive || p.commands[d] && !d.template && (d.body != 0 || d.kind != function)
	switch {
	case d.implicit || d.kind == opaque:
		p.unnamed(d, false)
	case d.kind == typeName:
		p.forbid("the type " + d.label() + " is involved")
	case d.kind == variable && !d.passive:
		p.forbid("the variable " + d.label() + " is involved")
	case d.kind == function && d.mentions["Module"] != 0 && d.body != 0:
		p.forbid("the list of systems in " + d.label() + " is involved")
	case d.kind == function && head && !d.passive:
		p.forbid("the signature of " + d.label() + " is involved")
	}
	if p.outline.instantiates && d.template {
		p.refuse("it instantiates a template explicitly")
	}
	p.spread(d, head)
}

// spread reaches all that could name a declaration. If its head is involved, so are others of its name.
func (p *Plan) spread(d *declaration, head bool) {
	for _, name := range d.names {
		if name == "operator" || d.implicit && d.kind == typeName && len(d.owners) > 0 {
			continue // its owners stand for it
		}
		p.spreadName(name, d.sort(), head)
		for _, other := range p.outline.byName[name] {
			if head && other.sort() == d.sort() && (!d.method || d.class == nil || other.class == nil) {
				p.reach(other, true)
			}
		}
	}
}

func (p *Plan) spreadName(name string, sort reach, head bool) {
	fresh := p.names[name]&sort == 0
	p.names[name] |= sort
	for _, user := range p.users[name] {
		how := user.mentions[name]
		if how&listed != 0 {
			p.Affected = true
			if head || sort == asType {
				p.forbid("the description of a system is involved")
			}
		}
		if fresh && p.canName(user, name, sort) {
			p.reach(user, how&inHead != 0)
		}
	}
}

// canName reports whether a mention could be of one sort of thing.
func (p *Plan) canName(user *declaration, name string, sort reach) bool {
	how := user.mentions[name] &^ listed
	if sort != asValue || how == 0 {
		return how != 0
	}
	if how&(qualified|unqualified) == 0 {
		return false
	}
	// What comes before all declarations of a name can reach it only by a call that a template resolves later.
	declared := slices.ContainsFunc(p.outline.byName[name], func(d *declaration) bool { return d.index <= user.index })
	return declared || how&called != 0 || !p.inPlace(name) || p.outline.has(user.from, user.to, "extern")
}

// carriers returns the declarations that name a type, or a type that does.
func (o *Outline) carriers(name string) map[*declaration]bool {
	found, types := map[*declaration]bool{}, map[string]bool{name: true}
	for _, d := range o.declarations {
		for mention := range d.mentions {
			found[d] = found[d] || types[mention]
		}
		found[d] = found[d] || found[d.class]
		for _, declared := range d.names {
			types[declared] = types[declared] || found[d] && d.kind == typeName
		}
	}
	return found
}

// check identifies a declaration's text, and whether this file knows each name that is new in it.
func (o *Outline) check(d, was *declaration, inPlace func(name string) bool) uint64 {
	text := fmt.Append(nil, d.hash)
	for _, name := range slices.Concat(d.names, slices.Sorted(maps.Keys(d.mentions))) {
		if was != nil && inPlace(name) && (was.mentions[name] != 0 || slices.Contains(was.names, name)) {
			continue
		}
		earlier := slices.ContainsFunc(o.byName[name], func(other *declaration) bool { return other.index < d.index })
		others := slices.Contains(d.names, name) && len(o.byName[name]) > countOf(d.names, name)
		text = fmt.Append(text, earlier, others, o.outside.declaresGlobally(name))
		if d.mentions[name]&qualified != 0 {
			text = fmt.Append(text, o.outside.inner[name], o.outside.types[name])
		}
	}
	return xxh3.Hash(text)
}
