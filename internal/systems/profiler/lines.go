package profiler

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/text/layout"
)

// Frame is a place in native code. File is empty and Line is 0 where they are not known.
type Frame struct {
	Function, File string
	Line           int
}

// Stack is a call stack that was sampled Count times while a system ran. The innermost frame is first.
type Stack struct {
	System string
	Count  int
	Frames []Frame
}

// SystemLines holds the hottest lines of one system, hottest first.
type SystemLines struct {
	System  string    `json:"system"`
	Samples int       `json:"samples"`
	Lines   []HotLine `json:"lines"`
}

// HotLine is a line of the user's code, charged with all that it calls outside that code. A stack with none of the
// user's code is charged to its innermost function, with no file or line.
type HotLine struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Samples  int    `json:"samples"`
	// Share is the part of the system's samples.
	Share float64 `json:"share"`
	// Source is the line as the file has it now, if it can be read.
	Source string `json:"source,omitempty"`
}

const (
	maxHotLines     = 10
	maxSourceBytes  = 16 << 20
	maxSourceLine   = 200
	unknownFunction = "(unknown)"
)

// HotLines returns the ten hottest lines of each system, the hottest system first.
func HotLines(stacks []Stack, isUserFile func(string) bool) []SystemLines {
	type place struct {
		system string
		Frame
	}
	systems := []SystemLines{}
	systemAt, lineAt := map[string]int{}, map[place]int{}
	for _, stack := range stacks {
		if stack.Count <= 0 {
			continue
		}
		if _, ok := systemAt[stack.System]; !ok {
			systemAt[stack.System] = len(systems)
			systems = append(systems, SystemLines{System: stack.System})
		}
		system, frame := &systems[systemAt[stack.System]], chargedFrame(stack.Frames, isUserFile)
		key := place{stack.System, frame}
		if frame.File != "" {
			key.Function = "" // the instances of a template share their lines
		}
		if _, ok := lineAt[key]; !ok {
			lineAt[key] = len(system.Lines)
			system.Lines = append(system.Lines, HotLine{Function: frame.Function, File: frame.File, Line: frame.Line})
		}
		system.Samples += stack.Count
		system.Lines[lineAt[key]].Samples += stack.Count
	}

	files := sources{}
	for i := range systems {
		system := &systems[i]
		slices.SortFunc(system.Lines, func(a, b HotLine) int {
			return cmp.Or(b.Samples-a.Samples, cmp.Compare(a.File, b.File), a.Line-b.Line,
				cmp.Compare(a.Function, b.Function))
		})
		system.Lines = system.Lines[:min(len(system.Lines), maxHotLines)]
		for j := range system.Lines {
			line := &system.Lines[j]
			line.Share, line.Source = ratio(line.Samples, system.Samples), files.line(line.File, line.Line)
		}
	}
	slices.SortFunc(systems, func(a, b SystemLines) int {
		return cmp.Or(b.Samples-a.Samples, cmp.Compare(a.System, b.System))
	})
	return systems
}

func chargedFrame(frames []Frame, isUserFile func(string) bool) Frame {
	for _, frame := range frames {
		if frame.File != "" && frame.Line > 0 && isUserFile(frame.File) {
			return frame
		}
	}
	if len(frames) == 0 {
		return Frame{Function: unknownFunction}
	}
	return Frame{Function: cmp.Or(frames[0].Function, unknownFunction)}
}

// sources holds the lines of the files read so far.
type sources map[string][]string

func (s sources) line(file string, number int) string {
	lines, ok := s[file]
	if !ok {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= maxSourceBytes {
			if text, err := os.ReadFile(file); err == nil {
				lines = strings.Split(string(text), "\n")
			}
		}
		s[file] = lines
	}
	if number < 1 || number > len(lines) {
		return ""
	}
	return layout.Clip(strings.Join(strings.Fields(lines[number-1]), " "), maxSourceLine)
}

// WriteHotLines shows the result of HotLines. Files under dir are named relative to it.
func WriteHotLines(w io.Writer, systems []SystemLines, dir string, options TableOptions) error {
	p := page{TableOptions: options}
	if len(systems) == 0 {
		p.line(layout.Plain, "No sample fell in native code. Run more ticks.")
	}
	for i, system := range systems {
		if i > 0 {
			p.blank()
		}
		p.line(layout.Bold, "%s, %s", system.System, layout.Plural(system.Samples, "sample"))
		table := layout.Table{
			Head: []string{"line", "samples", "share", "", "source"}, Left: []int{3, 4}, Drop: []int{1, 3}, Squeeze: 4,
		}
		for _, line := range system.Lines {
			where := "(other code)"
			if file := line.File; file != "" {
				if relative, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(relative) {
					file = relative
				}
				where = fmt.Sprintf("%s:%d", file, line.Line)
			}
			table.Add(layout.Plain, where, layout.Count(float64(line.Samples)), layout.Percent(line.Share),
				layout.Bar(line.Share, barCells), cmp.Or(line.Source, line.Function))[3].Style = layout.Cyan
		}
		p.table(&table)
	}
	return p.writeTo(w)
}
