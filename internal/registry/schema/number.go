package schema

import (
	"encoding/binary"
	"math"
	"strconv"
)

// integer is any value of any integer kind.
type integer struct {
	magnitude uint64
	negative  bool
	huge      bool // beyond 64 bits
}

func (k Kind) isInteger() bool { return k >= Char && k <= Uint64 }
func (k Kind) isSigned() bool  { return k >= Char && k <= Int64 }
func (k Kind) isFloat() bool   { return k == Float32 || k == Float64 }

// isNumeric reports whether values of this kind convert to and from numbers.
func (k Kind) isNumeric() bool  { return k >= Bool && k <= Enum }
func (k Kind) isSequence() bool { return k == Array || k == List }

// stored is the kind of t's bytes: for an enum, that of the integer beneath it.
func (t *Type) stored() Kind {
	if t.Kind == Enum {
		return t.Elem.Kind
	}
	return t.Kind
}

func loadBits(b []byte, size int) uint64 {
	switch size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	default:
		return binary.LittleEndian.Uint64(b)
	}
}

func storeBits(b []byte, size int, bits uint64) {
	switch size {
	case 1:
		b[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(b, bits)
	}
}

func (t *Type) loadInteger(value []byte) integer {
	bits, spare := loadBits(value, t.Size), 64-8*t.Size
	if t.stored() == Bool {
		return integer{magnitude: min(bits, 1)}
	}
	if signed := int64(bits<<spare) >> spare; signed < 0 && t.stored().isSigned() {
		return integer{magnitude: -uint64(signed), negative: true}
	}
	return integer{magnitude: bits}
}

func (t *Type) loadFloat(value []byte) float64 {
	if t.Kind == Float32 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(value))
}

// bounds returns the magnitudes of the least and the greatest value of an integer type.
func (t *Type) bounds() (below, above uint64) {
	above = math.MaxUint64 >> (64 - 8*t.Size)
	if t.stored().isSigned() {
		return above/2 + 1, above / 2
	}
	return 0, above
}

// storeInteger sets a numeric value to the nearest that it can hold, and reports whether n was in its range.
func (t *Type) storeInteger(value []byte, n integer) bool {
	if t.stored() == Bool {
		value[0] = byte(min(n.magnitude, 1))
		return true
	}
	if t.Kind.isFloat() {
		f := float64(n.magnitude)
		if n.negative {
			f = -f
		}
		return t.storeFloat(value, f)
	}
	below, limit := t.bounds()
	if n.negative {
		limit = below
	}
	bits := min(n.magnitude, limit)
	if n.negative {
		bits = -bits
	}
	storeBits(value, t.Size, bits)
	return n.magnitude <= limit && !n.huge
}

// storeFloat is storeInteger for a float. An integer takes its whole part, as in C++, and 0 for NaN.
func (t *Type) storeFloat(value []byte, f float64) bool {
	switch {
	case t.Kind == Float64:
		storeBits(value, 8, math.Float64bits(f))
		return true
	case t.Kind == Float32:
		fits := math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0)
		if !fits {
			f = math.Copysign(math.MaxFloat32, f)
		}
		storeBits(value, 4, uint64(math.Float32bits(float32(f))))
		return fits
	case math.IsNaN(f):
		storeBits(value, t.Size, 0)
		return false
	case t.stored() == Bool && f != 0:
		return t.storeInteger(value, integer{magnitude: 1})
	case math.Abs(f) >= 1<<64:
		return t.storeInteger(value, integer{magnitude: math.MaxUint64, negative: f < 0, huge: true})
	default:
		return t.storeInteger(value, integer{magnitude: uint64(math.Abs(f)), negative: f < 0})
	}
}

// convertNumber sets a numeric value from one of another type, and reports whether that was in its range.
func convertNumber(to, from *Type, dst, src []byte) (fits bool) {
	switch {
	case from.Kind == Float32 && to.Kind == Float64:
		return to.storeFloat(dst, widen(from.loadFloat(src)))
	case from.Kind.isFloat():
		return to.storeFloat(dst, from.loadFloat(src))
	}
	return to.storeInteger(dst, from.loadInteger(src))
}

