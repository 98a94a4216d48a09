package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/schedule"
)

// recentGenerations is how many builds Use can return to.
const recentGenerations = 16

// generation is one version of all the project's code. It can be started any number of times.
type generation struct {
	number     int // 0 until it is first swapped in
	project    *project.Project
	builds     []language.Build
	modules    []string          // names, in order
	digests    map[string]string // by module
	schedule   *schedule.Schedule
	editorOnly bool // whether any module is
}

type generations struct {
	current     *generation // nil until one has loaded
	previous    *generation // the one that it replaced
	code        *code       // nil after a fault, until it is started again
	kept        []*generation
	keptNumbers []int // sorted; replaced, never changed
	numbered    int
	disabled    map[string]bool // replaced, never changed
	retired     *code           // the last generation's, to be stopped once that cannot delay a tick
	built       []*generation   // whose builds have yet to be released

	refused *generation // the last that faulted or was rejected, which is not tried again
	refusal error
}

func (g *generation) add(module, digest string) {
	g.modules, g.digests[module] = append(g.modules, module), digest
}

func (g *generation) sameAs(other *generation) bool {
	return other != nil && g.project.TickRate == other.project.TickRate && slices.Equal(g.modules, other.modules) &&
		maps.Equal(g.digests, other.digests)
}

// changedSince lists the modules that are new, different or gone.
func (g *generation) changedSince(old *generation) []string {
	changed := []string{}
	if old == nil {
		return append(changed, g.modules...)
	}
	for _, name := range slices.Concat(g.modules, old.modules) {
		if g.digests[name] != old.digests[name] && !slices.Contains(changed, name) {
			changed = append(changed, name)
		}
	}
	return changed
}

// changesSince says what differs besides the layouts.
func (g *generation) changesSince(old *generation) []string {
	if old == nil {
		return nil
	}
	var changes []string
	list := func(verb string, these, those []string) {
		have := map[string]bool{}
		for _, name := range those {
			have[name] = true
		}
		if only := slices.DeleteFunc(slices.Clone(these), func(name string) bool { return have[name] }); len(only) > 0 {
			changes = append(changes, fmt.Sprintf("Systems %s: %s.", verb, strings.Join(only, ", ")))
		}
	}
	now, before := g.schedule.Names(), old.schedule.Names()
	list("added", now, before)
	list("removed", before, now)
	if g.project.TickRate != old.project.TickRate {
		changes = append(changes, fmt.Sprintf("The tick rate is now %g.", g.project.TickRate))
	}
	return changes
}

// keep numbers a generation, and forgets the oldest.
func (e *Engine) keep(g *generation) {
	if g.number == 0 {
		e.numbered++
		g.number = e.numbered
	}
	e.kept = append(slices.DeleteFunc(slices.Clone(e.kept), func(k *generation) bool { return k == g }), g)
	e.kept = e.kept[max(len(e.kept)-recentGenerations, 0):]
	e.keptNumbers = make([]int, len(e.kept))
	for i, k := range e.kept {
		e.keptNumbers[i] = k.number
	}
	slices.Sort(e.keptNumbers)
}

// releaseBuilds deletes those that nothing can start any more.
func (e *Engine) releaseBuilds() {
	users := slices.Concat(e.kept, e.generationsInHistory(), []*generation{e.current, e.previous})
	for t := e.trial; t != nil; t = t.outer {
		users = append(users, t.previous, t.earlier)
	}
	e.built = slices.DeleteFunc(e.built, func(g *generation) bool {
		if slices.Contains(users, g) {
			return false
		}
		g.release()
		return true
	})
}

func (g *generation) release() {
	for _, build := range g.builds {
		build.Release()
	}
}

func (g *generation) warm() {
	for _, build := range g.builds {
		build.Warm()
	}
}

// Use goes back, or forward, to a recent build, as a reload would. It stays until the files next change.
func (e *Engine) Use(number int) error {
	asked := time.Now()
	return e.do(func() error {
		at := slices.IndexFunc(e.kept, func(g *generation) bool { return g.number == number })
		if at < 0 {
			return fmt.Errorf("there is no generation %d. The recent ones are %v", number, e.keptNumbers)
		}
		c, err := e.start(context.Background(), e.kept[at])
		if err != nil {
			return e.notStarted(err)
		}
		return e.swap(c, asked)
	})
}
