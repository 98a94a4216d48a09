package level

import (
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/registry/schema/scan"
)

// container is an object or an array, divided into its items with every byte kept:
//
//	{ opening   lead head value gap , trail   ...   closing }
//
// opening and trail are the rest of a line, so a lead or the closing either starts with a line break or has none.
// Items are marked as added or removed, and String then lays them out as a person would have: an added item is indented
// like its neighbour, and a removed one takes the comments of its own lines, but not those above it.
type container struct {
	source           string
	opening, closing string
	items            []item
	trailingComma    bool
}

type item struct {
	key            string
	lead, head     string // head is the key and the colon, as written
	value          string
	gap, trail     string
	added, removed bool
}

// split divides an object or an array, which is part of a text that standardize has accepted, or was made here.
func split(text string) *container {
	c := &container{source: text}
	plain, _ := standardize(text)
	s, end := scan.Scanner{Data: plain}, 1
	read := func(key []byte, at int) error {
		it := item{key: string(key), lead: c.endItem(text[end:at]), head: text[at:s.Offset()]}
		start := s.Pos
		err := s.Pass()
		end = start + len(strings.TrimRight(string(plain[start:s.Pos]), spaces))
		it.value = text[start:end]
		c.items = append(c.items, it)
		return err
	}
	if text[0] == '{' {
		_ = s.Object(read)
	} else {
		_ = s.Array(func(int) error { return read(nil, s.Offset()) })
	}
	last := text[end : len(text)-1]
	comma, _ := outsideComments(last, ",")
	c.closing, c.trailingComma = c.endItem(last), comma >= 0
	if n := len(c.items); n > 0 && comma < 0 && !startsLine(c.closing) {
		c.items[n-1].gap = strings.TrimRight(c.closing, spaces)
		c.closing = c.closing[len(c.items[n-1].gap):]
	}
	return c
}

// endItem gives the last item, or else the opening, its share of the trivia that follows it, and returns the rest.
func (c *container) endItem(trivia string) (rest string) {
	if len(c.items) == 0 {
		c.opening, rest = cutLine(trivia)
		return rest
	}
	it := &c.items[len(c.items)-1]
	if comma, _ := outsideComments(trivia, ","); comma >= 0 {
		it.gap, trivia = trivia[:comma], trivia[comma+1:]
	}
	it.trail, rest = cutLine(trivia)
	return rest
}

// find returns the index of a key, or -1.
func (c *container) find(key string) int {
	return slices.IndexFunc(c.items, func(it item) bool { return it.key == key && !it.removed })
}

// value returns the text under a key, or "".
func (c *container) value(key string) string {
	if i := c.find(key); i >= 0 {
		return c.items[i].value
	}
	return ""
}

// put replaces the value under a key, or else inserts the key at an index.
func (c *container) put(key, value string, at int) {
	if i := c.find(key); i >= 0 {
		c.items[i].value = value
		return
	}
	head := string(scan.AppendText(nil, key)) + ": "
	c.items = slices.Insert(c.items, at, item{key: key, head: head, value: value, added: true})
}

// placeByName returns where a key belongs: in its order if the keys are sorted, and otherwise last.
func (c *container) placeByName(key string) int {
	at, previous := len(c.items), ""
	for i, it := range c.items {
		if it.removed {
			continue
		}
		if it.key < previous {
			return len(c.items)
		}
		previous = it.key
		if it.key > key {
			at = min(at, i)
		}
	}
	return at
}

func (c *container) remove(key string) {
	if i := c.find(key); i >= 0 {
		c.items[i].removed = true
	}
}

// uncommented drops the container's own comments, so that it can be the model of another's layout.
func (c *container) uncommented() *container {
	c.opening, c.closing = "", indentation(c.closing)
	for i := range c.items {
		it := &c.items[i]
		it.lead, it.gap, it.trail = indentation(it.lead), "", ""
		it.head = string(scan.AppendText(nil, it.key)) + ": "
	}
	return c
}

func (c *container) String() string {
	out := textWriter{source: c.source}
	out.Grow(len(c.source))
	out.token(c.source[:1])
	out.trivia(c.opening)
	last := len(c.items) - 1
	for last >= 0 && c.items[last].removed {
		last--
	}
	leads := leads{container: c}
	for i, it := range c.items {
		comments, lead := leads.of(i)
		out.trivia(comments)
		if it.removed {
			continue
		}
		out.trivia(lead)
		out.token(it.head)
		out.token(it.value)
		out.trivia(it.gap)
		if i < last || c.trailingComma {
			out.token(",")
		}
		out.trivia(it.trail)
	}
	out.trivia(c.closing)
	out.token(c.source[len(c.source)-1:])
	return out.String()
}

// leads works out what stands before each item of a container. It is asked for each in turn.
type leads struct {
	*container
	first, previous *item  // among those of the source
	next            int    // the index of the next of those, once it has been looked for
	vacated         string // the most space that the items removed since the last one had
	written         bool
}

// of returns the lead of an item that is written, or the comments that stay of one that is removed.
func (l *leads) of(i int) (comments, lead string) {
	it := &l.items[i]
	lead = it.lead
	if it.added {
		lead = l.forAdded(i)
	} else {
		l.previous = it
	}
	if l.first == nil && !it.added {
		l.first = it
	}
	if it.removed {
		if lines, last := cutLastLine(lead); hasComment(lines) {
			l.vacated, l.written = indentation(last), true
			return lines, ""
		}
		if lineCount(lead) > lineCount(l.vacated) && !hasComment(lead) {
			l.vacated = lead
		}
		return "", ""
	}
	lead = l.adjust(it, lead)
	l.vacated, l.written = "", true
	return "", lead
}

// adjust fits a lead to what now comes before its item.
func (l *leads) adjust(it *item, lead string) string {
	moved := !l.written && it != l.first || l.written && it == l.first
	switch {
	case hasComment(lead):
		return lead
	case !l.written && l.first != nil && moved && (startsLine(l.first.lead) || !startsLine(lead)):
		return indentation(l.first.lead)
	case lineCount(l.vacated) > lineCount(lead):
		return l.vacated
	case startsLine(lead), !moved:
		return lead
	case l.written:
		return " "
	}
	return ""
}

func (l *leads) forAdded(i int) string {
	l.next = max(l.next, i)
	for l.next < len(l.items) && l.items[l.next].added {
		l.next++
	}
	var following *item
	if l.next < len(l.items) {
		following = &l.items[l.next]
	}
	switch {
	case l.previous != nil && startsLine(l.previous.lead):
		if following != nil && following.lead == l.previous.lead && !hasComment(following.lead) {
			return following.lead // with the blank line that parts all the items
		}
		return indentation(l.previous.lead)
	case following != nil && startsLine(following.lead):
		return indentation(following.lead)
	case following == nil && l.previous == nil && startsLine(l.closing):
		return deeper(indentation(l.closing))
	}
	return " "
}

func lineCount(trivia string) int {
	return max(strings.Count(trivia, "\n"), strings.Count(trivia, "\r"))
}

// textWriter sees to it that nothing is written into a // comment.
type textWriter struct {
	strings.Builder
	source    string
	inComment bool
}

func (w *textWriter) token(text string) {
	if text == "" {
		return
	}
	if w.inComment && !startsLine(text) {
		w.WriteString(lineBreak(w.source))
	}
	w.inComment = false
	w.WriteString(text)
}

func (w *textWriter) trivia(text string) {
	w.token(text)
	if hasComment(text) {
		_, w.inComment = outsideComments(text, "")
	}
}
