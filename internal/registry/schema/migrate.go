package schema

import (
	"errors"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// The model of a migration. A value is its live bytes together with its overlay (see dormant.go), and a migration loses
// nothing of the two: what the new type has no place for moves to the overlay, and what it has a place for again comes
// out of it. That is why undoing an edit gives every value back. There are three steps:
//
//   - link.go pairs the parts of the two types, by names and hints. It reads no value.
//   - Run converts the live bytes of a whole column, by a plan (plan.go). It knows nothing of overlays.
//   - Carry then works out the overlay of one value, and corrects its live bytes from the old overlay (carry.go).
//
// Loading a save from other code goes through the same steps, from the layouts in the file, so the two cannot disagree.

// wholeKey holds a dormant value that is not even of the same kind as its type now is.
const wholeKey = "value" + shadow

var errDamaged = errors.New("dormant data is damaged: it is not JSON")

// Migration moves values from one layout of a type to another, field by field. One goroutine uses it at a time.
type Migration struct {
	from, to  *Type
	root      *link // nil if the types have nothing in common
	onlyDrops bool
	carrier
}

// NewMigration compares two valid types, whose names may differ. Its cost does not depend on the data.
func NewMigration(from, to *Type) *Migration {
	root := newLink(from, to, defaultsOf(from, to))
	return &Migration{from: from, to: to, root: root, onlyDrops: root != nil && root.onlyDrops()}
}

// Moves reports whether values need Run. If not, their bytes are right as they are.
func (m *Migration) Moves() bool { return m.root == nil || !m.root.same }

// Loses reports whether every value needs Carry, as it may leave dormant data.
func (m *Migration) Loses() bool { return m.root == nil || m.root.loses }

// Revives reports whether the values that have dormant data need Carry.
func (m *Migration) Revives() bool { return m.Moves() || m.root.revives || m.root.loses }

// Run converts n values from src to dst, which must not overlap and need not be cleared. Both use the heap h, and
// share the strings and lists that do not change.
func (m *Migration) Run(dst, src []byte, n int, h *Heap) error {
	return newPlan(m.root, m.to).run(rows{dst, src, n, m.to.Size, m.from.Size}, h)
}

// Carry finishes one value that Run has converted, and returns its overlay, given the one that it had. If nothing
// moves, dst and src are the same bytes.
func (m *Migration) Carry(dst, src []byte, h *Heap, ids IDs, dormant string) (string, error) {
	c := &m.carrier
	c.begin(h, ids)
	if dormant == "" && m.onlyDrops {
		return c.droppedFields(m.root, src), nil
	}
	older, err := c.open(m.from, src, dormant)
	if err != nil {
		return dormant, err
	}
	var overlay *node
	if m.root == nil {
		overlay = overlay.add(wholeKey, c.whole(m.from, src, older))
	} else {
		overlay = c.carry(m.root, dst, src, older)
	}
	m.to.anchor(dst, h, ids, overlay)
	return overlay.String(), c.err
}

// Sleep returns a value and its overlay as one whole dormant value. dropped counts the overlays of elements that could
// not be matched with any.
func (t *Type) Sleep(value []byte, h *Heap, ids IDs, dormant string) (whole string, dropped int) {
	if dormant == "" {
		var room [128]byte
		return string(t.AppendJSON(room[:0], value, h, forSleep(t, ids))), 0
	}
	var c carrier
	c.begin(h, ids)
	overlay, _ := c.open(t, value, dormant)
	return c.whole(t, value, overlay).String(), c.dropped
}

// Wake sets a default value from a whole dormant one, converting as a migration does. It returns the overlay of what
// does not fit.
func (t *Type) Wake(value []byte, h *Heap, ids IDs, dormant string) (left string, err error) {
	if dormant == "" {
		return "", nil
	}
	var c carrier
	c.begin(h, ids)
	whole := &node{text: dormant}
	rest, ok := c.restore(t, value[:t.Size], whole)
	if !ok && !IsDormant(dormant) {
		return dormant, errDamaged
	}
	if !ok {
		rest = rest.add(wholeKey, whole)
	}
	t.anchor(value, h, ids, rest)
	return rest.String(), c.err
}

// carrier moves data between live values and their overlays.
type carrier struct {
	Decoder
	aligner
	restored int
	err      error // the heap is full
	text     []byte
}

func (c *carrier) begin(h *Heap, ids IDs) {
	c.Heap, c.IDs, c.Lenient, c.convert = h, ids, true, true
}

// open parses the overlay of a value, and aligns it.
func (c *carrier) open(t *Type, value []byte, dormant string) (*node, error) {
	if dormant == "" {
		return nil, nil
	}
	overlay, err := parseNode([]byte(dormant))
	if err != nil {
		return nil, errDamaged
	}
	if strings.Contains(dormant, `"of": [`) {
		c.align(c.json(t, value, c.IDs).parse(), overlay)
	}
	return overlay, nil
}

func (c *carrier) json(t *Type, value []byte, ids IDs) *node {
	c.text = t.AppendJSON(c.text[:0], value, c.Heap, ids)
	return &node{text: string(c.text)}
}

func forSleep(t *Type, ids IDs) IDs {
	if ids == nil || !t.HasEntities() {
		return ids
	}
	return keepingDead{ids}
}

// restore sets a value from a whole dormant one, if that fits, and returns its overlay.
func (c *carrier) restore(t *Type, value []byte, whole *node) (left *node, ok bool) {
	c.s = &scan.Scanner{Data: whole.appendTo(nil)}
	left, err := c.attempt(t, value)
	return left, c.fitted(err)
}

// fitted reports whether a value was read. That it does not fit is no error, and a full heap is.
func (c *carrier) fitted(err error) bool {
	if err != nil && !isMistake(err) {
		c.err = err
	}
	return err == nil
}

// try is restore into room of its own, which it returns, or nil.
func (c *carrier) try(t *Type, whole *node) (value []byte, left *node) {
	value, clamped := make([]byte, t.Size), c.clamped
	left, ok := c.restore(t, value, whole)
	c.clamped = clamped
	if !ok {
		return nil, nil
	}
	return value, left
}
