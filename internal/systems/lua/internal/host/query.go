package host

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/molt-engine/molt/internal/ecs/store"
	"github.com/molt-engine/molt/internal/systems/lua/internal/sandbox"
	"github.com/molt-engine/molt/internal/systems/lua/internal/value"
	"github.com/molt-engine/molt/internal/systems/schedule"
)

// query is a Query parameter during one run.
type query struct {
	*store.Query
	lease value.Lease
	terms []*argument // its components
}

func (in *instance) newQuery(arg *schedule.Arg) lua.LValue {
	q := &query{Query: arg.Query, lease: in.bridge.Run}
	for i := range arg.Args {
		if term := &arg.Args[i]; term.HasColumn() {
			q.terms = append(q.terms, &argument{Arg: term, access: in.accessTo(term)})
		}
	}
	return &lua.LUserData{Value: q, Metatable: in.queries}
}

func (in *instance) checkLease(l *lua.LState, lease value.Lease, what string) {
	if !in.bridge.Holds(lease) {
		sandbox.Fail(l, "this %s was kept past the call that it was given to", what)
	}
}

func (in *instance) checkQuery(l *lua.LState) *query {
	if data, ok := l.Get(1).(*lua.LUserData); ok {
		if q, ok := data.Value.(*query); ok {
			in.checkLease(l, q.lease, "Query")
			return q
		}
	}
	sandbox.Fail(l, "call the methods of a Query with a colon, as in q:each()")
	return nil
}

func checkEntity(l *lua.LState, argument int) store.Entity {
	e, ok := value.ToEntity(l.Get(argument))
	if !ok {
		sandbox.Fail(l, `an entity is needed here, not this %s. A system gets its own with the term "Entity"`,
			l.Get(argument).Type())
	}
	return e
}

func (in *instance) openQueries() {
	// find returns a nil table unless the entity is alive and matches.
	find := func(l *lua.LState) (*query, *store.Table, int) {
		q := in.checkQuery(l)
		if table, row := in.env.World.Locate(checkEntity(l, 2)); table != nil && q.Matches(table) {
			return q, table, row
		}
		return q, nil, 0
	}
	methods := in.namespace("a Query", sandbox.Functions{
		"each": in.each,
		"get": func(l *lua.LState) int {
			if q, table, row := find(l); table != nil {
				return in.pushRow(l, q, table, row)
			}
			return sandbox.Return(l, lua.LNil)
		},
		"contains": func(l *lua.LState) int {
			_, table, _ := find(l)
			return sandbox.Return(l, lua.LBool(table != nil))
		},
	})
	in.queries = in.Set(value.Metatable(in.L), sandbox.Functions{
		"__len": func(l *lua.LState) int { return sandbox.Return(l, lua.LNumber(in.checkQuery(l).Len())) },
		"__call": func(l *lua.LState) int {
			sandbox.Fail(l, "loop over a Query with each, as in: for entity, position in q:each() do")
			return 0
		},
	})
	in.queries.RawSetString("__index", methods)
}

func (in *instance) each(l *lua.LState) int {
	q := in.checkQuery(l)
	tables, row := q.Tables(), -1
	return sandbox.Return(l, l.NewFunction(func(l *lua.LState) int {
		in.checkLease(l, q.lease, "Query")
		for row++; len(tables) > 0 && row >= tables[0].Len(); {
			tables, row = tables[1:], 0
		}
		if len(tables) == 0 {
			return sandbox.Return(l, lua.LNil)
		}
		l.Push(value.FromEntity(tables[0].Entities()[row]))
		return 1 + in.pushRow(l, q, tables[0], row)
	}))
}

func (in *instance) pushRow(l *lua.LState, q *query, table *store.Table, row int) int {
	for _, term := range q.terms {
		if column := table.Column(term.ID); column != nil {
			l.Push(term.access.Refer(term.Schema, column.Value(row), in.bridge.Call))
		} else {
			l.Push(lua.LNil)
		}
	}
	return len(q.terms)
}
