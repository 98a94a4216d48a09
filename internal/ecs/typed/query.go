package typed

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt-engine/molt/internal/ecs/store"
)

// Query finds the tables that a row's terms match, and fills rows from them.
type Query struct {
	world   *World
	tables  *store.Query
	types   []*Type // of all terms
	columns []column
	writes  bool

	reacts bool
	spans  []Span
}

type column struct {
	Term
	id   store.ComponentID
	size uintptr
}

// Span is a run of rows in a table.
type Span struct {
	Table        *store.Table
	First, Count int
}

// Init binds a query to a world. Only one that belongs to a system may react.
func (q *Query) Init(w *World, terms []Term, ofSystem bool) {
	*q = Query{world: w, reacts: slices.ContainsFunc(terms, Term.Reacts)}
	if q.reacts && !ofSystem {
		panic("molt: Added, Removed and Changed count from a system's last run, so their query must be its parameter")
	}
	var with, without []store.ComponentID
	for _, term := range terms {
		t := w.TypeOf(term.Component)
		q.types, q.writes = append(q.types, t), q.writes || term.Write
		if term.Kind < With {
			q.columns = append(q.columns, column{term, t.ID, term.Component.Size()})
		}
		switch term.Kind {
		case Optional, Removed:
		case Without:
			without = append(without, t.ID)
		default:
			with = append(with, t.ID)
		}
	}
	q.tables = w.Read().NewQuery(with, without, nil)
}

// Choose sets the rows that a reacting query visits in this run of its system.
func (q *Query) Choose(spans []Span) { q.spans = spans }

func (q *Query) verify() {
	if q.world == nil {
		panic("molt: this query belongs to no world. Make it with ecs.NewQuery, or take it as a system's parameter")
	}
	q.world.Read()
	for _, t := range q.types {
		q.world.Verify(t)
	}
}

func (q *Query) verifyAccess() {
	if q.verify(); q.writes {
		q.world.Write()
	}
}

// Len counts the entities that a loop would visit.
func (q *Query) Len() int {
	if q.verify(); !q.reacts {
		return q.tables.Len()
	}
	n := 0
	for _, span := range q.spans {
		n += span.Count
	}
	return n
}

// Spans yields the matching rows. No entity can move meanwhile.
func (q *Query) Spans(yield func(Span) bool) {
	q.verifyAccess()
	q.world.iterating++
	defer func() { q.world.iterating-- }()
	if q.reacts {
		for _, span := range q.spans {
			if !yield(span) {
				return
			}
		}
		return
	}
	for _, t := range q.tables.Tables() {
		if t.Len() > 0 && !yield(Span{t, 0, t.Len()}) {
			return
		}
	}
}

// values returns the start of a term's values in a span, or nil if the table lacks them, and notes any write.
func (q *Query) values(span Span, c *column) unsafe.Pointer {
	stored := span.Table.Column(c.id)
	if stored == nil {
		return nil
	}
	if c.Write {
		q.world.store.Touch(span.Table, stored)
	}
	return Address(stored.Value(span.First))
}

// Column returns the start of a component's values in a span that Spans is yielding, or nil if it has none.
func (q *Query) Column(span Span, component reflect.Type) unsafe.Pointer {
	q.RequireLoop()
	for i := range q.columns {
		if q.columns[i].Component == component {
			return q.values(span, &q.columns[i])
		}
	}
	panic(fmt.Sprintf("molt: the query has no field for %v, so its tables have no such column. Add one", component))
}

// RequireLoop panics unless a loop over a query is under way.
func (q *Query) RequireLoop() {
	if q == nil || q.world.iterating == 0 {
		panic("molt: a Table is only valid inside the loop over Query.Tables that gave it")
	}
}

// Find returns the row of an entity, if it is alive and matches.
func (q *Query) Find(e store.Entity) (Span, bool) {
	q.verifyAccess()
	t, row := q.world.store.Locate(e)
	return Span{t, row, 1}, t != nil && q.tables.Matches(t)
}

// Cursor is where one field of a row comes from.
type Cursor struct {
	first  unsafe.Pointer
	stride uintptr // 0 where an optional component is absent
	offset uintptr
	copies bool
}

// AppendCursors appends a cursor for each field of a row that Fill must set.
func (q *Query) AppendCursors(cursors []Cursor, span Span) []Cursor {
	for i := range q.columns {
		c := &q.columns[i]
		cursor := Cursor{first: q.values(span, c), stride: c.size, offset: c.offset, copies: c.Kind == Copy}
		if cursor.first == nil {
			cursor.stride = 0
		}
		cursors = append(cursors, cursor)
	}
	return cursors
}

// Fill sets the fields of a row to those of the span's entity i.
func Fill(row unsafe.Pointer, cursors []Cursor, i int) {
	for k := range cursors {
		c := &cursors[k]
		field, value := unsafe.Add(row, c.offset), unsafe.Add(c.first, uintptr(i)*c.stride)
		if c.copies {
			copy(unsafe.Slice((*byte)(field), c.stride), unsafe.Slice((*byte)(value), c.stride))
		} else {
			// The value is outside the Go heap, so the collector need not hear of this write.
			*(*uintptr)(field) = uintptr(value)
		}
	}
}
