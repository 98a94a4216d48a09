package prepare

import (
	"slices"

	"github.com/molt-engine/molt/internal/builtin"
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
	_        [2]uint32
	Region   builtin.Vec4
}

// Run is the sprites of one draw call.
type Run struct {
	First, Count int
	Textures     []int32 // at most Slots indexes into Lists.Textures
}

func (l *Lists) addSprites(transforms []builtin.Transform, sprites []builtin.Sprite, strings []byte) {
	l.Sprites, l.spriteKeys = slices.Grow(l.Sprites, len(sprites)), slices.Grow(l.spriteKeys, len(sprites))
	var name []byte
	texture := int32(plain)
	for {
		n := l.addSpritesOf(texture, name, transforms, sprites, strings)
		if transforms, sprites = transforms[n:], sprites[n:]; len(sprites) == 0 {
			return
		}
		name = scene.Bytes(strings, sprites[0].Texture)
		texture = l.texture(name)
	}
}

// addSpritesOf adds or culls sprites until one in view has another texture, and returns how many it got through. The
// lists have room for them all. All that it usually runs is inlined, which keeps its variables in registers.
func (l *Lists) addSpritesOf(
	texture int32, name []byte, transforms []builtin.Transform, sprites []builtin.Sprite, strings []byte,
) int {
	f := &l.frustum
	transforms = transforms[:len(sprites)]
	for i := range sprites {
		t, s := &transforms[i], &sprites[i]
		width, height := t.Scale.X*s.Size.X, t.Scale.Y*s.Size.Y
		x, y, depth := f.x.at(&t.Position), f.y.at(&t.Position), f.z.at(&t.Position)
		if !f.holds(x, y, depth) && !f.touches(x, y, depth, width*width+height*height) {
			l.Culled++
			continue
		}
		if !equal(scene.Bytes(strings, s.Texture), name) {
			return i
		}
		n := len(l.Sprites)
		l.Sprites = l.Sprites[:n+1]
		l.spriteKeys = l.spriteKeys[:n+1]
		l.spriteKeys[n] = uint64(uint32(s.Layer)^1<<31)<<32 | uint64(farthestFirst(depth))
		out := &l.Sprites[n]
		out.Position, out.Size, out.Texture = t.Position, builtin.Vec2{X: width, Y: height}, texture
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
	for i := len(a) - 8; i > 0; i -= 8 {
		if [8]byte(a[i:]) != [8]byte(b[i:]) {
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

// sortSprites orders by layer, then by depth. If the textures do not fit in one call, it breaks ties by texture.
func (l *Lists) sortSprites() {
	if len(l.Textures) > Slots {
		byTexture := make([]uint64, len(l.Sprites))
		for i := range l.Sprites {
			byTexture[i] = uint64(l.Sprites[i].Texture - plain)
		}
		l.spriteKeys = new(sorter[uint64]).sort(l.spriteKeys, byTexture)
		l.Sprites = l.spriteSorter.sort(l.Sprites, byTexture)
	}
	l.Sprites = l.spriteSorter.sort(l.Sprites, l.spriteKeys)
}

// divideSprites starts a new run wherever the textures no longer fit in one.
func (l *Lists) divideSprites() {
	l.Runs = l.Runs[:0]
	var run Run
	if len(l.Textures) <= Slots {
		for i := range l.Textures {
			run.Textures = append(run.Textures, int32(i))
		}
	} else {
		for i := range l.Sprites {
			s := &l.Sprites[i]
			if s.Texture < 0 {
				continue
			}
			slot := slices.Index(run.Textures, s.Texture)
			if slot < 0 {
				if len(run.Textures) == Slots {
					run.Count = i - run.First
					l.Runs, run = append(l.Runs, run), Run{First: i}
				}
				slot, run.Textures = len(run.Textures), append(run.Textures, s.Texture)
			}
			s.Texture = int32(slot)
		}
	}
	run.Count = len(l.Sprites) - run.First
	l.Runs = append(l.Runs, run)
}
