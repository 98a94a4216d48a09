// Package names shortens qualified names so that they can still be told apart.
package names

import (
	"slices"
	"sort"
	"strings"
)

const (
	ellipsis  = "…"
	separator = "::"
)

// Shorten returns as much of a name as fits. First it leaves out the outer namespaces. If that is not enough, it keeps
// the place where the name differs from the most similar of the others.
func Shorten(name string, others []string, fits func(string) bool) string {
	if fits(name) {
		return name
	}
	rest := name
	for {
		_, inner, qualified := strings.Cut(rest, separator)
		if !qualified || slices.ContainsFunc(others, func(o string) bool { return o != name && endsWith(o, inner) }) {
			break
		}
		rest = inner
		if fits(ellipsis + rest) {
			return ellipsis + rest
		}
	}
	runes, differs := []rune(rest), 0
	for _, other := range others {
		if other != name {
			differs = max(differs, sharedStart(runes, []rune(lastParts(other, strings.Count(rest, separator)+1))))
		}
	}
	const shown = 3 // letters from the first that differs
	needed := min(differs+shown, len(runes))
	for start := range needed {
		upTo := func(end int) string { return excerpt(runes, start, end, rest != name) }
		if fits(upTo(len(runes))) {
			return upTo(len(runes))
		}
		if fits(upTo(needed)) {
			return upTo(needed + sort.Search(len(runes)-needed, func(more int) bool { return !fits(upTo(needed + more + 1)) }))
		}
	}
	return ""
}

func endsWith(name, parts string) bool {
	return name == parts || strings.HasSuffix(name, separator+parts)
}

func lastParts(name string, n int) string {
	parts := strings.Split(name, separator)
	return strings.Join(parts[max(len(parts)-n, 0):], separator)
}

func sharedStart(a, b []rune) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func excerpt(runes []rune, start, end int, cut bool) string {
	text := string(runes[start:end])
	if cut || start > 0 {
		text = ellipsis + text
	}
	if end < len(runes) {
		text += ellipsis
	}
	return text
}
