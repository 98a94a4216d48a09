package prepare

import (
	"slices"

	"github.com/molt-engine/molt/internal/builtin"
	"github.com/molt-engine/molt/render/internal/scene"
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
	f, n := &l.frustum, len(l.Sprites)
	sprites = sprites[:len(transforms)]
	list := slices.Grow(l.Sprites, len(sprites))[:n+len(sprites)]
	keys := slices.Grow(l.spriteKeys, len(sprites))[:len(list)]
	for i := range transforms {
		t, s := &transforms[i], &sprites[i]
		size := builtin.Vec2{X: t.Scale.X * s.Size.X, Y: t.Scale.Y * s.Size.Y}
		x, y, depth := f.x.at(&t.Position), f.y.at(&t.Position), f.z.at(&t.Position)
		if !f.holds(x, y, depth) && !f.touches(x, y, depth, builtin.Vec3{X: size.X, Y: size.Y}) {
			l.Culled++
			continue
		}
		keys[n] = uint64(uint32(s.Layer)^1<<31)<<32 | uint64(farthestFirst(depth))
		out := &list[n]
		n++
		out.Position, out.Rotation, out.Color, out.Size, out.Region = t.Position, t.Rotation, s.Color, size, s.Region
		out.Texture = plain
		if s.Texture.Len != 0 {
			out.Texture = l.texture(scene.Bytes(strings, s.Texture))
		}
	}
	l.Sprites, l.spriteKeys = list[:n], keys[:n]
}

// textureIndex finds names in Lists.Textures.
type textureIndex struct {
	last   int32
	byName map[string]int32
}

func (t *textureIndex) reset() {
	if t.byName == nil {
		t.byName = map[string]int32{}
	}
	clear(t.byName)
	t.last = plain
}

func (l *Lists) texture(name []byte) int32 {
	t := &l.textures
	if t.last != plain && string(name) == l.Textures[t.last] {
		return t.last
	}
	if len(name) == 0 {
		return plain
	}
	i, known := t.byName[string(name)]
	if !known {
		i = int32(len(l.Textures))
		l.Textures = append(l.Textures, string(name))
		t.byName[l.Textures[i]] = i
	}
	t.last = i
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
