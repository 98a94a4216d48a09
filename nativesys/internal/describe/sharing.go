package describe

import (
	"cmp"
	"slices"

	"github.com/molt-engine/molt/internal/systems/system"
	"github.com/molt-engine/molt/nativesys/internal/object"
)

// sharing finds the systems that may use state outside the world: in their own code, or through a pointer that other
// code has left in a Scratch.
type sharing struct {
	stateOf func(spelled string) object.State
	lent    map[string]string // by the name of a Scratch: who may have left such a pointer in it
}

func (s *sharing) noteScratch(name, spelled string) {
	if lent := s.stateOf(spelled).Lent; lent != "" {
		s.lent[name] = "whose constructor " + lent
	}
}

func (s *sharing) noteSystem(def *system.Def, spelled string) {
	state := s.stateOf(spelled)
	def.Shared = state.Shared
	if state.Lent != "" {
		s.lend(def, "which "+def.Name+" writes, and that "+state.Lent)
	}
}

// lend reports whether it has marked another Scratch.
func (s *sharing) lend(def *system.Def, how string) (more bool) {
	for _, p := range def.Params {
		if p.Kind == system.Scratch && p.Write && s.lent[p.Type] == "" {
			s.lent[p.Type], more = how, true
		}
	}
	return more
}

func (s *sharing) apply(systems []system.Def) {
	for more := true; more; {
		more = false
		for i := range systems {
			def := &systems[i]
			at := slices.IndexFunc(def.Params, func(p system.Param) bool { return p.Kind == system.Scratch && s.lent[p.Type] != "" })
			if at < 0 {
				continue
			}
			name := def.Params[at].Type
			def.Shared = cmp.Or(def.Shared, "takes "+name+", "+s.lent[name])
			more = s.lend(def, "which "+def.Name+" may fill from "+name) || more
		}
	}
}
