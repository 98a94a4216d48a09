//go:build !cgo

package session

const canDraw = false
