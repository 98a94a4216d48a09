//go:build !cgo

package window

// Probe returns ErrNotBuilt.
func Probe() (Driver, error) { return Driver{}, ErrNotBuilt }
