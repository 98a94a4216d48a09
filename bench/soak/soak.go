package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/event"
)

type soaker struct {
	*engine.Engine
	dir    string
	random *rand.Rand
	good   version
	counts map[string]int
}

func soak(dir string, reloads int, seed uint64, out io.Writer) error {
	s := &soaker{dir: dir, random: rand.New(rand.NewPCG(seed, 0)), good: firstVersion(), counts: map[string]int{}}
	err := errors.Join(s.write(s.good.source()),
		os.WriteFile(filepath.Join(dir, "molt.toml"), []byte("[limits]\nhistory = \"16MB\"\n"), 0o644))
	if err != nil {
		return err
	}
	s.Engine, err = engine.Open(context.Background(), engine.Options{
		Dir: dir, Live: true, Paused: true, Watch: true, History: true, HangTimeout: time.Second,
	})
	if err != nil {
		return err
	}
	defer s.Close()
	var uses []use
	for i := 1; i <= reloads; i++ {
		if err := s.disturb(i); err != nil {
			return fmt.Errorf("save %d: %w", i, err)
		}
		if i%max(reloads/10, 1) == 0 {
			uses = append(uses, measure(dir))
			fmt.Fprintf(out, "%5d saves: %v\n", i, uses[len(uses)-1])
		}
	}
	fmt.Fprintln(out, s.counts)
	if reloads >= 200 { // fewer do not fill the history or the caches
		if err := levelled(uses); err != nil {
			return err
		}
	}
	return s.compareWithUndisturbed(out)
}

// write saves by renaming, so that a build that the watcher starts never sees half a file.
func (s *soaker) write(text string) error {
	draft := filepath.Join(s.dir, ".draft")
	return errors.Join(os.WriteFile(draft, []byte(text), 0o644), os.Rename(draft, filepath.Join(s.dir, "game.cpp")))
}

// disturb saves one version, and ticks a little.
func (s *soaker) disturb(serial int) error {
	next := s.good
	next.serial = serial
	kinds := []string{"code", "layout", "failed build", "first-tick fault", "later fault", "on_load fault", "code", "layout"}
	kind, trouble := kinds[s.random.IntN(len(kinds))], troubles[s.random.IntN(len(troubles))]
	if serial <= len(kinds) {
		kind = kinds[serial-1] // so that a short run has them all
	}
	if s.counts[kind]++; kind != "code" {
		next = next.reshuffled(s.random)
	}
	switch kind {
	case "failed build":
		next.trouble = "oops"
	case "first-tick fault":
		next.trouble = trouble
	case "later fault":
		next.trouble = "if (run == 2) { " + trouble + " }"
	case "on_load fault":
		next.early = trouble
	default:
		s.good = next
	}
	if err := s.write(next.source()); err != nil {
		return err
	}
	if err := s.Reload(); (err != nil) != (kind == "failed build" || kind == "on_load fault") {
		return fmt.Errorf("%s: the reload gave %v", kind, err) //nolint:errorlint // it may be nil
	}
	// After a later fault, that version runs on until the next good save, and faults again.
	err := s.Step(3)
	_, faulted := errors.AsType[*event.Fault](err)
	if must := kind == "first-tick fault" || kind == "later fault"; must && !faulted || !faulted && err != nil ||
		faulted && (kind == "code" || kind == "layout") {
		return fmt.Errorf("%s: stepping gave %v", kind, err) //nolint:errorlint // it may be nil
	}
	return nil
}

func (s *soaker) compareWithUndisturbed(out io.Writer) error {
	if err := s.write(firstVersion().source()); err != nil {
		return err
	}
	if err := errors.Join(s.Reload(), s.Step(1)); err != nil {
		return err
	}
	got, err := s.Status()
	if err != nil {
		return err
	}
	clean, err := engine.Open(context.Background(), engine.Options{Dir: s.dir})
	if err != nil {
		return err
	}
	defer clean.Close()
	if err := clean.Step(int(got.Tick)); err != nil {
		return err
	}
	want, err := clean.Status()
	if err != nil || got.Hash != want.Hash {
		return errors.Join(err, fmt.Errorf("at tick %d the hash is %s, and undisturbed it is %s", got.Tick, got.Hash, want.Hash))
	}
	fmt.Fprintf(out, "tick %d, %d entities, hash %s: the same as an undisturbed run\n", got.Tick, got.Entities, got.Hash)
	return nil
}
