package profiler

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/systems/profile"
)

// hasLines checks that text has these lines in this order, whatever their spacing.
func hasLines(t *testing.T, text string, want ...string) {
	t.Helper()
	t.Log("\n" + text)
	for line := range strings.Lines(text) {
		if len(want) > 0 && strings.Join(strings.Fields(line), " ") == want[0] {
			want = want[1:]
		}
	}
	if len(want) > 0 {
		t.Errorf("no line %q", want[0])
	}
}

func sampleReport(name string) profile.Report {
	r := newRig()
	r.ticks(50, run{"move", 160 * us, 1000}, run{"old", us, 0})
	r.SetGeneration(1)
	for range 50 {
		r.splitTick()
	}
	r.ticks(1, run{name, 20 * ms, 0})
	return r.Report(60)
}

func render(t *testing.T, report profile.Report, options TableOptions) string {
	var out strings.Builder
	equal(t, WriteTable(&out, report, options), nil)
	return out.String()
}

func TestTableShowsBarsZonesChangesAndSpikes(t *testing.T) {
	hasLines(t, render(t, sampleReport("load"), TableOptions{}),
		"Generation 1, 51 ticks (all that are available of the 60 asked for)",
		"system calls entities mean p50 p99 max ns/entity share vs gen 0",
		"load 1 20.0 ms 20.0 ms 20.0 ms 20.0 ms 80.0% ████████ new",
		"move 50 1,000 80.0 µs 80.0 µs 80.0 µs 80.0 µs 80.00 16.0% █▋ 2.00× faster",
		"└ search 25,000 22.1 µs 27.6% of system ▌",
		"No longer running: old",
		"1 of 51 ticks ran over the budget of 16.0 ms",
		"tick 101 20.0 ms load 20.0 ms")
	hasLines(t, render(t, newRig().Report(0), TableOptions{}), "Nothing has run yet.")
}

func TestTableFitsTheTerminal(t *testing.T) {
	report := sampleReport(strings.Repeat("長い名前", 20))
	for width := 50; width < 130; width++ {
		text := render(t, report, TableOptions{Width: width})
		tooWide := func(line string) bool { return layout.Width(line) > width }
		if slices.ContainsFunc(strings.Split(text, "\n"), tooWide) || !strings.Contains(text, "2.00× faster") {
			t.Fatalf("at width %d:\n%s", width, text)
		}
	}
}

func TestEscapesInNamesAreShownAsText(t *testing.T) {
	report := sampleReport("%s\x1b[2J\n\u009b\u202e\xff")
	coloured := render(t, report, TableOptions{Colour: true})
	for _, text := range []string{report.String(), render(t, report, TableOptions{}), coloured} {
		if strings.Contains(text, "\x1b[2J") || !strings.Contains(text, `%s\x1b[2J\n\u009b\u202e\xff`) {
			t.Errorf("%q", text)
		}
	}
	if !strings.Contains(coloured, "\x1b[32m2.00× faster\x1b[0m") {
		t.Errorf("no colour in %q", coloured)
	}
}

func TestSystemsKeepTheirJSONFields(t *testing.T) {
	text, err := json.Marshal(sampleReport("load"))
	want := `"systems":[{"name":"move","generation":1,"calls":50,"entities":1000,` +
		`"mean_us":80,"p50_us":80,"p99_us":80,"max_us":80,`
	if err != nil || !strings.Contains(string(text), want) {
		t.Errorf("%v: %s", err, text)
	}
}

func TestComparisonTable(t *testing.T) {
	var out strings.Builder
	comparisons := Compare([]Rounds{{"move", []float64{10, 10, 10}, []float64{20, 20, 20}}, {"old", []float64{1}, nil}})
	equal(t, WriteComparison(&out, 1, 2, comparisons, TableOptions{}), nil)
	hasLines(t, out.String(), "Generation 2 against 1, 3 rounds",
		"move 10.0 µs 20.0 µs 0.50× 0.50 to 0.50 2.00× slower", "old 1.00 µs removed")
}

func TestMemoryTablePutsTheLargestFirst(t *testing.T) {
	var out strings.Builder
	equal(t, WriteMemory(&out, Memory{
		Components: []ComponentMemory{{"Health", 256, Usage{1024, 4096}}, {"Position", 256, Usage{3072, 4096}}},
		Tables:     []TableMemory{{[]string{"Health", "Position"}, 256, Usage{4096, 8192}}},
		History:    Usage{12288, 256 << 20},
	}, TableOptions{}), nil)
	hasLines(t, out.String(), "history 12.0 KiB 256 MiB ███████▌", "tables 256 4.00 KiB 8.00 KiB ██▌",
		"Position 256 3.00 KiB 4.00 KiB ███████▌", "Health 256 1.00 KiB 4.00 KiB ██▌",
		"Health, Position 256 4.00 KiB 8.00 KiB ██████████")
}
