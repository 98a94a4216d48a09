// Package suggest finds the name that a person most likely meant.
package suggest

import "strings"

// Nearest returns the candidate closest to name, or "" if none is close. Case and a leading namespace are
// forgiven; beyond that, about one slip in three letters is.
func Nearest(name string, candidates []string) string {
	want := strings.ToLower(name)
	letters := len(bare(want))
	best, bestCost := "", max(letters/3, min(letters-1, 1))+1 // one slip turns a single letter into any other
	for _, candidate := range candidates {
		have := strings.ToLower(candidate)
		cost := min(distance(want, have), distance(bare(want), bare(have)))
		if cost < bestCost || cost == bestCost && best != "" && candidate < best {
			best, bestCost = candidate, cost
		}
	}
	return best
}

// Hint returns a sentence to append to a message, with its leading space, or "" if no candidate is close.
func Hint(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return " Did you mean " + nearest + "?"
	}
	return ""
}

func bare(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b string) int {
	const longest = 256
	if len(a) > longest || len(b) > longest {
		return longest
	}
	older, previous, current := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			cost := previous[j-1]
			if a[i-1] != b[j-1] {
				cost++
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost = min(cost, older[j-2]+1)
			}
			current[j] = min(cost, previous[j]+1, current[j-1]+1)
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
