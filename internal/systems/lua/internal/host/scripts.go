// Package host runs a project's scripts as a module of the schedule, and gives them the molt table.
package host

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/internal/systems/lua/internal/chunk"
	"github.com/molt-engine/molt/internal/systems/lua/internal/stubs"
	"github.com/molt-engine/molt/internal/systems/system"
	"github.com/molt-engine/molt/internal/text/textfile"
)

const maxFileSize = 64 << 20

// Scripts is one version of a project's Lua files. It never reads them again, so that a rewind runs what ran before.
type Scripts struct {
	Digest string

	dir     string
	limits  project.Limits
	listed  []string           // the files that run, in order
	sources map[string]*source // by path within the project; these and the others that require can reach
	module  *system.Module
	first   *instance // the one that described the module, which serves the first Start
}

type source struct {
	text     []byte
	compiled *chunk.Chunk
	err      error
}

func (s *source) compile(name string) (*chunk.Chunk, error) {
	if s.compiled == nil && s.err == nil {
		s.compiled, s.err = chunk.Compile(name, s.text)
	}
	return s.compiled, s.err
}

// Read reads a project's Lua files, and sets Digest.
func Read(p *project.Project) *Scripts {
	s := &Scripts{dir: p.Dir, limits: p.Limits, sources: map[string]*source{}}
	for i, path := range slices.Concat(p.Scripts, project.Walk(p.Dir, p.Dir).Files) {
		name, err := filepath.Rel(p.Dir, path)
		if name = filepath.ToSlash(name); err != nil {
			name = path
		}
		listed := i < len(p.Scripts)
		if s.sources[name] != nil || !listed && filepath.Ext(path) != ".lua" {
			continue
		}
		if listed {
			s.listed = append(s.listed, name)
		}
		text, err := textfile.Read(path, maxFileSize)
		s.sources[name] = &source{text: text, err: err}
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %d", s.listed, p.Limits.ScriptMemory)
	for _, name := range slices.Sorted(maps.Keys(s.sources)) {
		fmt.Fprintf(sum, "%q %v %d ", name, s.sources[name].err, len(s.sources[name].text))
		sum.Write(s.sources[name].text)
	}
	s.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	return s
}

// Describe compiles the scripts and runs their top levels, to learn what they declare. It returns what is wrong.
func (s *Scripts) Describe(ctx context.Context, module string, timeout time.Duration) []event.Diagnostic {
	var problems []event.Diagnostic
	add := func(file string, line, column int, message string) {
		problems = append(problems, event.Diagnostic{
			File: s.path(file), Line: line, Column: column, Severity: "error", Message: message,
		})
	}
	for _, name := range s.listed {
		_, err := s.sources[name].compile(name)
		if bad, ok := errors.AsType[*chunk.Error](err); ok {
			add(name, bad.Line, bad.Column, bad.Message)
		} else if bad, ok := errors.AsType[*textfile.EncodingError](err); ok {
			add(name, bad.Line, bad.Column, bad.Problem)
		} else if err != nil {
			add(name, 0, 0, err.Error())
		}
	}
	if problems != nil {
		return problems
	}
	in, fault := s.load(timeout, ctx.Done())
	if fault != nil {
		add(fault.File, fault.Line, 0, fault.Message)
		return problems
	}
	s.first, s.module = in, in.describe(module)
	return nil
}

// path makes the name of a file absolute.
func (s *Scripts) path(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// Module implements language.Hosted.
func (s *Scripts) Module() *system.Module { return s.module }

// Start implements language.Hosted. A top level cannot see the world, so it declares the same each time it runs.
func (s *Scripts) Start(env language.Environment) (language.Stepper, error) {
	in := s.first
	if s.first = nil; in == nil {
		var fault *event.Fault
		if in, fault = s.load(env.HangTimeout, env.Aborted); fault != nil {
			return nil, in.place(fault)
		}
	}
	in.env, in.bridge.Heap = env, env.World.Heap()
	for _, line := range in.early {
		env.Emit(&event.Log{Text: line})
	}
	in.early = nil
	in.stopWatching, in.awaitStubs = in.Watch(env.HangTimeout, env.Aborted), stubs.Write(s.dir, env.World)
	return in, nil
}
