package text

import (
	"strings"

	"github.com/molt-engine/molt/internal/registry/builtin"
)

var (
	trouble = palette{
		panel:   builtin.Color{R: 0.13, G: 0.05, B: 0.06, A: 0.9},
		accent:  builtin.Color{R: 0.96, G: 0.33, B: 0.31, A: 1},
		heading: builtin.Color{R: 1, G: 0.62, B: 0.58, A: 1},
	}
	progress = palette{
		panel:   builtin.Color{R: 0.06, G: 0.08, B: 0.12, A: 0.9},
		accent:  builtin.Color{R: 0.35, G: 0.6, B: 0.95, A: 1},
		heading: builtin.Color{R: 0.7, G: 0.82, B: 1, A: 1},
	}
	bodyColor = builtin.Color{R: 0.93, G: 0.92, B: 0.92, A: 1}
)

type palette struct{ panel, accent, heading builtin.Color }

// overlay adds a panel across the top. The first line of text is its heading. One that ends in "…" tells of work
// under way, and any other of trouble.
func (p *Page) overlay(text string) {
	s, colors := p.style(15, bodyColor), trouble
	if heading, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(heading, "…") {
		colors = progress
	}
	margin, padding, step := round(12*p.scale), round(14*p.scale), round(s.size*1.4)
	inset := margin + padding
	room := max(int((p.height-2*inset)/step), 1)

	var lines []string
	headings := 0
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		for more := true; more && len(lines) <= room; more = paragraph != "" {
			var line string
			line, paragraph = p.cut(paragraph, p.width-2*inset, s)
			lines = append(lines, line)
		}
		if headings == 0 {
			headings = len(lines)
		}
	}
	if len(lines) > room {
		lines = lines[:room]
		if room > 1 {
			lines[room-1] = "…"
		}
	}

	bottom := inset + float32(len(lines))*step + padding - round(s.size/4)
	solid := [4]float32{1, 1, 2, 2}
	p.Quads = append(p.Quads,
		Quad{Screen: [4]float32{margin, margin, p.width - margin, bottom}, Atlas: solid, Color: colors.panel},
		Quad{Screen: [4]float32{margin, margin, margin + round(3*p.scale), bottom}, Atlas: solid, Color: colors.accent})
	for i, line := range lines {
		if s.color = bodyColor; i < headings {
			s.color = colors.heading
		}
		p.write(line, inset, inset+float32(i)*step, s)
	}
}

// cut takes from text as much as fits in width, and at least one character. It breaks at a space where it can.
func (p *Page) cut(text string, width float32, s style) (line, rest string) {
	space := 0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		if width -= p.glyph(r, s).advance * s.zoom; width < 0 && i > 0 {
			if space > 0 {
				return text[:space], text[space+1:]
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}
