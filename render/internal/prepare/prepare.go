// Package prepare turns a frame into the arrays that the GPU draws: culled, grouped and in order.
package prepare

import (
	"math"
	"slices"

	"github.com/molt-engine/molt/internal/builtin"
	"github.com/molt-engine/molt/render/internal/scene"
)

// Shape is one lit solid, as the shader reads it.
type Shape struct {
	Transform builtin.Transform
	_         uint32
	Shape     builtin.Shape
}

// Lists is what there is to draw. It keeps its memory from one frame to the next.
type Lists struct {
	Opaque      [builtin.Cylinder + 1][]Shape // by kind
	Translucent []Shape                       // farthest first
	Sprites     []Sprite                      // bottom first
	Runs        []Run                         // divides Sprites into draw calls
	Textures    []string                      // the files that Sprites use
	Lines       []Line
	Culled      int

	frustum               frustum
	textures              textureIndex
	shapeKeys, spriteKeys []uint64
	shapeSorter           sorter[Shape]
	spriteSorter          sorter[Sprite]
}

// Fill replaces the lists with what v sees of f.
func (l *Lists) Fill(f *scene.Frame, v *scene.View) {
	for kind := range l.Opaque {
		l.Opaque[kind] = l.Opaque[kind][:0]
	}
	l.Translucent, l.Sprites, l.Lines, l.Textures = l.Translucent[:0], l.Sprites[:0], l.Lines[:0], l.Textures[:0]
	l.shapeKeys, l.spriteKeys, l.Culled = l.shapeKeys[:0], l.spriteKeys[:0], 0
	l.textures.reset()
	l.frustum = newFrustum(v)
	for i := range f.Batches {
		b := &f.Batches[i]
		l.addShapes(b.Transforms[:len(b.Shapes)], b.Shapes)
		l.addSprites(b.Transforms[:len(b.Sprites)], b.Sprites, b.Strings.Used())
	}
	l.sortSprites()
	for i := range f.Commands {
		l.addCommand(&f.Commands[i])
	}
	l.Translucent = l.shapeSorter.sort(l.Translucent, l.shapeKeys)
	l.divideSprites()
}

func (l *Lists) addShapes(transforms []builtin.Transform, shapes []builtin.Shape) {
	f := &l.frustum
	shapes = shapes[:len(transforms)]
	for i := range transforms {
		t, s := &transforms[i], &shapes[i]
		x, y, depth := f.x.at(&t.Position), f.y.at(&t.Position), f.z.at(&t.Position)
		if !f.holds(x, y, depth) && !f.touches(x, y, depth, t.Scale) {
			l.Culled++
			continue
		}
		var list *[]Shape
		switch {
		case uint32(s.Kind) >= uint32(len(l.Opaque)):
			continue
		case s.Color.A >= 1:
			list = &l.Opaque[s.Kind]
		case s.Color.A > 0:
			list = &l.Translucent
			l.shapeKeys = append(l.shapeKeys, uint64(farthestFirst(depth)))
		default:
			continue
		}
		n := len(*list)
		if n == cap(*list) {
			*list = slices.Grow(*list, 1)
		}
		*list = (*list)[:n+1]
		out := &(*list)[n]
		assign(&out.Transform, t)
		assign(&out.Shape, s)
	}
}

// assign copies a value between places that do not overlap. Going through a local spares a call to memmove.
func assign[T any](to, from *T) {
	value := *from
	*to = value
}

func (l *Lists) addCommand(c *builtin.DrawCommand) {
	t, _ := scene.Solid(c)
	switch c.Kind {
	case builtin.DrawLine:
		l.Lines = append(l.Lines, Line{A: c.A, B: c.B, Width: 1.5, Color: c.Color})
	case builtin.DrawBox:
		l.addShapes([]builtin.Transform{t}, []builtin.Shape{{Kind: builtin.Cube, Color: c.Color}})
	case builtin.DrawSphere:
		l.addShapes([]builtin.Transform{t}, []builtin.Shape{{Kind: builtin.Sphere, Color: c.Color}})
	case builtin.DrawRect, builtin.DrawCircle:
		n := len(l.Sprites)
		l.addSprites([]builtin.Transform{t}, []builtin.Sprite{{Color: c.Color, Size: builtin.Vec2{X: 1, Y: 1}}}, nil)
		if c.Kind == builtin.DrawCircle && len(l.Sprites) > n {
			l.Sprites[n].Texture = disc
		}
	default: // text is laid out elsewhere, and anything else is garbage
	}
}

// farthestFirst maps a depth to a number that is smaller the greater the depth.
func farthestFirst(depth float32) uint32 {
	bits := math.Float32bits(depth)
	return bits ^ ^uint32(int32(bits)>>31)>>1
}
