package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Changes describes the migration to the user, in sentences. Its counts cover the calls of Run and Revive so far.
func (m *Migration) Changes() []string {
	r := report{owner: m.to.Name}
	if m.from.Name != m.to.Name {
		r.say("%s is now %s, and keeps its values.", m.from.Name, m.to.Name)
	}
	if m.root == nil {
		r.say("%s is a different kind of type now. It starts from its default, and the old values are kept.", m.to.Name)
		return r.lines
	}
	said := len(r.lines)
	if r.describe(m.root, m.to.Name); len(r.lines) == said && m.Moves() {
		r.say("%s has a new layout, and keeps its values.", m.to.Name)
	}
	if m.restored > 0 {
		r.say("%s: %s restored from dormant data.", m.to.Name, valuesWere(m.restored))
	}
	r.sayClamped(m.to.Name, m.clamped)
	return r.lines
}

type report struct {
	owner string
	lines []string
}

func (r *report) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

func (r *report) sayClamped(path string, n int) {
	if n > 0 {
		r.say("%s: %s clamped to fit.", path, valuesWere(n))
	}
}

func valuesWere(n int) string {
	if n == 1 {
		return "1 value was"
	}
	return fmt.Sprintf("%d values were", n)
}

func (r *report) describe(l *link, path string) {
	switch {
	case l.to.Kind == Struct:
		r.describeFields(l, path)
	case l.elem != nil:
		if l.cuts() {
			r.say("%s changed from %s to %s. Elements beyond the first %d are kept dormant.",
				path, l.from.Name, l.to.Name, l.to.Len)
		} else if l.from.Kind != l.to.Kind || l.from.Len != l.to.Len {
			r.say("%s changed from %s to %s.", path, l.from.Name, l.to.Name)
		}
		r.describe(l.elem, path+"[]")
	case l.renamed != nil && l.fallible:
		var gone []string
		for _, e := range l.from.Enumerators {
			if l.renamed[l.from.enumBits(e)] == nil {
				gone = append(gone, e.Name)
			}
		}
		outcome := ""
		if l.failed > 0 {
			outcome = " " + valuesWere(l.failed) + " set to the default and kept dormant."
		}
		r.say("%s: %s no longer has %s.%s", path, l.to.Name, strings.Join(gone, ", "), outcome)
	case l.renamed != nil && !l.same:
		r.say("%s: %s has changed, and values follow the names of its enumerators.", path, l.to.Name)
	case l.from.Kind != l.to.Kind:
		r.say("%s changed from %s to %s.", path, l.from.Name, l.to.Name)
	}
	r.sayClamped(path, l.clamped)
}

func (r *report) describeFields(l *link, path string) {
	var added []*Field
	for _, f := range l.fields {
		if f.from == nil {
			added = append(added, f.to)
		} else {
			r.describeField(f, path)
		}
	}
	for _, d := range l.dropped {
		old := d.field
		if l.heir(old) != nil {
			continue
		}
		i := slices.IndexFunc(added, func(f *Field) bool { return f.Type.Name == old.Type.Name })
		if i < 0 {
			i = slices.IndexFunc(added, func(f *Field) bool { return newLink(old.Type, f.Type, defaults{}) != nil })
		}
		if i < 0 {
			r.say("%s is gone. Its values are kept dormant, and return if it does.", joinPath(path, old.Name))
			continue
		}
		r.say("%s is gone and %s is new. If it was renamed, add .field_was(%q, %q) to m.type<%s>(): "+
			"the old values are kept dormant.",
			joinPath(path, old.Name), joinPath(path, added[i].Name), added[i].Name, old.Name, l.to.Name)
		added = slices.Delete(added, i, i+1)
	}
	for _, f := range added {
		r.say("%s is new.", joinPath(path, f.Name))
	}
}

func (r *report) describeField(f fieldLink, owner string) {
	path := joinPath(owner, f.to.Name)
	if f.from.Name != f.to.Name {
		r.say("%s is now %s.", joinPath(owner, f.from.Name), path)
	}
	if f.link == nil {
		r.say("%s changed from %s to %s, which do not convert. The old values are kept dormant.",
			path, f.from.Type.Name, f.to.Type.Name)
		return
	}
	r.describe(f.link, path)
	switch {
	case f.reset:
		r.say("%s has a new default, which replaces the stored values.", path)
	case f.newDefault:
		r.say("%s has a new default, and stored values stay as they are. To apply it, enter `reset %s` in the "+
			"console, or add .reset_on_reload() to its type.", path, r.owner)
	}
}
