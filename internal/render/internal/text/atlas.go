// Package text lays out UTF-8 text in Go Regular, as rectangles cut from an atlas of glyphs.
package text

import (
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	atlasSide = 2048
	maxRaster = 160 // larger text is magnified from this size
	solidSide = 4   // of the opaque square in the atlas's corner, from which panels are cut
)

// Atlas holds the glyphs that have been used, each at its size in pixels.
type Atlas struct {
	Image *image.Alpha
	Dirty image.Rectangle // what has changed since the caller last cleared this

	font      *opentype.Font
	faces     map[int]font.Face
	glyphs    map[glyphKey]glyph
	known     map[rune]bool // whether the font has a character
	pen       image.Point
	rowHeight int
	full      bool
}

type glyphKey struct {
	r    rune
	size int
}

type glyph struct {
	place   image.Rectangle // in the atlas
	offset  image.Point     // from the pen on the baseline to the top left
	advance float32
	accent  accent // zero unless it goes on the letter before it
}

func newAtlas() (*Atlas, error) {
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	a := &Atlas{Image: image.NewAlpha(image.Rect(0, 0, atlasSide, atlasSide)), font: parsed}
	a.faces, a.known = map[int]font.Face{}, map[rune]bool{}
	a.empty()
	return a, nil
}

func (a *Atlas) empty() {
	clear(a.Image.Pix)
	draw.Draw(a.Image, image.Rect(0, 0, solidSide, solidSide), image.Opaque, image.Point{}, draw.Src)
	a.glyphs, a.Dirty, a.full = map[glyphKey]glyph{}, a.Image.Rect, false
	a.pen, a.rowHeight = image.Pt(solidSide+2, 1), solidSide
}

func (a *Atlas) glyph(r rune, size int) glyph {
	key := glyphKey{r, size}
	if g, known := a.glyphs[key]; known {
		return g
	}
	face := a.faces[size]
	if face == nil {
		var err error
		if face, err = opentype.NewFace(a.font, &opentype.FaceOptions{Size: float64(size), DPI: 72}); err != nil {
			return glyph{}
		}
		a.faces[size] = face
	}
	mark, combining := accents[r]
	if combining {
		r = mark.like
	}
	// For a character that the font lacks, this gives its empty box.
	box, mask, from, advance, _ := face.Glyph(fixed.Point26_6{}, r)
	g := glyph{offset: box.Min.Sub(image.Pt(1, 1)), advance: float32(advance) / 64}
	if combining {
		g.advance, g.accent = 0, mark
	}
	if mask != nil && !box.Empty() {
		padded := box.Size().Add(image.Pt(2, 2))
		if a.pen.X+padded.X > atlasSide {
			a.pen, a.rowHeight = image.Pt(0, a.pen.Y+a.rowHeight), 0
		}
		if a.pen.Y+padded.Y > atlasSide {
			a.full = true
		} else {
			g.place = image.Rectangle{Min: a.pen, Max: a.pen.Add(padded)}
			draw.Draw(a.Image, g.place.Inset(1), mask, from, draw.Src)
			a.Dirty = a.Dirty.Union(g.place)
			a.pen.X, a.rowHeight = a.pen.X+padded.X, max(a.rowHeight, padded.Y)
		}
	}
	a.glyphs[key] = g
	return g
}
