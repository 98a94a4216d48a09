//go:build cgo

package gpu

import (
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// grid describes a mesh: some faces of the unit cube, each divided into rectangles. Shaders bend it into shape.
type grid struct {
	faces     uint8 // bits 0 to 2 are +X, +Y and +Z, and bits 3 to 5 their opposites
	divisions [3]int
}

const allFaces = 0b111111

var (
	square    = grid{faces: 0b010, divisions: [3]int{1, 1, 1}}
	cubeFront = grid{faces: 0b111, divisions: [3]int{1, 1, 1}}
)

type vertex struct {
	position [3]float32
	copy     float32
	face     [3]float32
}

// appendTo adds one copy of the grid, wound counter-clockwise as seen from outside.
func (g grid) appendTo(vertices []vertex, indexes []uint16, number int) ([]vertex, []uint16) {
	// Equal angles, rather than equal lengths, give even facets on a round shape.
	at := func(i, n int) float32 { return float32(math.Tan((float64(i)/float64(n)-0.5)*math.Pi/2) / 2) }
	for face := range 6 {
		if g.faces>>face&1 == 0 {
			continue
		}
		w, u, v, side := face%3, (face+1)%3, (face+2)%3, float32(1)
		if face >= 3 {
			u, v, side = v, u, -1
		}
		columns, rows := g.divisions[u], g.divisions[v]
		for row := range rows + 1 {
			for column := range columns + 1 {
				if row < rows && column < columns {
					here, above := uint16(len(vertices)), uint16(len(vertices)+columns+1)
					indexes = append(indexes, here, here+1, above+1, here, above+1, above)
				}
				p := vertex{copy: float32(number)}
				p.position[u], p.position[v] = at(column, columns), at(row, rows)
				p.position[w], p.face[w] = side/2, side
				vertices = append(vertices, p)
			}
		}
	}
	return vertices, indexes
}

// mesh is several copies of a grid on the GPU.
type mesh struct {
	array           uint32
	buffers         [2]uint32
	copies, indexes int // the second is for one copy
}

func newMesh(g grid) *mesh {
	m := &mesh{}
	var vertices []vertex
	var indexes []uint16
	for ; len(vertices) < 1024; m.copies++ {
		vertices, indexes = g.appendTo(vertices, indexes, m.copies)
	}
	m.indexes = len(indexes) / m.copies

	gl.GenVertexArrays(1, &m.array)
	gl.BindVertexArray(m.array)
	gl.GenBuffers(2, &m.buffers[0])
	upload(gl.ARRAY_BUFFER, m.buffers[0], vertices)
	upload(gl.ELEMENT_ARRAY_BUFFER, m.buffers[1], indexes)
	const stride = int32(unsafe.Sizeof(vertex{}))
	gl.EnableVertexAttribArray(0)
	gl.VertexAttribPointerWithOffset(0, 4, gl.FLOAT, false, stride, 0)
	gl.EnableVertexAttribArray(1)
	gl.VertexAttribPointerWithOffset(1, 3, gl.FLOAT, false, stride, unsafe.Offsetof(vertex{}.face))
	return m
}

func (m *mesh) free() {
	gl.DeleteVertexArrays(1, &m.array)
	gl.DeleteBuffers(2, &m.buffers[0])
}

func upload[T any](target, buffer uint32, items []T) {
	gl.BindBuffer(target, buffer)
	gl.BufferData(target, len(items)*int(unsafe.Sizeof(items[0])), unsafe.Pointer(&items[0]), gl.STATIC_DRAW)
}