// widen returns the double for a float: the one that is written alike, so that 0.1 stays 0.1, as it does in a scene.
func widen(f float64) float64 {
	if math.Abs(f) < 1<<24 && f == math.Trunc(f) {
		return f
	}
	var room [32]byte
	written, _ := strconv.ParseFloat(string(strconv.AppendFloat(room[:0], f, 'e', -1, 32)), 64)
	if float32(written) != float32(f) {
		return f
	}
	return written
}

// holdsAll reports whether every value of another numeric type is sure to convert to t and back.
func (t *Type) holdsAll(other *Type) bool {
	a, b := t.stored(), other.stored()
	switch {
	case a == b || b == Bool:
		return true
	case a.isInteger() && b.isInteger():
		return t.Size > other.Size && (a.isSigned() || !b.isSigned())
	}
	return a.isFloat() && t.Size > other.Size
}

// convertsBack reports whether dst, which was converted from src, has all of its value.
func convertsBack(to, from *Type, dst, src []byte) bool {
	var room [8]byte
	back := room[:from.Size]
	fits := convertNumber(from, to, back, dst)
	if from.Kind.isFloat() {
		bothNaN := math.IsNaN(from.loadFloat(back)) && math.IsNaN(from.loadFloat(src))
		return bothNaN || string(back) == string(src[:from.Size])
	}
	// A float holds some larger whole numbers too, but is not written with all their digits.
	n := from.loadInteger(src)
	rounded := to.Kind == Float32 && n.magnitude > 1<<24 || to.Kind == Float64 && n.magnitude > 1<<53
	return fits && !rounded && from.loadInteger(back) == n
}

// sameNumber reports whether two JSON scalars that a number can be read from have one value.
func sameNumber(a, b []byte) bool {
	digits := func(text []byte) []byte {
		switch text[0] {
		case 't':
			return []byte("1")
		case 'f':
			return []byte("0")
		}
		return text
	}
	a, b = digits(a), digits(b)
	if string(a) == string(b) || a[0] == '"' || b[0] == '"' {
		return string(a) == string(b)
	}
	m, mWhole := parseInteger(a)
	n, nWhole := parseInteger(b)
	if mWhole && nWhole && !m.huge && !n.huge {
		return m == n
	}
	x, _ := strconv.ParseFloat(string(a), 64)
	y, _ := strconv.ParseFloat(string(b), 64)
	return x == y
}

// parseInteger returns the whole part of a valid JSON number, exactly, and whether that is all of it.
func parseInteger(text []byte) (n integer, whole bool) {
	if n.negative = text[0] == '-'; n.negative {
		text = text[1:]
	}
	places, exponent := -1, 0
	for i, c := range text {
		if c == '.' {
			places = i
		} else if c == 'e' || c == 'E' {
			e, _ := strconv.ParseInt(string(text[i+1:]), 10, 31) // out of range gives the nearest, which serves
			text, exponent = text[:i], int(e)
			break
		}
	}
	if places < 0 {
		places = len(text)
	}
	places, whole = places+exponent, true
	for _, c := range text {
		switch {
		case c == '.':
		case places > 0:
			n.push(uint64(c - '0'))
			places--
		case c != '0':
			whole = false
		}
	}
	for ; places > 0 && n.magnitude != 0 && !n.huge; places-- {
		n.push(0)
	}
	return n, whole
}

func (n *integer) push(digit uint64) {
	if n.magnitude > (math.MaxUint64-digit)/10 {
		n.magnitude, n.huge = math.MaxUint64, true
	} else {
		n.magnitude = n.magnitude*10 + digit
	}
}

// enumeratorAt returns the first enumerator that has the value's number, or nil.
func (t *Type) enumeratorAt(value []byte) *Enumerator {
	bits := loadBits(value, t.Size)
	for i, e := range t.Enumerators {
		if t.enumBits(e) == bits {
			return &t.Enumerators[i]
		}
	}
	return nil
}

func (t *Type) enumBits(e Enumerator) uint64 {
	return uint64(e.Value) & (math.MaxUint64 >> (64 - 8*t.Size))
}

func (t *Type) enumeratorNamed(name string) *Enumerator {
	for i, e := range t.Enumerators {
		if e.Name == name {
			return &t.Enumerators[i]
		}
	}
	return nil
}
