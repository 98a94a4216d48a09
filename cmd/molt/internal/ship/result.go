package ship

import (
	"fmt"
	"strings"

	"github.com/molt-engine/molt/cmd/molt/internal/ship/contents"
	"github.com/molt-engine/molt/internal/text/layout"
)

// Result describes a shipped folder.
type Result struct {
	Program string `json:"program"`
	Files   int    `json:"files"`
	Bytes   int64  `json:"bytes"`
	// Bundled names the shared libraries that were copied, and Needs those that a player's system must have.
	Bundled []string `json:"bundled"`
	Needs   []string `json:"needs"`

	// Taken and Left account for the project's files. Kept names those in data/ and lib/ that are not Molt's.
	Taken []string        `json:"taken"`
	Left  []contents.Left `json:"left"`
	Kept  []string        `json:"kept"`
}

func (r Result) String() string {
	const widestName = 40
	width := 0
	for _, l := range r.Left {
		width = min(max(width, layout.Width(layout.Safe(l.Name))), widestName)
	}
	var text strings.Builder
	list := func(heading string, count int, line func(int) string) {
		if count > 0 {
			text.WriteString(heading + "\n")
		}
		for i := range count {
			text.WriteString("  " + layout.Safe(line(i)) + "\n")
		}
	}
	list("Taken:", len(r.Taken), func(i int) string { return r.Taken[i] })
	list("Left out:", len(r.Left), func(i int) string {
		name := layout.Safe(r.Left[i].Name)
		return name + strings.Repeat(" ", 2+max(0, width-layout.Width(name))) + r.Left[i].Reason
	})
	list("Already in the folder, and kept:", len(r.Kept), func(i int) string { return r.Kept[i] })

	fmt.Fprintf(&text, "Shipped %s: %s, %s.", r.Program, layout.Plural(r.Files, "file"), layout.Bytes(r.Bytes))
	if len(r.Bundled) > 0 {
		text.WriteString("\nIt carries " + strings.Join(r.Bundled, ", ") + ": see that their licences allow it.")
	}
	if len(r.Needs) > 0 {
		text.WriteString("\nA player's system needs " + strings.Join(r.Needs, ", ") + ".")
	}
	return text.String()
}
