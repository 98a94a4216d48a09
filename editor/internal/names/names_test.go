package names_test

import (
	"testing"
	"unicode/utf8"

	"github.com/molt-engine/molt/editor/internal/names"
)

func TestShortNamesKeepWhatDiffers(t *testing.T) {
	want := map[string]string{
		"move":                                 "move",
		"colony::economy::collect_taxes":       "…collect_taxes",
		"colony::economy::pay_wages":           "…pay_wages",
		"colony::sim::ai::update":              "…sim::ai::update",
		"colony::sim::weather::update":         "…weather::update",
		"colony::rivers_and_lakes::update":     "…rivers_and_lak…",
		"colony::recompute_paths_for_workers":  "…_paths_for_wor…",
		"colony::recompute_paths_for_soldiers": "…_paths_for_sol…",
	}
	var all []string
	for name := range want {
		all = append(all, name)
	}
	for name, short := range want {
		if got := names.Shorten(name, all, func(text string) bool { return utf8.RuneCountInString(text) <= 16 }); got != short {
			t.Errorf("%s is shown as %s, want %s", name, got, short)
		}
	}
}
