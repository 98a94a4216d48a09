// Package panics turns a panic into an error, so that a bug in a build, a loader or a tick cannot end the process, and
// the world with it.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Error is a panic that was caught.
type Error struct {
	doing string
	value any
	stack []byte
}

func (e *Error) Error() string {
	return fmt.Sprintf("Molt failed while %s: %v. This is a bug in Molt. Please report it, with this stack:\n%s",
		e.doing, e.value, e.stack)
}

// Catch sets *err if the function that deferred it panics.
func Catch(doing string, err *error) {
	if value := recover(); value != nil {
		*err = &Error{doing, value, debug.Stack()}
	}
}
