// Package editor is the window that `molt edit` opens. docs/editor.md describes it.
//
// Its one function is the engine's own way in, and not part of the Go API: it may change in any release.
package editor
