package schema

import (
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// Dormant data is JSON that overlays a live value:
//
//   - A key that is not a live field holds a whole value. "hp~" is one whose name a live field has taken.
//   - A key that is a live field holds the overlay of that field.
//   - An array holds the overlay of each live element, or null. A last element {"~": [...]} holds whole values that
//     were cut from the end. The mark tells them from overlays of elements that a list has since dropped.
const shadow = "~"

// maxNesting bounds recursion into JSON that no type describes.
const maxNesting = 256

// node is parsed JSON. A nil node is an overlay with nothing in it.
type node struct {
	open  byte     // '{', '[', or 0 for anything else
	text  string   // anything else, as it was written
	keys  []string // of an object
	items []*node  // of an object or array
	tail  []*node  // of an array: what was cut from its end
}

func (n *node) is(open byte) bool { return n != nil && n.open == open }
func (n *node) isNull() bool      { return n == nil || n.text == "null" }

func (n *node) add(key string, item *node) {
	n.keys, n.items = append(n.keys, key), append(n.items, item)
}

// shelve adds a whole value under key or, if that is taken, the first free key that adds tildes to it.
func (n *node) shelve(key string, item *node) {
	for slices.Contains(n.keys, key) {
		key += shadow
	}
	n.add(key, item)
}

// orNil returns nil for an overlay that holds nothing.
func (n *node) orNil() *node {
	if len(n.tail) == 0 && !slices.ContainsFunc(n.items, func(item *node) bool { return item != nil }) {
		return nil
	}
	return n
}

// readNode reads any value. Only an overlay, and never a person's text, may hold the mark of a cut tail.
func readNode(s *scan.Scanner, depth int, overlay bool) (*node, error) {
	n, start := &node{open: s.Peek()}, s.Offset()
	if n.open != '{' && n.open != '[' || depth == 0 {
		if err := s.Skip(0); err != nil {
			return nil, err
		}
		return &node{text: string(s.Data[start:s.Pos])}, nil
	}
	readItem := func(int) error {
		item, err := readNode(s, depth-1, overlay)
		n.items = append(n.items, item)
		return err
	}
	if n.open == '[' {
		err := s.Array(readItem)
		if last := len(n.items) - 1; err == nil && last >= 0 && slices.Equal(n.items[last].keys, []string{shadow}) {
			n.items, n.tail = n.items[:last], n.items[last].items[0].items
		}
		return n, err
	}
	seen := map[string]bool{}
	return n, s.Object(func(key []byte, at int) error {
		if seen[string(key)] {
			return scan.Duplicate(at, key)
		}
		if string(key) == shadow && !overlay {
			return reservedKey(at)
		}
		seen[string(key)], n.keys = true, append(n.keys, string(key))
		return readItem(0)
	})
}

func reservedKey(at int) error { return scan.Errorf(at, `"~" cannot be a key. Name a field.`) }

func parseNode(text []byte) (*node, error) {
	s := scan.Scanner{Data: text}
	n, err := readNode(&s, maxNesting, true)
	if err != nil {
		return nil, err
	}
	return n, s.End()
}

// ReadDormant reads a value of a type that no code knows, and returns it on one line.
func ReadDormant(s *scan.Scanner) (string, error) {
	n, err := readNode(s, maxNesting, false)
	if err != nil {
		return "", err
	}
	return n.overlay(), nil
}

func (n *node) overlay() string {
	if n == nil {
		return ""
	}
	return string(n.appendTo(nil, true))
}

// appendTo writes n. Without marks, a cut tail is back at the end of its array.
func (n *node) appendTo(dst []byte, marks bool) []byte {
	switch {
	case n == nil:
		return append(dst, "null"...)
	case n.open == '{':
		dst = append(dst, '{')
		for i, item := range n.items {
			dst = item.appendTo(appendKey(dst, n.keys[i]), marks)
		}
		return append(dst, '}')
	case n.open == '[':
		tail := n.tail
		if marks && len(tail) > 0 {
			tail = []*node{{open: '{', keys: []string{shadow}, items: []*node{{open: '[', items: tail}}}}
		}
		dst = append(dst, '[')
		for _, item := range append(slices.Clip(n.items), tail...) {
			dst = item.appendTo(appendComma(dst), marks)
		}
		return append(dst, ']')
	default:
		return append(dst, n.text...)
	}
}

// MergeDormant appends live, the JSON of a value, with its dormant data written where it would be if it were live.
// With no live JSON it appends the dormant data alone. live may lie in the spare room of dst.
func MergeDormant(dst, live []byte, dormant string) []byte {
	if dormant == "" {
		return append(dst, live...)
	}
	older, err := parseNode([]byte(dormant))
	if err != nil {
		return append(dst, live...)
	}
	newer, _ := parseNode(live)
	return join(older, newer).appendTo(dst, false)
}

// JoinDormant combines two overlays of one value. Where both hold a value under one key, the older gains a tilde.
func JoinDormant(older, newer string) string {
	if older == "" || newer == "" {
		return older + newer
	}
	a, _ := parseNode([]byte(older))
	b, _ := parseNode([]byte(newer))
	return join(a, b).overlay()
}

// join adds older to newer, which it changes and returns.
func join(older, newer *node) *node {
	switch {
	case newer == nil || newer.isNull() && older != nil && older.open != 0:
		return older
	case older.is('{') && newer.is('{'):
		joinObjects(older, newer)
	case older.is('[') && newer.is('['):
		// newer knows how many elements there are; overlays of any beyond them are out of date.
		for i, item := range older.items {
			if i < len(newer.items) {
				newer.items[i] = join(item, newer.items[i])
			} else if j := i - len(newer.items); j < len(newer.tail) {
				newer.tail[j] = join(item, newer.tail[j])
			}
		}
		newer.tail = append(newer.tail, older.tail...)
	}
	return newer
}

func joinObjects(older, newer *node) {
	own := len(newer.keys)
	var clashes []int
	for i, key := range older.keys {
		item := older.items[i]
		switch j := slices.Index(newer.keys[:own], key); {
		case j < 0:
			newer.add(key, item)
		case agree(item, newer.items[j], strings.HasSuffix(key, shadow)):
			newer.items[j] = join(item, newer.items[j])
		default:
			clashes = append(clashes, i)
		}
	}
	for _, i := range clashes {
		newer.shelve(older.keys[i], older.items[i])
	}
}

// agree reports whether two nodes can be parts of one value. Objects that overlay a live struct always can, as they
// settle clashes among their own keys; whole ones must not clash at any depth.
func agree(older, newer *node, whole bool) bool {
	if older.open != newer.open || older.text != newer.text {
		return false
	}
	for i, item := range older.items {
		j := i
		if older.open == '{' {
			if j = slices.Index(newer.keys, older.keys[i]); !whole {
				continue
			}
		}
		if j >= 0 && j < len(newer.items) && !item.isNull() && !newer.items[j].isNull() &&
			!agree(item, newer.items[j], whole) {
			return false
		}
	}
	return true
}
