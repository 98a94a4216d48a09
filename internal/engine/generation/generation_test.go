package generation_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/engine/generation"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/testing/expect"
)

// source builds one module, whose digest the test sets, and counts the builds that have not been released.
type source struct {
	language.Stateless
	module, digest string
	err            error
	held           int
}

type build struct {
	language.Build
	source  *source
	version language.Version
}

func (s *source) Build(context.Context, *project.Project) (language.Build, error) {
	if s.digest == "panic" {
		panic("planted")
	}
	if s.err != nil || s.digest == "" {
		return nil, s.err
	}
	s.held++
	return build{source: s, version: language.Version{Module: s.module, Digest: s.digest}}, nil
}

func (b build) Versions() []language.Version { return []language.Version{b.version} }
func (b build) Release()                     { b.source.held-- }

func built(t *testing.T, sources ...language.Source) *generation.Generation {
	t.Helper()
	g, err := generation.Build(t.Context(), &project.Project{TickRate: 60}, sources)
	expect.OK(t, err)
	return g
}

// history holds generations until it is told to drop them.
type history []*generation.Generation

func (h *history) Generations() []*generation.Generation { return *h }
func (h *history) DropOldestGeneration()                 { *h = (*h)[1:] }

func TestChangedModulesAreTheNewTheDifferentAndTheGone(t *testing.T) {
	same, edited := &source{module: "same", digest: "1"}, &source{module: "edited", digest: "1"}
	gone, added := &source{module: "gone", digest: "1"}, &source{module: "added"}
	old := built(t, same, edited, gone, added)
	expect.Equal(t, "built again", built(t, same, edited, gone, added).SameAs(old), true)
	edited.digest, gone.digest, added.digest = "2", "", "1"
	g := built(t, same, edited, gone, added)
	expect.Equal(t, "same", g.SameAs(old), false)
	expect.Equal(t, "changed", fmt.Sprint(g.ChangedSince(old)), "[edited added gone]")
	expect.Equal(t, "at first", fmt.Sprint(g.ChangedSince(nil)), "[same edited added]")
}

func TestBuildThatFailsOrPanicsReleasesTheOtherLanguages(t *testing.T) {
	for _, bad := range []*source{{err: language.ErrBuild}, {digest: "panic"}} {
		good := &source{digest: "1"}
		_, err := generation.Build(t.Context(), &project.Project{}, []language.Source{good, bad})
		expect.Equal(t, "failed", err != nil, true)
		expect.Equal(t, "builds held", good.held, 0)
	}
}

func TestBuildsAreKeptWhileNeededAndNeverMoreThanTheLimit(t *testing.T) {
	for _, c := range []struct {
		rewindable bool
		most       int
	}{{false, 18}, {true, generation.MostKept}} {
		var list generation.List
		var past history
		s := &source{digest: "held"}
		onTrial := []*generation.Generation{built(t, s)}
		list.Add(onTrial[0], nil, &past)
		for i := range 100 {
			s.digest = fmt.Sprint(i)
			g := built(t, s)
			list.Add(g, onTrial, &past)
			list.Activate(g)
			if c.rewindable {
				past = append(past, g)
			}
		}
		expect.Equal(t, "builds held", s.held, c.most)
		expect.Equal(t, "numbers", fmt.Sprint(list.Recent()[0], list.Previous.Number, list.Current.Number), "85 99 100")
		_, err := list.Find(84)
		expect.Equal(t, "too old", strings.Contains(fmt.Sprint(err), "no generation 84"), true)
	}
}

func TestOnlyAFaultIsRememberedAndOnlyUntilOtherCodeIsBuilt(t *testing.T) {
	var list generation.List
	s, fault := &source{digest: "bad"}, error(&event.Fault{})
	list.Refuse(built(t, s), errors.New("the disk is full"))
	expect.Equal(t, "the machine's error", list.Refusal(built(t, s)), nil)
	list.Refuse(built(t, s), fault)
	expect.Equal(t, "the same code", list.Refusal(built(t, s)), fault)
	expect.Equal(t, "other code", list.Refusal(built(t, &source{digest: "good"})), nil)
	expect.Equal(t, "the same code later", list.Refusal(built(t, s)), nil)
}
