package profiler

import (
	"strings"
	"testing"
)

func TestBudgets(t *testing.T) {
	r := newRig()
	r.ticks(9, run{"game::move", ms, 0})
	r.ticks(1, run{"game::move", 5 * ms, 0})
	for text, want := range map[string]string{
		"game::move=2ms":     "",
		"game::move:p50=2ms": "",
		"game::move:max=5ms": "",
		"molt::other = 10µs": "",
		"tick=16ms":          "",
		"game::move=1ms":     "its mean is 1.40 ms in 10 runs, and the limit is 1.00 ms. The mean is the default",
		"game::move:p99=2ms": "game::move is over budget: its p99 is",
		"tick:max=2ms":       "tick is over budget",
		"mvoe=2ms":           "no system of that name ran. Did you mean game::move?",
		"game::move:p95=2ms": `no statistic "p95"`,
		"game::move=2":       "with its unit",
		"game::move=-1ms":    "above zero",
		"game::move":         "needs a system and a time",
		":p99=2ms":           "needs a system and a time",
	} {
		budget, err := ParseBudget(text)
		if err == nil {
			err = Check(r.Report(0), []Budget{budget})
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestTickBudgetFailsIfNothingRan(t *testing.T) {
	if Check(newRig().Report(0), []Budget{{System: "tick", Limit: 1}}) == nil {
		t.Error("an empty run passed")
	}
}
