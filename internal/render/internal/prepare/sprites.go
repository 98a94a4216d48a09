package prepare

import (
	"math"
	"slices"
	"unsafe"

	"github.com/molt-engine/molt/internal/registry/builtin"
	"github.com/molt-engine/molt/internal/render/internal/scene"
)

// Slots is the number of textures in one draw call. OpenGL 4.1 promises 16 units, and the instances take one.
const Slots = 15

// The values of Sprite.Texture that name no texture.
const (
	plain = -1
	disc  = -2
)

// Sprite is one unlit rectangle or disc, as the shader reads it.
type Sprite struct {
	Position builtin.Vec3
	Texture  int32 // an index into the Textures of its Run
	Rotation builtin.Quat
	Color    builtin.Color
	Size     builtin.Vec2
	key      uint64 // for sorting, in room that the shader skips
	Region   builtin.Vec4
}

// Run is the sprites of one draw call.
type Run struct {
	Pieces   [][]Sprite // bottom first
	Textures []int32    // at most Slots indexes into Lists.Textures
}

// HasRegions reports whether any of the sprites shows only a part of its texture.
func (r *Run) HasRegions() bool {
	for _, piece := range r.Pieces {
		for i := range piece {
			if piece[i].Region.Z != 0 {
				return true
			}
		}
	}
	return false
}

// Each of the layers near 0 has a pile of its own, so that a flat scene needs no sorting. The layers beyond them share
// the first pile and the last.
const (
	pileCount  = 32
	firstLayer = -8
)

type pile struct {
	sprites  []Sprite
	last     uint64 // the key of the last sprite
	shuffled bool   // whether any key is less than the one before
	sorter   sorter[Sprite]
}

func (l *Lists) pile(layer int32) *pile {
	return &l.piles[min(max(int(layer)-firstLayer, 0), pileCount-1)]
}

// grow makes room for one more sprite.
func (p *pile) grow() { p.sprites = slices.Grow(p.sprites, 1) }

func (l *Lists) addSprites(transforms []builtin.Transform, sprites []builtin.Sprite, strings []byte) {
	var name []byte
	texture := int32(plain)
	for {
		n := l.addSpritesOf(texture, name, transforms, sprites, strings)
		if transforms, sprites = transforms[n:], sprites[n:]; len(sprites) == 0 {
			return
		}
		name = scene.Bytes(strings, sprites[0].Texture)
		texture = l.texture(name)
		l.pile(sprites[0].Layer).grow()
	}
}

// addSpritesOf adds or culls sprites until one in view has another texture or a full pile, and returns how many it got
// through. All that it usually runs is inlined, which keeps its variables in registers.
func (l *Lists) addSpritesOf(
	texture int32, name []byte, transforms []builtin.Transform, sprites []builtin.Sprite, strings []byte,
) int {
	f, right, up := &l.frustum, l.frustum.x, l.frustum.y
	transforms = transforms[:len(sprites)]
	for i := range sprites {
		t, s := &transforms[i], &sprites[i]
		width, height := t.Scale.X*s.Size.X, t.Scale.Y*s.Size.Y
		x, y, depth := right.at(&t.Position), up.at(&t.Position), f.z.at(&t.Position)
		if !f.holds(x, y, depth) && !f.touches(x, y, depth, width*width+height*height) {
			l.Culled++
			continue
		}
		p := l.pile(s.Layer)
		n := len(p.sprites)
		if n >= cap(p.sprites) || !equal(scene.Bytes(strings, s.Texture), name) {
			return i
		}
		p.sprites = p.sprites[:n+1]
		key := uint64(uint32(s.Layer)^1<<31)<<32 | uint64(farthestFirst(depth))
		if key < p.last {
			p.shuffled = true
		}
		out := &p.sprites[n]
		out.key, p.last = key, key
		*(*[16]byte)(unsafe.Pointer(out)) = *(*[16]byte)(unsafe.Pointer(t)) // the position, in one move
		out.Size, out.Texture = builtin.Vec2{X: width, Y: height}, texture
		move16(&out.Rotation, &t.Rotation)
		move16(&out.Color, &s.Color)
		move16(&out.Region, &s.Region)
	}
	return len(sprites)
}

