package ecs

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/ecs/arena"
	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/ecs/typed"
)

// Query finds the entities that match Row, a struct with a field for each component:
//
//	struct {
//		Pos   *Position                          // required; to change
//		Vel   Velocity                           // required; a copy
//		Path  *Path  `molt:"readonly"`           // required; not copied, and not to be changed
//		Drag  *Drag  `molt:"optional"`           // nil if the entity has none
//		Mass  *Mass  `molt:"optional,readonly"`
//		_     ecs.Without[Frozen]
//	}
//
// A snapshot copies only the columns that a query could change. A query stays valid as long as its world.
type Query[Row any] struct {
	_    [0]Row
	core typed.Query
}

// With is a field of a row that keeps only the entities that have a T.
type With[T any] struct{ _ [0]T }

// Without is a field of a row that keeps only the entities that lack a T.
type Without[T any] struct{ _ [0]T }

// Added is a field of a system's query that keeps the entities that have gained a T since the system last ran.
type Added[T any] struct{ _ [0]T }

// Removed is a field of a system's query that keeps the entities that have lost a T since the system last ran.
type Removed[T any] struct{ _ [0]T }

// Changed is a field of a system's query that keeps the entities whose T has changed since the system last ran. It
// may keep too many, never too few.
type Changed[T any] struct{ _ [0]T }

// NewQuery returns a query over a world. Keep it: it remembers which tables match.
func NewQuery[Row any](w *World) *Query[Row] {
	terms, err := typed.Terms(reflect.TypeFor[Row]())
	typed.Must(err)
	q := &Query[Row]{}
	q.core.Init(w.core(), terms, false)
	return q
}

// Len counts the matching entities.
func (q *Query[Row]) Len() int { return q.core.Len() }

// usualTerms is how many columns a row can have before a loop allocates.
const usualTerms = 16

// Get returns the row of one entity, or false if it is dead or does not match. Of [Added], [Removed] and [Changed], it
// does not ask what has happened.
func (q *Query[Row]) Get(e Entity) (row Row, ok bool) {
	span, ok := q.core.Find(store.Entity(e))
	if ok {
		var room [usualTerms]typed.Cursor
		typed.Fill(unsafe.Pointer(&row), q.core.AppendCursors(room[:0], span), 0)
	}
	return row, ok
}

// All yields each matching entity and its row, in an order that does not depend on which tables were made first.
func (q *Query[Row]) All() iter.Seq2[Entity, Row] {
	return func(yield func(Entity, Row) bool) { q.each(yield) }
}

func (q *Query[Row]) each(yield func(Entity, Row) bool) {
	var room [usualTerms]typed.Cursor
	q.core.Spans(func(span typed.Span) bool {
		var row Row
		cursors := q.core.AppendCursors(room[:0], span)
		for i, e := range span.Table.Entities()[span.First:][:span.Count] {
			if typed.Fill(unsafe.Pointer(&row), cursors, i); !yield(Entity(e), row) {
				return false
			}
		}
		return true
	})
}

// Tables yields the same entities as All, in runs whose components are slices. A loop over those is as fast as one over
// any Go slice.
func (q *Query[Row]) Tables() iter.Seq[Table] {
	return func(yield func(Table) bool) { eachTable(&q.core, yield) }
}

func eachTable(q *typed.Query, yield func(Table) bool) {
	q.Spans(func(span typed.Span) bool { return yield(Table{q, span}) })
}

// Table is a run of entities that have the same components. It is valid inside the loop that gave it.
type Table struct {
	query *typed.Query
	span  typed.Span
}

// Len counts the entities.
func (t Table) Len() int { return t.span.Count }

// Entities returns the entity of each row, for reading.
func (t Table) Entities() []Entity {
	t.query.RequireLoop()
	return arena.Cast[Entity](arena.BytesOf(t.span.Table.Entities()[t.span.First:][:t.span.Count]))
}

// Column returns the T of each entity in a table, or nil if T is optional and they have none. The query must have a
// field for T, and the slice may be changed only if that is a pointer and not readonly.
func Column[T any](t Table) []T {
	first := t.query.Column(t.span, reflect.TypeFor[T]())
	if first == nil {
		return nil
	}
	return unsafe.Slice((*T)(first), t.span.Count)
}
