package arena

import (
	"testing"

	"pgregory.net/rapid"
)

func TestBlocksAreAlignedAndNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, err := New("test", 64*PageSize)
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		l := a.Allocator(Block{PageSize, 63 * PageSize})
		held := map[Block]byte{}
		var order []Block
		t.Repeat(map[string]func(*rapid.T){
			"alloc": func(t *rapid.T) {
				size := rapid.IntRange(1, 3*PageSize).Draw(t, "size")
				block, ok := l.Alloc(size)
				if !ok {
					t.Skip("full")
				}
				if block.Size < size || block.Offset%min(block.Size, maxAlign) != 0 {
					t.Fatalf("%+v for %d bytes", block, size)
				}
				held[block], order = byte(len(order)%255+1), append(order, block)
				for i := 0; i < block.Size; i += smallest {
					a.Bytes(block)[i] = held[block]
				}
			},
			"free": func(t *rapid.T) {
				if len(order) == 0 {
					t.Skip("empty")
				}
				block := rapid.SampledFrom(order).Draw(t, "block")
				if held[block] != 0 {
					delete(held, block)
					l.Free(block)
					l.Trim()
				}
			},
			"": func(t *rapid.T) {
				for block, mark := range held {
					if bytes := a.Bytes(block); bytes[0] != mark || bytes[block.Size-smallest] != mark {
						t.Fatalf("%+v was overwritten", block)
					}
				}
			},
		})
	})
}

func TestFreedPagesJoinUpAndAreReused(t *testing.T) {
	a, err := New("test", 3*PageSize)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	l := a.Allocator(Block{0, 3 * PageSize})
	var blocks [3]Block
	for i := range blocks {
		blocks[i], _ = l.Alloc(PageSize)
	}
	if _, ok := l.Alloc(1); ok {
		t.Fatal("a full region gave a block")
	}
	for _, i := range []int{0, 2, 1} {
		l.Free(blocks[i])
	}
	if _, ok := l.Alloc(3 * PageSize); !ok {
		t.Fatal("the freed pages did not join up")
	}
}
