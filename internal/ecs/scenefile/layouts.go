package scenefile

import (
	"maps"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// A save gives the layouts that its values were written with. If today's code has others, the save is read in its own
// layouts, and the world is then migrated, by the code that a reload runs. So a run that goes on through a reload, and
// one that is resumed after the same edit, come to the same world.

// bytesPerCharacter bounds the memory that a value takes for each character of its JSON, with its padding.
const bytesPerCharacter = 16

// cellType is the type of a private cell, with the cell's earlier names in place of its own.
func cellType(t *schema.Type, was []string) *schema.Type {
	t = t.Clone()
	t.Was = was
	return t
}

// layouts returns a line for each type that has a value in the scene, and for each of the private cells in it.
func (w *writer) layouts(cells map[string]string) []string {
	types := map[string]*schema.Type{}
	for _, t := range w.world.Tables() {
		for _, c := range t.Columns() {
			types[c.Type.Name] = c.Type
		}
	}
	for _, c := range w.world.Cells() {
		if !c.Private() {
			types[c.Name()] = c.Type
		} else if cells[c.Name()] != "" {
			types[c.Name()] = cellType(c.Type, c.Was())
		}
	}
	for _, t := range builtin.All {
		delete(types, t.Name)
	}
	layouts, describer := map[string]string{}, schema.Layouts{Named: builtin.All}
	for name, t := range types {
		layouts[name] = describer.Of(t)
	}
	return memberLines(layouts)
}

// savedTypes is what a save was written with.
type savedTypes struct {
	types   []*schema.Type
	cells   []store.CellDecl
	changed map[*schema.Type]bool // those that are not today's
}

// otherTypes returns the types of a save, or nil if they are today's, or if it does not give them all.
func (r *resume) otherTypes(s *store.Store, fileSize int) *savedTypes {
	const mostTypes = 8192 // a migration takes time for each type in each table
	if !r.described || len(r.layouts) > mostTypes {
		return nil
	}
	saved := &savedTypes{types: slices.Clone(builtin.All), changed: map[*schema.Type]bool{}}
	layouts := schema.Layouts{Named: builtin.All, Room: 8<<20 + 4*bytesPerCharacter*fileSize}
	for _, name := range slices.Sorted(maps.Keys(r.layouts)) {
		if !saved.add(name, r, &layouts, s) {
			return nil
		}
	}
	if len(saved.changed) == 0 && !r.wakesAny(s) {
		return nil
	}
	return saved
}

func (saved *savedTypes) add(name string, r *resume, layouts *schema.Layouts, s *store.Store) bool {
	_, private := r.cells[name]
	if private && !s.HasCode() {
		return true // it waits as JSON
	}
	decl := store.CellDecl{Name: name, Private: true}
	today := ""
	if cell := s.Cell(name); private && cell != nil {
		decl, today = cell.CellDecl, layouts.Of(cellType(cell.Type, cell.Was))
	} else if id, known := s.Component(name); !private && known {
		decl.Type, today = s.Type(id), layouts.Of(s.Type(id))
	}
	if layout := string(r.layouts[name]); layout != today {
		t, err := layouts.Read(layout)
		if err != nil || !private && t.Name != name {
			return false
		}
		decl.Type, decl.Was, saved.changed[t] = t, t.Was, true
	}
	if private {
		saved.cells = append(saved.cells, decl)
	} else {
		saved.types = append(saved.types, decl.Type)
	}
	return true
}

// wakesAny reports whether today's code has a place for a type that was dormant.
func (r *resume) wakesAny(s *store.Store) bool {
	for _, name := range s.TypeNames() {
		id, _ := s.Component(name)
		if r.dormant[name] && r.layouts[name] == nil ||
			slices.ContainsFunc(s.Type(id).Was, func(earlier string) bool { return r.dormant[earlier] }) {
			return true
		}
	}
	return false
}

// fitsFile reports whether a scene is large enough to spell out every value in its saved layouts. If it is not, they
// are not to be trusted with memory.
func (l *loader) fitsFile() bool {
	bytes := 0
	for i := range l.entries {
		for _, p := range l.entries[i].shape.parts {
			if l.old.changed[p.typ] {
				bytes += p.typ.Size
			}
		}
	}
	return bytes <= bytesPerCharacter*len(l.json)
}

// checkSaved fails if a value has a field that is neither in its saved layout nor was dormant: a person has added it.
func (r *reader) checkSaved(name, dormant string) error {
	if dormant == "" {
		return nil
	}
	s := scan.Scanner{Data: []byte(dormant)}
	return s.Object(func(key []byte, _ int) error {
		if !r.saved(name + "." + string(key)) {
			return errResume
		}
		return s.Pass()
	})
}

// memberLines returns the members of an object, sorted, given the JSON of their values.
func memberLines(values map[string]string) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, quote(name)+": "+values[name])
	}
	return lines
}
