package build

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
)

// module is what a Builder remembers of a module between builds.
type module struct {
	objects    map[string]*object  // by source
	reads      map[string][]string // by source: the files that its last compile read, whether or not it succeeded
	linkLine   linkLine
	unreported bool // it was linked, or failed, after its last good event.Build
	seasoned   bool // it has been through a build, so the next one answers a save
}

func (m *module) keepOnly(sources []string) {
	for source := range m.reads {
		if slices.Contains(sources, source) {
			continue
		}
		if o := m.objects[source]; o != nil {
			discard(o.path)
		}
		delete(m.objects, source)
		delete(m.reads, source)
	}
}

// job is one attempt to build one module.
type job struct {
	*round
	project.Module
	state *module
	view  *view

	tools  *compiler
	sdk    string   // the folder of the unpacked SDK
	flags  []string // of every compile, but for the module's include folders
	recipe string   // digest of all that a compile depends on, besides files

	wanted      []prelude // precompiled headers that would speed up the next save
	worked      bool
	inputs      []string
	diagnostics []event.Diagnostic
	output      []string
	took        time.Duration
	err         error
}

// unit is one source file in a job.
type unit struct {
	source  string
	object  *object
	prelude prelude
	reads   []string // the user's files that it reads, as far as is known

	output      string
	diagnostics []event.Diagnostic
	err         error
}

func (j *job) build(ctx context.Context) error {
	if j.Library != "" {
		j.inputs = []string{j.Library}
		return j.adopt()
	}
	archives := j.libraryFiles()
	j.inputs = slices.Concat(j.Sources, archives)
	tools, err := j.compiler(ctx)
	if err != nil {
		return err
	}
	if j.sdk, err = j.unpackSDK(ctx); err != nil {
		return err
	}
	j.tools = tools
	j.flags = slices.Concat(tools.flags(j.project.Debug, j.options.Ship), []string{"-I" + j.sdkInclude()}, j.Flags)
	j.recipe = digest(slices.Concat([]string{tools.ID, j.project.Dir}, j.flags, j.includeFlags())...)

	units := make([]*unit, len(j.Sources))
	var stale []*unit
	for i, source := range j.Sources {
		units[i] = &unit{source: source, object: j.findObject(source), reads: j.state.reads[source]}
		if units[i].object == nil {
			stale = append(stale, units[i])
		}
	}
	if len(stale) == 0 && j.upToDate(j.Name, j.digest(units, archives)) {
		return j.collect(units)
	}

	j.worked = true
	var support []string
	var supportErr error
	var group sync.WaitGroup
	group.Go(func() { support, supportErr = j.sdkObjects(ctx) })
	j.compileAll(ctx, units, stale)
	group.Wait()
	if err := cmp.Or(j.collect(units), supportErr); err != nil {
		return err
	}
	if sum := j.digest(units, archives); !j.upToDate(j.Name, sum) {
		return j.link(ctx, units, support, archives, sum)
	}
	return nil
}

func (j *job) compileAll(ctx context.Context, units, stale []*unit) {
	headers := j.planHeaders(units, stale)
	var done atomic.Int64
	var group sync.WaitGroup
	if len(stale) > 0 {
		j.progress(event.Progress{Module: j.Name, Doing: "compiling", Total: len(stale)})
	}
	for _, u := range stale {
		group.Go(func() {
			u.err = j.compile(ctx, u, headers[u.prelude.String()](ctx))
			j.progress(event.Progress{Module: j.Name, Doing: "compiling", Done: int(done.Add(1)), Total: len(stale)})
		})
	}
	group.Wait()
}

// collect gathers what the units produced.
func (j *job) collect(units []*unit) error {
	var err error
	for _, u := range units {
		if u.object != nil {
			if old := j.state.objects[u.source]; old != nil && old != u.object {
				j.active.Go(func() { discard(old.path) })
			}
			j.state.objects[u.source], u.reads = u.object, u.object.Reads
		}
		j.state.reads[u.source] = u.reads
		j.inputs = append(j.inputs, u.reads...)
		j.diagnostics = append(j.diagnostics, u.diagnostics...)
		if u.output != "" {
			j.output = append(j.output, u.output)
		}
		if err == nil || errors.Is(u.err, errChanged) {
			err = u.err
		}
	}
	return err
}

func (j *job) digest(units []*unit, archives []string) string {
	parts := slices.Concat([]string{j.Name}, j.Libs)
	for _, u := range units {
		parts = append(parts, u.object.key)
	}
	for _, archive := range archives {
		parts = append(parts, j.view.get(archive).hash)
	}
	return digest(parts...)
}

// complain adds an error of the Builder's own, in the form that a compiler would print.
func (j *job) complain(file, message string) {
	j.diagnostics = append(j.diagnostics, event.Diagnostic{File: file, Severity: severityError, Message: message})
	if file != "" {
		file += ": "
	}
	j.output = append(j.output, file+"error: "+message+"\n")
}

// explainFailure sees to it that a failed job has an error among its diagnostics.
func (j *job) explainFailure() {
	if !errors.Is(j.err, ErrFailed) || !slices.ContainsFunc(j.diagnostics, isError) {
		j.complain("", j.err.Error())
	}
}
