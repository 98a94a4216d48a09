package typed

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/gotype"
)

// Kind is what a field of a query's row asks for.
type Kind uint8

// The kinds of term. Those before With have a column, and those from Added react.
const (
	Copy Kind = iota
	Pointer
	Optional
	With
	Without
	Added
	Removed
	Changed
)

var filters = map[string]Kind{"With": With, "Without": Without, "Added": Added, "Removed": Removed, "Changed": Changed}

// Term is one field of a query's row.
type Term struct {
	Kind      Kind
	Component reflect.Type
	Write     bool
	offset    uintptr
}

// Reacts reports whether the term depends on what has happened since its system last ran.
func (t Term) Reacts() bool { return t.Kind >= Added }

// Terms reads the struct that describes a query.
func Terms(row reflect.Type) ([]Term, error) {
	if row.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the row of a query is a struct with a field for each component, and %v is not one", row)
	}
	var terms []Term
	for f := range row.Fields() {
		term, err := termOf(f)
		if err != nil {
			return nil, fmt.Errorf("in the query field %s: %w", f.Name, err)
		}
		if term.Kind < With && slices.ContainsFunc(terms, func(t Term) bool {
			return t.Kind < With && t.Component == term.Component
		}) {
			return nil, fmt.Errorf("a query has two fields for %v. Keep one", term.Component)
		}
		terms = append(terms, term)
	}
	return terms, nil
}

func termOf(f reflect.StructField) (Term, error) {
	term := Term{Kind: Copy, Component: f.Type, offset: f.Offset}
	name, _, _ := strings.Cut(f.Type.Name(), "[")
	switch kind, filter := filters[name]; {
	case filter && gotype.Is(f.Type, "ecs", name):
		term.Kind, term.Component = kind, gotype.Argument(f.Type)
	case gotype.Is(f.Type, "ecs", "Entity"):
		return term, fmt.Errorf("a row needs no %v, since Query.All and Table.Entities give it", f.Type)
	case f.Type.Kind() == reflect.Pointer:
		term.Kind, term.Component, term.Write = Pointer, f.Type.Elem(), true
	}
	for option := range strings.SplitSeq(f.Tag.Get("molt"), ",") {
		switch pointer := term.Kind == Pointer || term.Kind == Optional; {
		case option == "":
		case option == "optional" && pointer:
			term.Kind = Optional
		case option == "readonly" && pointer:
			term.Write = false
		default:
			return term, fmt.Errorf("the tag %q does not apply. A pointer can be optional, readonly or both", option)
		}
	}
	_, err := gotype.Struct(term.Component)
	return term, err
}
