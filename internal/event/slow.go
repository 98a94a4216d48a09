package event

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// WhySlow says in a line which files a slow reload compiled, and what made them necessary. It is "" for a quick one, and
// for a run's first build.
func (b *Build) WhySlow() string {
	// The rest of a reload, from the save to the first tick, takes a few hundredths of a second.
	const slowMs, mostNames = 950, 6
	if b.First || b.Ms < slowMs {
		return ""
	}
	var reasons, groups []string
	names := map[string][]string{}
	for _, c := range b.Compiled {
		if !slices.Contains(reasons, c.Reason) {
			reasons = append(reasons, c.Reason)
		}
		name := filepath.Base(c.File)
		if c.Patched {
			name = "part of " + name
		}
		names[c.Reason] = append(names[c.Reason], name)
	}
	for _, reason := range reasons {
		list := names[reason]
		if len(list) > mostNames {
			list = append(list[:mostNames-1], fmt.Sprintf("%d more", len(list)-mostNames+1))
		}
		groups = append(groups, fmt.Sprintf("%s (%s)", strings.Join(list, ", "), reason))
	}
	if len(groups) == 0 {
		return fmt.Sprintf("The build of %s took %.1f s, with no C++ to compile.", b.Module, b.Ms/1000)
	}
	return fmt.Sprintf("The build of %s took %.1f s, to compile %s.", b.Module, b.Ms/1000, strings.Join(groups, "; "))
}
