package gosystem

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/registry/gotype"
)

// plumbing is the packages whose frames say nothing of where a system went wrong.
var plumbing = []string{
	"runtime.", "reflect.", "internal/",
	gotype.Module + "/internal/", gotype.Module + "/ecs.", gotype.Module + "/ecs/scene.", gotype.Module + "/systems.",
}

// faultOf describes a panic. The deferred function that recovered it calls this, while the stack still stands.
func faultOf(panicked any) *event.Fault {
	fault := &event.Fault{Kind: event.Exception, Message: strings.TrimPrefix(fmt.Sprint(panicked), "molt: ")}
	if _, ok := panicked.(runtime.Error); ok {
		fault.Kind = event.Crash
	}
	var callers [128]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if slices.ContainsFunc(plumbing, func(pkg string) bool { return strings.HasPrefix(frame.Function, pkg) }) {
			continue
		}
		fault.Stack = append(fault.Stack, fmt.Sprintf("%s at %s:%d", frame.Function, frame.File, frame.Line))
		if fault.File == "" && !inStandardLibrary(frame) {
			fault.File, fault.Line = frame.File, frame.Line
		}
	}
	return fault
}

// inStandardLibrary compares a frame's file with that of a function which is known to be there. With -trimpath, that
// has no folder above its package, and the standard packages are those with no dot or version in their first part.
func inStandardLibrary(frame runtime.Frame) bool {
	var self [1]uintptr
	runtime.Callers(0, self[:])
	known, _ := runtime.CallersFrames(self[:]).Next()
	if root := known.File[:max(strings.LastIndex(known.File, "runtime/"), 0)]; root != "" {
		return strings.HasPrefix(frame.File, root)
	}
	first, _, _ := strings.Cut(frame.File, "/")
	return !strings.HasPrefix(frame.Function, "main.") && !strings.ContainsAny(first, ".@")
}
