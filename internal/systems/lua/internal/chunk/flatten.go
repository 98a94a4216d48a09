package chunk

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const maxFields = 64

// Field is a field of a parameter that has become a parameter itself.
type Field struct {
	Load  func() lua.LValue // gives its value
	Store lua.LGFunction    // checks and stores its argument, and returns the value as stored. It is nil if read-only
	Read  bool              // whether the function reads it

	local string
}

// Resolver returns the field at a path within a parameter, or nil if it cannot be held in a variable.
type Resolver func(parameter int, path []string) *Field

// Flat is a function that takes the parameters in Kept, and then the Fields.
type Flat struct {
	Function *lua.LFunction
	Kept     []int
	Fields   []*Field
}

type flattening struct {
	resolve    Resolver
	candidates map[string]int // parameters that have only been seen in paths to fields
	fields     []*Field
	closures   int // how many functions deep the rewriter is
}

// Flatten compiles a function of this chunk again, so that a parameter which is only used to reach fields needs no
// object: p.x becomes a local variable, and an assignment to it also calls the field's Store. Such a parameter cannot
// outlive the call, since nothing ever holds it. Flatten returns nil if the function cannot be treated so.
func (c *Chunk) Flatten(function *lua.LFunction, resolve Resolver) *Flat {
	original := function.Proto
	e := c.functions[lines{original.LineDefined, original.LastLineDefined}]
	if e == nil || e.ParList.HasVargs || len(e.ParList.Names) != int(original.NumParameters) {
		return nil
	}
	r := &rewriter{flattening: flattening{resolve: resolve, candidates: map[string]int{}}}
	for i, name := range e.ParList.Names {
		r.candidates[name] = i
	}
	flat := &Flat{}
	outer, err := r.compile(original.SourceName, func() []ast.Stmt {
		r.block(e.Stmts) // weeds out the candidates
		r.fields = nil
		inner := at(e, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: r.block(e.Stmts)})
		for i, name := range e.ParList.Names {
			if _, flattened := r.candidates[name]; !flattened {
				flat.Kept, inner.ParList.Names = append(flat.Kept, i), append(inner.ParList.Names, name)
			}
		}
		for _, field := range r.fields {
			inner.ParList.Names = append(inner.ParList.Names, field.local)
		}
		return []ast.Stmt{
			at(e, &ast.LocalAssignStmt{Names: append([]string{"(none)"}, original.DbgUpvalues...)}),
			at(e, &ast.ReturnStmt{Exprs: []ast.Expr{inner}}),
		}
	})
	if err != nil || len(r.fields) > maxFields {
		return nil
	}
	flat.Fields, flat.Function = r.fields, &lua.LFunction{Env: function.Env, Proto: outer.FunctionPrototypes[0]}
	for _, name := range flat.Function.Proto.DbgUpvalues {
		flat.Function.Upvalues = append(flat.Function.Upvalues, function.Upvalues[slices.Index(original.DbgUpvalues, name)])
	}
	return flat
}

// declare notes names that are declared, or used other than to reach a field, and returns a copy of them.
func (f *flattening) declare(names ...string) []string {
	for _, name := range names {
		delete(f.candidates, name)
	}
	return slices.Clone(names)
}

// field returns the flattened field that an expression such as p.position.x stands for, or nil.
func (f *flattening) field(e ast.Expr, write bool) *Field {
	if len(f.candidates) == 0 {
		return nil
	}
	var path []string
	for index, ok := e.(*ast.AttrGetExpr); ok; index, ok = e.(*ast.AttrGetExpr) {
		key, named := index.Key.(*ast.StringExpr)
		if !named {
			return nil
		}
		path, e = slices.Insert(path, 0, key.Value), index.Object
	}
	root, ok := e.(*ast.IdentExpr)
	if !ok {
		return nil
	}
	parameter, ok := f.candidates[root.Value]
	if !ok {
		return nil
	}
	field := f.resolve(parameter, path)
	if field == nil || f.closures > 0 || write && field.Store == nil {
		f.declare(root.Value)
		return nil
	}
	field.local = root.Value + "." + strings.Join(path, ".")
	if i := slices.IndexFunc(f.fields, func(other *Field) bool { return other.local == field.local }); i >= 0 {
		field = f.fields[i]
	} else {
		f.fields = append(f.fields, field)
	}
	field.Read = field.Read || !write
	return field
}
