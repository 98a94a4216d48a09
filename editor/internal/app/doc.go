// Package app joins the editor's session and panels to a window, and runs its frames. It is empty without cgo.
package app
