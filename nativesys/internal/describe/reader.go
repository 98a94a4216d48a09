package describe

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Errors for a description that no working library gives.
var (
	ErrDamaged = errors.New("the library's description of itself is damaged. " +
		"Rebuild it against the output of `molt sdk`, and check that its static constructors do not write out of bounds")
	ErrTooLarge = errors.New("the library's types are too large. Keep big tables in a molt::List or a molt::Scratch")
)

// maxBudget is the most memory that a description may unfold into.
const maxBudget = 512 << 20

// reader takes a description apart. After its first error it returns zeros, so callers need check only at the end.
type reader struct {
	data   []byte
	budget int
	err    error
}

// Padding is the most that an honest description leaves out: up to 255 bytes for each that it holds.
func newReader(data []byte) reader {
	return reader{data: data, budget: min(1<<20+256*len(data), maxBudget)}
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.data = nil
}

// failf reports a mistake in the game's code, in whole sentences.
func (r *reader) failf(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

// require reports whether ok holds and nothing has failed.
func (r *reader) require(ok bool) bool {
	if !ok {
		r.fail(ErrDamaged)
	}
	return r.err == nil
}

// spend reports whether there is memory for count things of the given size.
func (r *reader) spend(count, size int) bool {
	if count > r.budget/max(size, 1) {
		r.fail(ErrTooLarge)
	} else {
		r.budget -= count * size
	}
	return r.err == nil
}

func (r *reader) uint64() uint64 {
	value, n := binary.Uvarint(r.data)
	if !r.require(n > 0) {
		return 0
	}
	r.data = r.data[n:]
	return value
}

// number reads a number from 0 to most.
func (r *reader) number(most int) int {
	value := r.uint64()
	if !r.require(most >= 0 && value <= uint64(most)) {
		return 0
	}
	return int(value)
}

// count reads the number of things to come, each of which takes at least a byte.
func (r *reader) count() int { return r.number(len(r.data)) }

func (r *reader) bytes(n int) []byte {
	if !r.require(n <= len(r.data)) {
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) text() string { return string(r.bytes(r.count())) }