// equal is bytes.Equal in a form that inlines. It compares a word at a time, and the last word may overlap.
func equal(a, b []byte) bool {
	if len(a) != len(b) || len(a) < 8 {
		return string(a) == string(b)
	}
	for i := len(a); i > 8; i -= 8 {
		if [8]byte(a[i-8:i]) != [8]byte(b[i-8:i]) {
			return false
		}
	}
	return [8]byte(a) == [8]byte(b)
}

// texture returns the index of a name in Textures.
func (l *Lists) texture(name []byte) int32 {
	if len(name) == 0 {
		return plain
	}
	i, known := l.textureIndex[string(name)]
	if !known {
		i = int32(len(l.Textures))
		l.Textures = append(l.Textures, string(name))
		l.textureIndex[l.Textures[i]] = i
	}
	return i
}

// addFlat adds a plain rectangle or a disc to the top of the last pile.
func (l *Lists) addFlat(t builtin.Transform, color builtin.Color, texture int32) {
	sprites := []builtin.Sprite{{Color: color, Size: builtin.Vec2{X: 1, Y: 1}, Layer: math.MaxInt32}}
	l.pile(math.MaxInt32).grow()
	l.addSpritesOf(texture, nil, []builtin.Transform{t}, sprites, nil)
}

// sortSprites orders by layer, then by depth. If the textures do not fit in one call, it breaks ties by texture.
func (l *Lists) sortSprites() {
	byTexture := len(l.Textures) > Slots
	for i := range l.piles {
		p := &l.piles[i]
		l.spriteKeys = resize(l.spriteKeys, len(p.sprites))
		if byTexture {
			for j := range p.sprites {
				l.spriteKeys[j] = uint64(p.sprites[j].Texture - plain)
			}
			p.sprites = p.sorter.sort(p.sprites, l.spriteKeys)
		}
		if byTexture || p.shuffled {
			for j := range p.sprites {
				l.spriteKeys[j] = p.sprites[j].key
			}
			p.sprites = p.sorter.sort(p.sprites, l.spriteKeys)
		}
	}
}

// divideSprites puts the piles into one run, and starts another wherever the textures no longer fit.
func (l *Lists) divideSprites() {
	l.Runs = l.Runs[:0]
	var run Run
	fit := len(l.Textures) <= Slots
	if fit {
		for i := range l.Textures {
			run.Textures = append(run.Textures, int32(i))
		}
	}
	for i := range l.piles {
		sprites := l.piles[i].sprites
		if !fit {
			sprites = l.assignSlots(&run, sprites)
		}
		if len(sprites) > 0 {
			run.Pieces = append(run.Pieces, sprites)
		}
	}
	if len(run.Pieces) > 0 {
		l.Runs = append(l.Runs, run)
	}
}

// assignSlots gives each sprite's texture a slot in the run, and ends the run whenever it has none left. It returns the
// sprites that belong to the run that is still open.
func (l *Lists) assignSlots(run *Run, sprites []Sprite) []Sprite {
	first := 0
	for i := range sprites {
		s := &sprites[i]
		if s.Texture < 0 {
			continue
		}
		slot := slices.Index(run.Textures, s.Texture)
		if slot < 0 {
			if len(run.Textures) == Slots {
				run.Pieces = append(run.Pieces, sprites[first:i])
				l.Runs = append(l.Runs, *run)
				*run, first = Run{}, i
			}
			slot, run.Textures = len(run.Textures), append(run.Textures, s.Texture)
		}
		s.Texture = int32(slot)
	}
	return sprites[first:]
}
