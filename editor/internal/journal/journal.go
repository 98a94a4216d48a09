// Package journal turns an engine's events into the entries of the editor's console.
package journal

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/text/layout"
)

// Limits on what is kept. A flood of logs pushes out older logs before any problem.
const (
	mostEntries = 2000
	mostBytes   = 4000 // of one entry
)

// Level is how much an entry matters.
type Level uint8

// The levels.
const (
	Log Level = iota
	Notice
	Warning
	Error
	Levels
)

// Entry is one message. Its text may have several lines, and is not yet safe to show.
type Entry struct {
	Level  Level
	Text   string
	File   string // "" if it has no place
	Line   int
	Detail bool // it says more about the entry before
	Count  int  // how many times in a row it has come

	build string // the module whose next build makes it obsolete
}

// Journal is the console's entries. Any goroutine may use it.
type Journal struct {
	lock    sync.Mutex
	entries []Entry
	version int
}

// Read returns the entries and their version, or nil if that is still the version given.
func (j *Journal) Read(version int) ([]Entry, int) {
	j.lock.Lock()
	defer j.lock.Unlock()
	if version == j.version {
		return nil, version
	}
	return slices.Clone(j.entries), j.version
}

// Clear forgets every entry.
func (j *Journal) Clear() { j.drop(func(Entry) bool { return true }) }

// place matches the start of a message such as "levels/one.json:12:5: no such field".
var place = regexp.MustCompile(`^([^:\n]+\.\w+):(\d+)(?::\d+)?: `)

// Say adds a message. If it starts with a file and a line, those become its place.
func (j *Journal) Say(level Level, text string) {
	entry := Entry{Level: level, Text: text}
	if m := place.FindStringSubmatch(text); m != nil {
		entry.File, entry.Text = m[1], text[len(m[0]):]
		entry.Line, _ = strconv.Atoi(m[2])
	}
	j.add(entry)
}

// Note adds the entries for an event.
func (j *Journal) Note(ev event.Event) {
	switch ev := ev.(type) {
	case *event.Log:
		if ev.System == "" {
			j.Say(Log, ev.Text)
		} else {
			j.add(Entry{Text: "[" + ev.System + "] " + ev.Text})
		}
	case *event.Error:
		j.Say(Error, ev.Message)
	case *event.Rejected:
		j.Say(Error, "The new code is not running: "+ev.Reason)
	case *event.Build:
		j.noteBuild(ev)
	case *event.Fault:
		j.noteFault(ev)
	case *event.Reload:
		j.add(Entry{Level: Notice, Text: fmt.Sprintf("Build %d loaded %s in %s (paused %s)",
			ev.Generation, strings.Join(ev.Modules, ", "),
			layout.Time(ev.LatencyMs*1000), layout.Time(ev.PauseMs*1000))})
		for _, change := range ev.Changes {
			j.add(Entry{Level: Notice, Text: change, Detail: true})
		}
	}
}

func (j *Journal) noteBuild(b *event.Build) {
	j.drop(func(e Entry) bool { return e.build != "" && e.build == b.Module })
	for _, d := range b.Diagnostics {
		level := Error
		if d.Severity == "warning" {
			level = Warning
		}
		j.add(Entry{Level: level, Text: d.Message, File: d.File, Line: d.Line, build: b.Module})
	}
	if why := b.WhySlow(); why != "" {
		j.add(Entry{Level: Log, Text: why})
	}
	if !b.OK && len(b.Diagnostics) == 0 {
		j.add(Entry{Level: Error, Text: b.Module + " did not build.\n" + b.Output, build: b.Module})
	}
}

var stackFrame = regexp.MustCompile(`^(.*) at (.+):(\d+)$`)

func (j *Journal) noteFault(f *event.Fault) {
	j.add(Entry{Level: Error, Text: Describe(f), File: f.File, Line: f.Line})
	for _, frame := range f.Stack {
		entry := Entry{Level: Error, Text: frame, Detail: true}
		if m := stackFrame.FindStringSubmatch(frame); m != nil {
			entry.Text, entry.File = m[1], m[2]
			entry.Line, _ = strconv.Atoi(m[3])
		}
		j.add(entry)
	}
}

// Describe says what a fault was, without its place.
func Describe(f *event.Fault) string {
	placeless := *f
	placeless.File = ""
	return placeless.Error()
}

func (j *Journal) add(e Entry) {
	if e.Text = strings.TrimRight(e.Text, "\n"); len(e.Text) > mostBytes {
		e.Text = strings.ToValidUTF8(e.Text[:mostBytes], "") + "…"
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	j.version++
	if n := len(j.entries); n > 0 {
		if e.Count = j.entries[n-1].Count; e == j.entries[n-1] {
			j.entries[n-1].Count++
			return
		}
	}
	if len(j.entries) == mostEntries {
		j.thin()
	}
	e.Count = 1
	j.entries = append(j.entries, e)
}

// thin drops a quarter of the entries: the oldest logs, and then the oldest of any kind.
func (j *Journal) thin() {
	excess := mostEntries / 4
	j.entries = slices.DeleteFunc(j.entries, func(e Entry) bool {
		if e.Level != Log || excess == 0 {
			return false
		}
		excess--
		return true
	})
	j.entries = slices.Delete(j.entries, 0, excess)
}

func (j *Journal) drop(obsolete func(Entry) bool) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.entries = slices.DeleteFunc(j.entries, obsolete)
	j.version++
}

// FromBuild reports whether the entry is a message of the latest build of a module.
func (e Entry) FromBuild() bool { return e.build != "" }
