package text

import (
	"image"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// accent is how to draw a combining mark, of which the font has none: as a character that looks like it.
type accent struct {
	like  rune
	below bool
}

var accents = map[rune]accent{
	0x300: {like: '`'}, 0x301: {like: '´'}, 0x302: {like: 'ˆ'}, 0x303: {like: '˜'}, 0x304: {like: '¯'},
	0x306: {like: '˘'}, 0x307: {like: '˙'}, 0x308: {like: '¨'}, 0x30a: {like: '˚'}, 0x30b: {like: '˝'},
	0x30c: {like: 'ˇ'}, 0x342: {like: '˜'},
	0x323: {'˙', true}, 0x324: {'¨', true}, 0x325: {'˚', true}, 0x326: {',', true}, 0x327: {'¸', true},
	0x328: {'˛', true}, 0x331: {'¯', true},
}

// invisible reports whether a character only guides the software that handles text, as a joiner or a soft hyphen does.
func invisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// compose returns text as it is drawn, which is the same for every way of spelling it. A letter and its accents become
// one character as far as the font has one, and what cannot be seen is dropped.
func (a *Atlas) compose(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case invisible(r):
			return -1
		case unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case unicode.Is(unicode.Zs, r) && !a.has(r):
			return ' '
		}
		return r
	}, text)
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		if a.has(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(a.takeApart(r))
		}
	}
	return out.String()
}

// takeApart spells a letter that the font lacks as one that it has and some accents, if it can be.
func (a *Atlas) takeApart(letter rune) string {
	parts := []rune(norm.NFD.String(string(letter)))
	for kept := len(parts) - 1; kept > 0; kept-- {
		if _, drawn := accents[parts[kept]]; !drawn {
			break
		}
		if base := []rune(norm.NFC.String(string(parts[:kept]))); len(base) == 1 && a.has(base[0]) {
			return string(base) + string(parts[kept:])
		}
	}
	return string(letter)
}

func (a *Atlas) has(r rune) bool {
	known, asked := a.known[r]
	if !asked {
		index, err := a.font.GlyphIndex(nil, r)
		known = err == nil && index != 0
		a.known[r] = known
	}
	return known
}

// beside returns the box of an accent of some extent, given that of its letter with the accents that it has already.
func (c accent) beside(letter image.Rectangle, extent image.Point, size int) image.Rectangle {
	gap := max(size/16, 1) - 2 // each box has a clear pixel around it
	corner := image.Pt(letter.Min.X+(letter.Dx()-extent.X)/2, letter.Min.Y-gap-extent.Y)
	if c.below {
		corner.Y = letter.Max.Y + gap
	}
	return image.Rectangle{Min: corner, Max: corner.Add(extent)}
}
