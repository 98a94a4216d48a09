package session

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

const samplePeriod = 500 * time.Microsecond

// Profile says what to report after the ticks, besides the table of systems.
type Profile struct {
	Budgets []profiler.Budget
	Lines   bool
	Memory  bool
	Pprof   string
}

func (p *Profile) samples() bool { return p != nil && (p.Lines || p.Pprof != "") }

func (s *session) startSampling() error {
	if !s.Profile.samples() {
		return nil
	}
	return s.engine.StartSampling(samplePeriod)
}

func (s *session) reportProfile() error {
	var (
		text       strings.Builder
		timings    any
		overBudget error
	)
	extras := map[string]any{}
	err := s.engine.Profiler(func(r *profiler.Recorder) error {
		report := r.Report(0)
		timings, overBudget = report, profiler.Check(report, s.Profile.Budgets)
		return profiler.WriteTable(&text, report, s.printer.Table())
	})
	if err != nil {
		return err
	}
	if s.Profile.samples() {
		s.check(s.reportSamples(&text, extras))
	}
	if s.Profile.Memory {
		if memory, err := s.engine.Memory(); s.check(err) {
			extras["memory"] = memory
			text.WriteString("\n")
			s.check(profiler.WriteMemory(&text, memory, s.printer.Table()))
		}
	}
	s.printer.Result("profile", text.String()+"\n", timings, extras)
	return overBudget
}

func (s *session) reportSamples(text *strings.Builder, extras map[string]any) error {
	stacks, err := s.engine.StopSampling()
	if err != nil {
		return err
	}
	if s.Profile.Pprof != "" {
		_, err := userOutput(s.Profile.Pprof, files.Pprof).Write(func(w io.Writer) error {
			return profiler.WritePprof(w, stacks, samplePeriod)
		})
		s.check(err)
	}
	if !s.Profile.Lines {
		return nil
	}
	p, err := project.Load(s.Engine.Dir)
	if err != nil {
		return err
	}
	lines := profiler.HotLines(stacks, func(file string) bool { return owns(p, file) })
	extras["lines"] = append([]profiler.SystemLines{}, lines...) // never null
	text.WriteString("\n")
	return profiler.WriteHotLines(text, lines, p.Dir, s.printer.Table())
}

// owns reports whether a file is the project's own code, and not the SDK's or the system's.
func owns(p *project.Project, file string) bool {
	if strings.Contains(filepath.ToSlash(file), "/include/molt/") {
		return false
	}
	if inside, err := filepath.Rel(p.Dir, file); err == nil && filepath.IsLocal(inside) {
		return !strings.HasPrefix(inside, ".molt")
	}
	return slices.ContainsFunc(p.Modules, func(m project.Module) bool { return slices.Contains(m.Sources, file) })
}
