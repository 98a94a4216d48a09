// Package app joins the editor's workbench and panels to a window, and runs its frames. It is empty without cgo.
package app
