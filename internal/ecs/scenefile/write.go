package scenefile

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
	"github.com/molt-engine/molt/internal/text/textfile"
)

// Save writes a world to a file. After any failure the earlier file is whole.
func Save(path string, s *store.Store) error {
	return textfile.WriteAtomic(path, func(w io.Writer) error { return Write(w, s) })
}

// Write writes a world as a scene: entities in the order of their slots, and one component a line, by name.
func Write(out io.Writer, s *store.Store) error {
	const chunk = 256 << 10
	w := writer{world: s, dormant: map[string]bool{}}
	text := fmt.Appendf(nil, "{\n  \"molt\": %d,\n  \"tick\": %d,\n  \"resources\": ", Version, s.Tick)
	text = append(appendBlock(text, "{}", "  ", w.resources()), ",\n  \"entities\": ["...)
	separator := "\n    "
	for slot := 1; slot < s.Slots(); slot++ {
		if e := s.InSlot(slot); e != 0 {
			text, separator = w.appendEntity(append(text, separator...), e), ",\n    "
		}
		if len(text) >= chunk {
			if _, err := out.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	if s.Len() > 0 {
		text = append(text, "\n  "...)
	}
	text = append(text, ']')
	if members := w.resume(); len(members) > 0 {
		text = appendBlock(append(text, ",\n  \"resume\": "...), "{}", "  ", members)
	}
	_, err := out.Write(append(text, "\n}\n"...))
	return err
}

// AppendEntity appends an entity on one line, with its id, components and dormant data, or null if it is dead.
func AppendEntity(dst []byte, s *store.Store, e store.Entity) []byte {
	if !s.Alive(e) {
		return append(dst, "null"...)
	}
	dst = appendHead(dst, s, e)
	for i, v := range valuesOf(nil, s, e) {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = v.appendTo(dst, s)
	}
	return append(dst, "}}"...)
}

func appendHead(dst []byte, s *store.Store, e store.Entity) []byte {
	return append(schema.AppendEntity(append(dst, `{"id": `...), uint64(e), s), `, "components": {`...)
}

// value is a component or a resource.
type value struct {
	name    string
	typ     *schema.Type // nil if all of it is dormant
	bytes   []byte
	dormant string
}

func (v *value) appendTo(dst []byte, s *store.Store) []byte {
	dst = append(scan.AppendText(dst, v.name), ": "...)
	start := len(dst)
	if v.typ != nil {
		dst = v.typ.AppendJSON(dst, v.bytes, s.Heap(), s)
	}
	if v.dormant == "" {
		return dst
	}
	return schema.MergeDormant(dst[:start], dst[start:], v.dormant)
}

func withDormant(values []value, name, json string) []value {
	if i := slices.IndexFunc(values, func(v value) bool { return v.name == name }); i >= 0 {
		values[i].dormant = json
		return values
	}
	return append(values, value{name: name, dormant: json})
}

func byName(a, b value) int { return strings.Compare(a.name, b.name) }

// valuesOf lists a living entity's components by name, in the room of an earlier list.
func valuesOf(values []value, s *store.Store, e store.Entity) []value {
	t, row := s.Locate(e)
	values = values[:0]
	for i := range t.Columns() {
		c := &t.Columns()[i]
		values = append(values, value{name: c.Type.Name, typ: c.Type, bytes: c.Value(row)})
	}
	for _, name := range s.DormantTypes() {
		if json := s.Dormant(e, name); json != "" {
			values = withDormant(values, name, json)
		}
	}
	slices.SortFunc(values, byName)
	return values
}

// writer collects, as it writes values, what the resume key must say about them.
type writer struct {
	world   *store.Store
	values  []value
	dead    []string
	dormant map[string]bool
}

func (w *writer) appendValue(dst []byte, owner store.Entity, v *value) []byte {
	if v.typ != nil && v.typ.HasEntities() {
		w.noteDead(owner, v.typ, v.bytes)
	}
	if v.dormant != "" {
		w.noteDormant(v)
	}
	return v.appendTo(dst, w.world)
}

func (w *writer) appendEntity(dst []byte, e store.Entity) []byte {
	dst = appendHead(dst, w.world, e)
	w.values = valuesOf(w.values, w.world, e)
	separator, end := "\n      ", "}}"
	for i := range w.values {
		// The engine computes it after a load, and a level's file is easier to read and to merge without it.
		if v := &w.values[i]; w.world.Tick > 0 || v.name != builtin.WorldTransformType.Name {
			dst, separator, end = w.appendValue(append(dst, separator...), e, v), ",\n      ", "\n    }}"
		}
	}
	return append(dst, end...)
}

func (w *writer) resources() []string {
	var values []value
	for _, c := range w.world.Cells() {
		if !c.Private {
			values = append(values, value{name: c.Name, typ: c.Type, bytes: c.Read()})
		}
	}
	for name, json := range w.world.DormantResources() {
		values = withDormant(values, name, json)
	}
	slices.SortFunc(values, byName)
	lines := make([]string, len(values))
	for i := range values {
		lines[i] = string(w.appendValue(nil, 0, &values[i]))
	}
	return lines
}

// appendBlock appends an object or array with one member a line. indent is that of its brackets.
func appendBlock(dst []byte, brackets, indent string, lines []string) []byte {
	if len(lines) == 0 {
		return append(dst, brackets...)
	}
	inner := "\n  " + indent
	return fmt.Appendf(dst, "%c%s%s\n%s%c", brackets[0], inner, strings.Join(lines, ","+inner), indent, brackets[1])
}
