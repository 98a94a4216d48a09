package scenefile

import (
	"errors"
	"math"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// resume is what a scene's resume key holds. The rest of the file may have been edited since it was written, so each
// part is used only where it still fits.
type resume struct {
	seed       *uint64
	clock      store.Clock
	slots      int
	free, rows string // runs of ids
	ids        map[string]store.Entity
	dead       []deadField
	cells      map[string][]byte
	dormant    map[string]bool
}

// deadField is an Entity field that the scene shows as null, and that holds the id of an entity that has died.
type deadField struct {
	owner      *string // nil for a resource
	name, path string
	entity     uint64
}

func (d *document) readResume(at, mostEntities int) resume {
	found := resume{ids: map[string]store.Entity{}, cells: map[string][]byte{}, dormant: map[string]bool{}}
	if at == 0 {
		return found
	}
	s := d.at(at)
	ignored := func(at int) {
		const text = `this part of "resume" is damaged and ignored, so the resume may not be exact.`
		d.notice(at, func() string { return text })
	}
	err := s.Object(func(key []byte, at int) error {
		if value := *s; found.readPart(string(key), &value, mostEntities) != nil {
			ignored(at)
		}
		return s.Skip(MaxNesting)
	})
	if err != nil {
		ignored(at)
	}
	return found
}

func readText(s *scan.Scanner) (string, error) {
	text, err := s.Text()
	return string(text), err
}

var errResume = errors.New("not a part of a resume")

func (r *resume) readPart(key string, s *scan.Scanner, mostEntities int) (err error) {
	switch key {
	case "seed":
		seed, err := readNumber(s)
		if err == nil {
			r.seed = &seed
		}
		return err
	case "clock":
		return r.readClock(s)
	case "slots":
		// A slot is not reused in the phase that frees it, so a world can have twice as many as entities, and then
		// there are the retired ones.
		slots, err := readNumber(s)
		if err != nil || slots > 3*uint64(mostEntities)+1 {
			return errResume
		}
		r.slots = int(slots)
	case "free":
		r.free, err = readText(s)
	case "rows":
		r.rows, err = readText(s)
	case "ids":
		return s.Object(func(id []byte, _ int) error {
			text, err := readText(s)
			if e, ok := store.ParseID(text); ok {
				r.ids[string(id)] = e
			}
			return err
		})
	case "dead":
		return s.Array(func(int) error { return r.readDead(s) })
	case "cells":
		return s.Object(func(name []byte, _ int) error {
			start := s.Offset()
			err := s.Skip(MaxNesting)
			r.cells[string(name)] = s.Data[start:s.Pos]
			return err
		})
	case "dormant":
		return s.Array(func(int) error {
			name, err := readText(s)
			r.dormant[name] = err == nil
			return err
		})
	default:
		return errResume
	}
	return err
}

// clockType has the layout of store.Clock.
var clockType = schema.StructOf("molt::Clock",
	schema.Field{Name: "rate", Type: schema.Primitive(schema.Float64)},
	schema.Field{Name: "tick", Type: schema.Primitive(schema.Uint64)},
	schema.Field{Name: "elapsed", Type: schema.Primitive(schema.Float64)})

func (r *resume) readClock(s *scan.Scanner) error {
	var c [1]store.Clock
	_, err := new(schema.Decoder).Decode(clockType, arena.BytesOf(c[:]), s)
	if err != nil || !(c[0].Rate > 0 && c[0].Elapsed >= 0) || math.IsInf(c[0].Rate+c[0].Elapsed, 0) {
		return errResume
	}
	r.clock = c[0]
	return nil
}

func (r *resume) readDead(s *scan.Scanner) error {
	var f deadField
	err := s.Array(func(i int) (err error) {
		switch {
		case i == 0 && s.Word("null"):
		case i == 0:
			f.owner = new(string)
			*f.owner, err = readText(s)
		case i == 1:
			f.name, err = readText(s)
		case i == 2:
			f.path, err = readText(s)
		default:
			f.entity, err = readNumber(s)
		}
		return err
	})
	if err == nil {
		r.dead = append(r.dead, f)
	}
	return err
}

func (l *loader) applyResume() error {
	if l.resume.clock.Tick > l.top.tick {
		l.draft.Clock = store.Clock{} // a person has turned the tick back
	}
	for _, f := range l.resume.dead {
		l.restoreDead(f)
	}
	waiting := map[string]string{}
	for name, json := range l.resume.cells {
		waiting[name] = string(json)
	}
	for _, c := range l.world.Cells() {
		room := l.draft.Cell(c.Name)
		for _, name := range slices.Concat([]string{c.Name}, c.Was) {
			if json, ok := waiting[name]; ok && c.Private && room != nil {
				delete(waiting, name)
				if err := store.WakeCell(c.Type, room.Bytes(), l.draft.Heap(), json); err != nil {
					return err
				}
				break
			}
		}
	}
	if !l.world.HasCode() {
		l.draft.SetWaitingCells(waiting)
	}
	return nil
}

// valueAt returns the component or resource that a part of the resume key speaks of, or a nil type.
func (l *loader) valueAt(owner *string, name string) (*schema.Type, []byte) {
	id, known := l.draft.Component(name)
	if !known {
		return nil, nil
	}
	if owner == nil {
		if c := l.draft.Cell(name); c != nil && !c.Private() {
			return c.Type, c.Bytes()
		}
	} else if e, ok := l.Lookup(*owner); ok {
		if value, has := l.draft.Value(store.Entity(e), id); has {
			return l.draft.Type(id), value
		}
	}
	return nil, nil
}

func (l *loader) restoreDead(f deadField) {
	t, value := l.valueAt(f.owner, f.name)
	if t == nil || l.draft.Alive(store.Entity(f.entity)) {
		return
	}
	t, field, err := t.Resolve(f.path, value, l.draft.Heap())
	if err == nil && t.Kind == schema.Entity && le.Uint64(field) == 0 {
		le.PutUint64(field, f.entity)
	}
}
