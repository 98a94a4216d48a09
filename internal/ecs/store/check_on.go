//go:build moltcheck

package store

const checking = true
