package scenefile

import (
	"errors"
	"slices"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/registry/schema"
	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// resume is what a scene's resume key holds. The rest of the file may have been edited since it was written, so each
// part is used only where it still fits.
type resume struct {
	seed       *uint64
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

func (r *reader) readResume(at int) resume {
	found := resume{ids: map[string]store.Entity{}, cells: map[string][]byte{}, dormant: map[string]bool{}}
	if at == 0 {
		return found
	}
	s := r.at(at)
	ignored := func(at int) {
		const text = `this part of "resume" is damaged and ignored, so the resume may not be exact.`
		r.notice(at, func() string { return text })
	}
	err := s.Object(func(key []byte, at int) error {
		if value := *s; found.readPart(string(key), &value, r.world.Limits().Entities) != nil {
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
	if l.resume.seed != nil {
		l.world.Seed = *l.resume.seed
	}
	for _, f := range l.resume.dead {
		l.restoreDead(f)
	}
	for _, c := range l.world.Cells() {
		for _, name := range slices.Concat([]string{c.Name}, c.Was) {
			if json, ok := l.resume.cells[name]; ok && c.Private {
				if err := l.restoreCell(c, json); err != nil {
					return err
				}
				break
			}
		}
	}
	return nil
}

func (l *loader) restoreCell(c *store.Cell, json []byte) error {
	h := l.world.Heap()
	if c.Type.DecodeJSON(c.Write(), h, nil, json) == nil {
		return nil
	}
	// The code has changed since the save: pending events migrate as they would in a reload.
	if _, err := c.Type.Wake(c.Write(), h, nil, string(json)); errors.Is(err, schema.ErrHeapFull) {
		return err
	}
	return nil
}

func (l *loader) restoreDead(f deadField) {
	s := l.world
	id, known := s.Component(f.name)
	if !known || s.Alive(store.Entity(f.entity)) {
		return
	}
	var value []byte
	if f.owner != nil {
		if owner, ok := l.Lookup(*f.owner); ok {
			value, _ = s.Write(store.Entity(owner), id)
		}
	} else if c := s.Cell(f.name); c != nil && !c.Private {
		value = c.Write()
	}
	if len(value) == 0 {
		return
	}
	t, field, err := s.Type(id).Resolve(f.path, value, s.Heap())
	if err == nil && t.Kind == schema.Entity && le.Uint64(field) == 0 {
		le.PutUint64(field, f.entity)
	}
}
