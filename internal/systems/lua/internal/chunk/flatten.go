package chunk

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const (
	maxFields = 64
	maxPath   = 64 // names after the parameter's
)

// Field is a field of a parameter that has become a parameter itself.
type Field struct {
	Load  func() lua.LValue // gives its value
	Store lua.LGFunction    // checks and stores its argument, and returns the value as stored. It is nil if read-only
	Read  bool              // whether the function reads it

	name     string
	of       *local
	register int
	store    *lua.LFunction
}

// Resolver returns the field at a path within a parameter, or nil if it cannot be held in a variable.
type Resolver func(parameter int, path []string) *Field

// Flat is a function that takes the parameters in Kept, and then the Fields.
type Flat struct {
	Function *lua.LFunction
	Kept     []int
	Fields   []*Field
}

// flattening is the state of Flatten, which compiles a function twice. The first time, it notes each path from a
// parameter to a field. A parameter that is used in any other way, or by a closure, is kept whole. The second time, the
// paths of the others are variables.
type flattening struct {
	resolver Resolver // nil but for the first time
	fields   []*Field
	paths    map[*ast.AttrGetExpr]*Field
}

// Flatten compiles a function of this chunk again, so that a parameter which is only used to reach fields needs no
// object: p.x becomes a local variable, and an assignment to it also calls the field's Store. Such a parameter cannot
// outlive the call, since nothing ever holds it. Flatten returns nil if the function cannot be treated so.
func (c *Chunk) Flatten(original *lua.LFunction, resolve Resolver) *Flat {
	e, outside := c.functions[original.Proto], original.Proto.DbgUpvalues
	if e == nil || e.ParList.HasVargs || len(e.ParList.Names) != int(original.Proto.NumParameters) {
		return nil
	}
	again := newCompiler(original.Proto.SourceName)
	again.resolver, again.paths = resolve, map[*ast.AttrGetExpr]*Field{}
	flat := &Flat{Function: &lua.LFunction{Env: original.Env}}
	err := again.run(func() {
		outer := again.open(nil)
		outer.declare(outside...)
		first := outer.inner(e, e.ParList.Names)
		again.resolver = nil
		flat.Function.Proto = outer.inner(e, again.chooseParameters(first, flat)).proto
	})
	if err != nil || len(flat.Fields) > maxFields {
		return nil
	}
	for _, name := range flat.Function.Proto.DbgUpvalues {
		flat.Function.Upvalues = append(flat.Function.Upvalues, original.Upvalues[slices.Index(outside, name)])
	}
	return flat
}

// chooseParameters fills in Kept and Fields from the first compilation, and returns the names for the second.
func (c *flattening) chooseParameters(first *function, flat *Flat) (names []string) {
	for i, parameter := range first.parameters {
		if parameter.used {
			flat.Kept, names = append(flat.Kept, i), append(names, parameter.debug.Name)
		}
	}
	for _, field := range c.fields {
		if !field.of.used {
			field.register = len(names)
			flat.Fields, names = append(flat.Fields, field), append(names, field.name)
		}
	}
	maps.DeleteFunc(c.paths, func(_ *ast.AttrGetExpr, field *Field) bool { return field.of.used })
	return names
}

// field returns the flattened field that an expression such as p.position.x stands for, or nil.
func (f *function) field(e *ast.AttrGetExpr, write bool) *Field {
	if f.resolver == nil {
		return f.paths[e]
	}
	root, path := pathOf(e)
	parameter := f.visible[root]
	outermost := f.parent.parent == nil
	if !outermost || !slices.Contains(f.parameters, parameter) {
		return nil
	}
	field := f.resolver(parameter.register, path)
	if field == nil || write && field.Store == nil {
		return nil
	}
	field.name, field.of = root+"."+strings.Join(path, "."), parameter
	if i := slices.IndexFunc(f.fields, func(other *Field) bool { return other.name == field.name }); i >= 0 {
		field = f.fields[i]
	} else {
		field.store = &lua.LFunction{IsG: true, GFunction: field.Store}
		f.fields = append(f.fields, field)
	}
	field.Read, f.paths[e] = field.Read || !write, field
	return field
}

// pathOf splits an expression such as p.position.x. For any other, root is "".
func pathOf(e *ast.AttrGetExpr) (root string, path []string) {
	for range maxPath {
		key, named := e.Key.(*ast.StringExpr)
		if !named {
			break
		}
		path = slices.Insert(path, 0, key.Value)
		switch object := e.Object.(type) {
		case *ast.IdentExpr:
			return object.Value, path
		case *ast.AttrGetExpr:
			e = object
		default:
			return "", nil
		}
	}
	return "", nil
}
