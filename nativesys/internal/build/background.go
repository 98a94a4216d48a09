package build

// Between saves a Builder does chores, which make the next save quick. They read the files anew, and what they make is
// attached to a file only if its product is still the one that they began with. Their tools get only the processor
// time that nothing else wants, and are suspended during a build.

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
)

type choreKind int

// The kinds of chore, most urgent first.
const (
	surveying    choreKind = iota // and outlining
	precompiling                  // a file's outside headers
	catchingUp                    // with a whole object, for a file that was skipped or patched
	kindsOfChore
)

// idleAfter is how long after a save the catching up begins.
var idleAfter = 1500 * time.Millisecond

// chores is the state of a Builder's background work. Whoever holds Builder.building may use it.
type chores struct {
	workers      int
	idle         func()
	precompiling map[files.Folder]bool // under way, or failed
	untilSave    context.Context
	save         context.CancelFunc // ends the catching up
}

// startChores follows each build.
func (b *Builder) startChores(idle func()) {
	b.chores.idle = idle
	for _, m := range b.modules {
		for _, f := range m.files {
			if b.chores.workers == 0 && f.unsurveyable == "" {
				f.tried = [kindsOfChore]*product{} // one may have met a file as it changed, or lost its work with the cache
			}
		}
	}
	b.chores.untilSave, b.chores.save = context.WithCancel(b.life)
	for most := min(max(runtime.GOMAXPROCS(0)/2, 2), 4); b.chores.workers < most; b.chores.workers++ {
		b.active.Go(func() {
			pause(b.life, settle)
			for chore := b.nextChore(); chore != nil; chore = b.nextChore() {
				chore()
			}
		})
	}
}

type pendingFile struct {
	*sourceFile
	job *job
}

// nextChore returns nil when there is none, and the worker has been counted out.
func (b *Builder) nextChore() func() {
	b.building.Lock()
	defer b.building.Unlock()
	var all []pendingFile
	for _, m := range b.modules {
		for _, f := range m.files {
			if b.life.Err() == nil && m.last != nil && m.last.unsurveyable == "" && f.product != nil && f.recipe == m.last.recipe && !project.IsC(f.path) {
				all = append(all, pendingFile{f, m.last})
			}
		}
	}
	// People go on with the files that they have been working on.
	modified := map[string]int64{}
	for _, f := range all {
		modified[f.path] = f.job.view.get(f.path).stamp.modified
	}
	slices.SortFunc(all, func(x, y pendingFile) int {
		return cmp.Or(y.saved.Compare(x.saved), cmp.Compare(modified[y.path], modified[x.path]), cmp.Compare(x.path, y.path))
	})
	if len(all) > 0 && !all[0].saved.IsZero() {
		if chore := b.choreAmong(all[:1], precompiling); chore != nil {
			return chore
		}
	}
	if chore := b.choreAmong(all, catchingUp); chore != nil {
		return chore
	}
	b.chores.workers--
	if b.chores.workers == 0 && b.chores.idle != nil {
		b.chores.idle()
	}
	return nil
}

func (b *Builder) choreAmong(all []pendingFile, last choreKind) func() {
	for kind := range last + 1 {
		for _, f := range all {
			if f.tried[kind] == f.product {
				continue
			}
			// A chore has a view of its own, as the files may have changed since the build.
			j := &job{round: f.job.round, Module: f.job.Module, view: b.files.view(), tools: f.job.tools, sdk: f.job.sdk,
				flags: f.job.flags, recipe: f.job.recipe, searchPath: f.job.searchPath}
			if chore := j.chore(kind, f.sourceFile); chore != nil {
				f.tried[kind] = f.product
				return chore
			}
		}
	}
	return nil
}

func (j *job) chore(kind choreKind, f *sourceFile) func() {
	ctx, begun, known := inBackground(j.life), f.product, f.survey
	switch {
	case kind == surveying && (known == nil || begun.outline == nil):
		return func() { j.surveyChore(ctx, f, begun, known) }
	case kind == precompiling && known != nil:
		entry := j.outsideEntry(known.prelude.Key)
		if j.chores.precompiling[entry] || isDone(entry) || f.saved.IsZero() && j.precompiledBytes() > outsidesPerUser {
			return nil
		}
		j.chores.precompiling[entry] = true
		return func() {
			err := j.precompileOutside(ctx, entry)
			j.building.Lock()
			defer j.building.Unlock()
			j.chores.precompiling[entry] = err != nil && exists(entry.Path(outsideFile))
		}
	case kind == catchingUp && !begun.isWhole() && known != nil && begun.outline != nil && j.chores.untilSave.Err() == nil:
		untilSave := j.chores.untilSave
		return func() { j.catchUp(inBackground(untilSave), f, begun, known) }
	}
	return nil
}

func (b *Builder) precompiledBytes() (total int64) {
	for entry := range b.outsides.Range {
		total += sizeOf(entry.(files.Folder))
	}
	return total
}

func (j *job) surveyChore(ctx context.Context, f *sourceFile, begun *product, s *survey) {
	u := &unit{source: f.path, reads: begun.Reads}
	err := j.watch(u)
	if err == nil && j.objectKey(f.path, begun.manifest) != begun.key {
		return // the next build will see to it
	}
	if err == nil && (!j.holds(s) || j.readOutline(ctx, u, s) != nil) {
		s, err = j.survey(ctx, f.path)
		if err == nil {
			err = j.readOutline(ctx, u, s)
		}
	}
	if errors.Is(err, errChanged) {
		return
	}

	j.building.Lock()
	defer j.building.Unlock()
	if err != nil {
		f.unsurveyable = "Molt cannot follow its includes, as " + err.Error()
		return
	}
	f.survey, f.unsurveyable, f.tried[precompiling] = s, "", nil
	// What the preprocessor read now may be more than the object was made from, if a header appeared meanwhile.
	if f.product == begun && begun.isWhole() && !slices.ContainsFunc(u.manifest.Reads, func(path string) bool {
		return !slices.Contains(begun.Reads, path)
	}) {
		next := *begun
		next.outline, next.wholeOutline = u.outline, u.outline
		f.product = &next
	}
}

func (j *job) catchUp(ctx context.Context, f *sourceFile, begun *product, s *survey) {
	pause(ctx, time.Until(j.started.Add(idleAfter)))
	var whole *compiled
	err := ctx.Err()
	if err == nil {
		whole, _, err = j.compileText(ctx, f.path, s, begun.outline.Whole())
	}
	current := err == nil && j.objectKey(f.path, begun.manifest) == begun.key

	j.building.Lock()
	defer j.building.Unlock()
	switch {
	case current && f.product == begun:
		next := j.keepObject(f.path, begun.manifest, whole)
		next.outline, next.wholeOutline = begun.outline, begun.outline
		j.setProduct(f, next)
	case err == nil:
		j.discard(whole.path)
	case ctx.Err() != nil:
		f.tried[catchingUp] = nil
	case f.product == begun && j.holds(s):
		j.setProduct(f, nil) // so the next build compiles it, and reports what is wrong
	}
}
