// Package event holds what an engine reports as it runs. The JSON tags are the fields that --json prints.
package event

import "fmt"

// Event is one of the types in this package.
type Event interface {
	// Name is the value of "event" in JSON.
	Name() string
}

// Diagnostic is one error or warning of a build.
type Diagnostic struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column,omitempty"`
	Severity string `json:"severity"` // "error" or "warning"
	Message  string `json:"message"`
}

// Build is the outcome of building one module.
type Build struct {
	Module      string       `json:"module"`
	OK          bool         `json:"ok"`
	Ms          float64      `json:"ms"`
	Diagnostics []Diagnostic `json:"diagnostics"` // errors first; never nil
	Compiled    []Compiled   `json:"compiled,omitempty"`
	Output      string       `json:"-"` // as the compiler printed it
	First       bool         `json:"-"` // of this module, in this run
}

// Compiled is a file that a build had to compile.
type Compiled struct {
	File    string `json:"file"`
	Patched bool   `json:"patched"` // only the functions that the edit reached were compiled
	Reason  string `json:"reason"`
}

// Progress tells a person that a build is under way. It is not printed as JSON.
type Progress struct {
	Module      string
	Doing       string
	Done, Total int
}

// Reload says that a new generation of code is running.
type Reload struct {
	Modules    []string `json:"modules"`
	Generation int      `json:"generation"`
	Tick       uint64   `json:"tick"`
	LatencyMs  float64  `json:"latency_ms"`
	PauseMs    float64  `json:"pause_ms"`
	BytesMoved int      `json:"bytes_moved"`
	Changes    []string `json:"changes"`
}

// Rejected says that new code was not taken, or was taken back.
type Rejected struct {
	Module string `json:"module"`
	Reason string `json:"reason"`
}

func (r *Rejected) Error() string { return r.Reason }

// The kinds of Fault.
const (
	Crash     = "crash"
	Exception = "exception"
	Exit      = "exit"
	Hang      = "hang"
	Script    = "script"
)

// Fault says that gameplay code failed.
type Fault struct {
	Module  string   `json:"module"`
	System  string   `json:"system"`
	Entity  string   `json:"entity,omitempty"` // the id of the one that the system was on, if that is known
	Kind    string   `json:"kind"`
	Message string   `json:"message"`
	Tick    uint64   `json:"tick"`
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitempty"`
	Stack   []string `json:"stack,omitempty"` // "function at file:line", innermost first
	Outcome string   `json:"-"`               // what became of the run, for a person
}

func (f *Fault) Error() string {
	text := fmt.Sprintf("%s in %s at tick %d: %s", f.Kind, f.System, f.Tick, f.Message)
	if f.Entity != "" {
		text += ", on entity " + f.Entity
	}
	if f.File != "" {
		text = fmt.Sprintf("%s:%d: %s", f.File, f.Line, text)
	}
	return text
}

// Error says that a scene, project or other input could not be used.
type Error struct {
	Message string `json:"message"`
}

// Log is a line that gameplay code printed, or a notice from the engine.
type Log struct {
	Text   string `json:"text"`
	System string `json:"system,omitempty"`
}

// Name implements Event.
func (*Build) Name() string { return "build" }

// Name implements Event.
func (*Progress) Name() string { return "progress" }

// Name implements Event.
func (*Reload) Name() string { return "reload" }

// Name implements Event.
func (*Rejected) Name() string { return "rejected" }

// Name implements Event.
func (*Fault) Name() string { return "fault" }

// Name implements Event.
func (*Error) Name() string { return "error" }

// Name implements Event.
func (*Log) Name() string { return "log" }
