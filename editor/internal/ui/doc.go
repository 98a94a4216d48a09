// Package ui is the editor's look and its widgets, over Dear ImGui. It needs no window, and is empty without cgo.
//
// ImGui reads printf formats in some strings and ids in others. Text that a user wrote goes only through this package,
// which shows it as it is.
package ui
