package schema

import "fmt"

var primitives = [...]*Type{
	Bool:    {Name: "bool", Kind: Bool, Size: 1, Align: 1},
	Char:    {Name: "char", Kind: Char, Size: 1, Align: 1},
	Int8:    {Name: "int8_t", Kind: Int8, Size: 1, Align: 1},
	Int16:   {Name: "int16_t", Kind: Int16, Size: 2, Align: 2},
	Int32:   {Name: "int32_t", Kind: Int32, Size: 4, Align: 4},
	Int64:   {Name: "int64_t", Kind: Int64, Size: 8, Align: 8},
	Uint8:   {Name: "uint8_t", Kind: Uint8, Size: 1, Align: 1},
	Uint16:  {Name: "uint16_t", Kind: Uint16, Size: 2, Align: 2},
	Uint32:  {Name: "uint32_t", Kind: Uint32, Size: 4, Align: 4},
	Uint64:  {Name: "uint64_t", Kind: Uint64, Size: 8, Align: 8},
	Float32: {Name: "float", Kind: Float32, Size: 4, Align: 4},
	Float64: {Name: "double", Kind: Float64, Size: 8, Align: 8},
	Entity:  {Name: "molt::Entity", Kind: Entity, Size: 8, Align: 8},
	String:  {Name: "molt::String", Kind: String, Size: RefSize, Align: 8},
}

// Primitive returns the one Type of a number, bool, char, entity or string, and nil for any other kind.
func Primitive(k Kind) *Type {
	if int(k) >= len(primitives) {
		return nil
	}
	return primitives[k]
}

// ListOf returns the type of a molt::List.
func ListOf(elem *Type) *Type {
	return &Type{Name: "molt::List<" + elem.Name + ">", Kind: List, Size: RefSize, Align: 8, Elem: elem}
}

// ArrayOf returns the type of a std::array.
func ArrayOf(elem *Type, n int) *Type {
	name := fmt.Sprintf("std::array<%s, %d>", elem.Name, n)
	return &Type{Name: name, Kind: Array, Size: n * elem.Stride(), Align: elem.Align, Elem: elem, Len: n}
}

// EnumOf returns an enum whose enumerators count from 0.
func EnumOf(name string, integer Kind, names ...string) *Type {
	elem := Primitive(integer)
	t := &Type{Name: name, Kind: Enum, Size: elem.Size, Align: elem.Align, Elem: elem}
	for i, n := range names {
		t.Enumerators = append(t.Enumerators, Enumerator{Name: n, Value: int64(i)})
	}
	return t
}

// StructOf lays fields out as a C++ compiler would, setting their offsets. Its default is all zeros.
func StructOf(name string, fields ...Field) *Type {
	t := &Type{Name: name, Kind: Struct, Align: 1, Fields: fields}
	for i := range fields {
		f := &fields[i]
		f.Offset = AlignUp(t.Size, f.Type.Align)
		t.Size = f.Offset + f.Type.Stride()
		t.Align = max(t.Align, f.Type.Align)
	}
	t.Size = AlignUp(t.Size, t.Align)
	return t
}

// AlignUp rounds n up to a multiple of align, which is a power of two.
func AlignUp(n, align int) int { return (n + align - 1) &^ (align - 1) }
