package schema

import "slices"

// Reverting returns to, with the hints that undo those of from: where from renamed a field, and to has the old name and
// not the new, the values follow it back. The result has the layout of to, and is to itself if nothing is undone.
func Reverting(from, to *Type) *Type {
	if from == to || from == nil || to == nil {
		return to
	}
	elem, fields := Reverting(from.Elem, to.Elem), slices.Clone(to.Fields)
	undoes := elem != to.Elem
	for i := range fields {
		f := &fields[i]
		old := from.Field(f.Name)
		for j := 0; old == nil && j < len(from.Fields); j++ {
			if g := &from.Fields[j]; slices.Contains(g.Was, f.Name) && to.Field(g.Name) == nil {
				old, f.Was, undoes = g, append(slices.Clip(f.Was), g.Name), true
			}
		}
		if old != nil {
			f.Type = Reverting(old.Type, f.Type)
			undoes = undoes || f.Type != to.Fields[i].Type
		}
	}
	if !undoes {
		return to
	}
	return &Type{
		Name: to.Name, Kind: to.Kind, Size: to.Size, Align: to.Align, Fields: fields, Elem: elem, Len: to.Len,
		Default: to.Default, DefaultHeap: to.DefaultHeap, Was: to.Was, ResetOnReload: to.ResetOnReload,
	}
}
