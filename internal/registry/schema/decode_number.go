package schema

import (
	"math"
	"strconv"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

func (d *Decoder) numeric(t *Type, value []byte) error {
	s := d.s
	switch {
	case s.AtNumber() && (t.Kind != Bool || d.convert):
		return d.number(t, value)
	case s.Peek() == '"' && t.Kind == Enum:
		return d.enumerator(t, value)
	case s.Peek() == '"' && (t.Kind.isFloat() || d.convert):
		ahead := *s
		text, _ := ahead.Text()
		if name := string(text); name == "NaN" || name == "Infinity" || name == "-Infinity" {
			*s = ahead
			f, _ := strconv.ParseFloat(name, 64)
			d.tally(t.storeFloat(value, f))
			return nil
		}
	case t.Kind == Bool || d.convert:
		for number, word := range [...]string{"false", "true"} {
			if s.Word(word) {
				t.storeInteger(value, integer{magnitude: uint64(number)})
				return nil
			}
		}
	}
	switch t.Kind {
	case Bool:
		return s.Expected("true or false")
	case Enum:
		return s.Expected("an enumerator of " + t.Name + " in double quotes")
	default:
		return s.Expected("a number")
	}
}

func (d *Decoder) tally(fits bool) {
	if !fits {
		d.clamped++
	}
}

func (d *Decoder) number(t *Type, value []byte) error {
	at := d.s.Offset()
	text, err := d.s.Number()
	if err != nil {
		return err
	}
	if t.Kind.isFloat() || t.Kind == Bool {
		f, err := strconv.ParseFloat(string(text), max(8*t.Size, 32))
		if err != nil {
			if !d.convert {
				return scan.Errorf(at, `%s is too large for a %s. For infinity, write "Infinity".`,
					scan.Shorten(string(text)), t.Name)
			}
			f = math.Copysign(math.MaxFloat64, f)
		}
		d.tally(t.storeFloat(value, f) && err == nil)
		return nil
	}
	n, whole := parseInteger(text)
	switch fits := t.storeInteger(value, n); {
	case d.convert:
		d.tally(fits)
	case !whole:
		return scan.Errorf(at, "%s is not a whole number, which %s needs.", scan.Shorten(string(text)), t.Name)
	case !fits:
		below, above := t.bounds()
		return scan.Errorf(at, "%s does not fit in %s, which holds %d to %d.",
			scan.Shorten(string(text)), t.Name, int64(-below), above)
	}
	return nil
}

func (d *Decoder) enumerator(t *Type, value []byte) error {
	at := d.s.Offset()
	name, err := d.text()
	if err != nil {
		return err
	}
	if e := t.enumeratorNamed(name); e != nil {
		storeBits(value, t.Size, uint64(e.Value))
		return nil
	}
	names := make([]string, len(t.Enumerators))
	for i, e := range t.Enumerators {
		names[i] = e.Name
	}
	return scan.Errorf(at, "%s has no enumerator %s.%s", t.Name, scan.Quote(name), choices(name, names))
}

// cutShort returns the overlay of a number that has been read from text.
func cutShort(t *Type, value, text []byte) *node {
	if t.Kind == Enum {
		if text[0] == '"' {
			return nil
		}
		t = t.Elem
	}
	var room [32]byte
	if sameNumber(t.AppendJSON(room[:0], value, nil, nil), text) {
		return nil
	}
	return &node{text: string(text)}
}
