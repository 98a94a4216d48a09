package prepare

import "slices"

// sorter is a stable radix sort that keeps its memory. It passes over only those bits in which keys differ, so that a
// few layers at one depth cost one pass.
type sorter[T any] struct {
	order, next []uint32
	spare       []T
}

const (
	digitBits = 11
	digitMask = 1<<digitBits - 1
)

// sort returns the items in the order of their keys, and takes over the memory of items.
func (s *sorter[T]) sort(items []T, keys []uint64) []T {
	if slices.IsSorted(keys) {
		return items
	}
	var varying uint64
	s.order, s.next = resize(s.order, len(keys)), resize(s.next, len(keys))
	for i, key := range keys {
		varying |= key ^ keys[0]
		s.order[i] = uint32(i)
	}
	for shift := uint(0); shift < 64; {
		if varying>>shift&1 == 0 {
			shift++
			continue
		}
		var starts [digitMask + 1]uint32
		for _, key := range keys {
			starts[key>>shift&digitMask]++
		}
		var total uint32
		for digit, count := range starts {
			starts[digit], total = total, total+count
		}
		for _, i := range s.order {
			start := &starts[keys[i]>>shift&digitMask]
			s.next[*start] = i
			*start++
		}
		s.order, s.next = s.next, s.order
		shift += digitBits
	}
	sorted := resize(s.spare, len(items))
	// Reading the items in order goes through their memory once, however many layers they are dealt into.
	for to, from := range s.order {
		s.next[from] = uint32(to)
	}
	for from, to := range s.next {
		sorted[to] = items[from]
	}
	s.spare = items
	return sorted
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
