package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
)

const (
	slow         = 500 * time.Millisecond // a build that has taken this long reports its progress
	settle       = 50 * time.Millisecond  // lets the engine load a library before background work begins
	mostAttempts = 20
)

// errChanged means that a file changed while a tool was reading it, so the result is not to be trusted.
var errChanged = errors.New("the files kept changing during the build. Save again once they have settled")

// round is one call of Build.
type round struct {
	*Builder
	project *project.Project
	options Options
	started time.Time

	reporting sync.Mutex
	report    func(event.Event)
	pending   *event.Progress // held back while the build may yet be quick
	slow      bool
}

func (b *Builder) newRound(p *project.Project, o Options, report func(event.Event)) *round {
	if report == nil {
		report = func(event.Event) {}
	}
	return &round{Builder: b, project: p, options: o, started: time.Now(), report: report}
}

// run builds all modules from one view of the files. If a file changes under it, it starts again, so that no two
// objects or modules disagree about a header.
func (r *round) run(ctx context.Context) []*job {
	timer := time.AfterFunc(slow, r.becomeSlow)
	defer func() {
		timer.Stop()
		r.reporting.Lock()
		r.pending = nil
		r.reporting.Unlock()
	}()
	for attempt := 1; ; attempt++ {
		files := r.files.view()
		var jobs []*job
		var group sync.WaitGroup
		for _, m := range r.project.Modules {
			if m.EditorOnly && !r.options.Editor {
				continue
			}
			if r.modules[m.Name] == nil {
				r.modules[m.Name] = &module{files: map[string]*sourceFile{}}
			}
			j := &job{round: r, Module: m, state: r.modules[m.Name], view: files}
			jobs = append(jobs, j)
			group.Go(func() {
				j.err = j.build(ctx)
				j.took = time.Since(r.started)
			})
		}
		group.Wait()
		changed := slices.ContainsFunc(jobs, func(j *job) bool { return errors.Is(j.err, errChanged) })
		if !changed || attempt == mostAttempts || ctx.Err() != nil {
			return jobs
		}
	}
}

func (r *round) progress(p event.Progress) {
	r.reporting.Lock()
	defer r.reporting.Unlock()
	if r.slow {
		r.report(&p)
	} else {
		r.pending = &p
	}
}

func (r *round) becomeSlow() {
	r.reporting.Lock()
	defer r.reporting.Unlock()
	r.slow = true
	if r.pending != nil {
		r.report(r.pending)
	}
}

// conclude reports each module's outcome, and returns the error of the whole.
func (r *round) conclude(jobs []*job) error {
	var failed []string
	var errs []error
	for _, j := range jobs {
		var rejected *event.Rejected
		if errors.As(j.err, &rejected) {
			errs = append(errs, rejected)
		}
		if j.Library != "" && (j.err == nil || rejected != nil) {
			continue
		}
		ok := j.err == nil || rejected != nil
		if !ok {
			failed = append(failed, j.Name)
			j.explainFailure()
		}
		if !ok || j.state.unreported {
			r.report(&event.Build{
				Module:      j.Name,
				OK:          ok,
				Ms:          float64(j.took.Microseconds()) / 1000,
				Diagnostics: arrange(j.diagnostics),
				Compiled:    j.compiled,
				First:       !j.state.seasoned,
				Output:      strings.Join(j.output, ""),
			})
		}
		j.state.unreported, j.state.seasoned = !ok, true
	}
	if len(failed) > 0 {
		errs = append(errs, fmt.Errorf("%s: %w", strings.Join(failed, ", "), ErrFailed))
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// pause waits for d, or until ctx ends.
func pause(ctx context.Context, d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}
