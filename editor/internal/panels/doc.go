// Package panels is everything in the editor's window, one panel to a file. It is empty without cgo.
//
// A frame reads one workbench.State and one snapshot, and hands every change to the workbench, so it never waits for
// gameplay code. It needs no display: only the Painter uses OpenGL.
package panels
