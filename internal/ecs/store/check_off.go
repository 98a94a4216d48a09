//go:build !moltcheck

package store

const checking = false
