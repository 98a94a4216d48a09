package profiler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/text/layout"
	"github.com/molt-engine/molt/internal/text/suggest"
	"github.com/molt-engine/molt/systems/profile"
)

// BudgetHelp describes what ParseBudget accepts.
const BudgetHelp = "SYSTEM=TIME limits the mean, as in move=2ms; SYSTEM:p50, :p99 or :max picks another statistic; " +
	"tick is the whole tick"

// Budget is a limit on the time of a system, or of the whole tick if System is "tick".
type Budget struct {
	System string
	// Statistic is mean, p50, p99 or max. Empty stands for mean.
	Statistic string
	Limit     time.Duration
}

var statistics = []string{"mean", "p50", "p99", "max"}

// ParseBudget reads a budget such as move=2ms, game::move:p99=2ms or tick=16ms.
func ParseBudget(text string) (Budget, error) {
	equals := strings.LastIndexByte(text, '=')
	budget := Budget{System: strings.TrimSpace(text[:max(equals, 0)])}
	colon := strings.LastIndexByte(budget.System, ':')
	if colon >= 0 && !strings.HasSuffix(budget.System[:colon], ":") {
		budget.System, budget.Statistic = budget.System[:colon], budget.System[colon+1:]
		if !slices.Contains(statistics, budget.Statistic) {
			return Budget{}, fmt.Errorf("The budget %q has no statistic %q. Use mean (the default), p50, p99 or max.",
				text, budget.Statistic)
		}
	}
	if budget.System == "" {
		return Budget{}, fmt.Errorf("The budget %q needs a system and a time: %s.", text, BudgetHelp)
	}
	limit, err := time.ParseDuration(strings.TrimSpace(text[equals+1:]))
	if err != nil || limit <= 0 {
		return Budget{}, fmt.Errorf("The budget %q needs a time above zero with its unit, such as 2ms or 500us.", text)
	}
	budget.Limit = limit
	return budget, nil
}

// Check returns an error with a line for each budget that is exceeded, or that names nothing that ran.
func Check(report profile.Report, budgets []Budget) error {
	var failures []error
	for _, budget := range budgets {
		failures = append(failures, budget.check(report))
	}
	return errors.Join(failures...)
}

func (b Budget) check(report profile.Report) error {
	system, err := b.subject(report)
	if err != nil {
		return err
	}
	statistic := cmp.Or(b.Statistic, "mean")
	us, ok := map[string]float64{
		"mean": system.MeanUS, "p50": system.P50US, "p99": system.P99US, "max": system.MaxUS,
	}[statistic]
	if !ok {
		return fmt.Errorf("There is no statistic %q. Use mean (the default), p50, p99 or max.", statistic)
	}
	limit := micros(int64(b.Limit))
	if us <= limit {
		return nil
	}
	name, advice := layout.Safe(system.Name), ""
	if b.Statistic == "" {
		advice = fmt.Sprintf(" The mean is the default; %s:p50, :p99 or :max picks another statistic.", name)
	}
	return fmt.Errorf("%s is over budget: its %s is %s in %s, and the limit is %s.%s",
		name, statistic, layout.Time(us), layout.Plural(system.Calls, "run"), layout.Time(limit), advice)
}

func (b Budget) subject(report profile.Report) (profile.System, error) {
	if b.System == tickName {
		if report.Ticks == 0 {
			return profile.System{}, errors.New("No tick ran, so the budget for tick cannot be checked.")
		}
		return report.Tick, nil
	}
	names := []string{tickName}
	for _, system := range report.Systems {
		if system.Name == b.System {
			return system, nil
		}
		names = append(names, system.Name)
	}
	return profile.System{}, fmt.Errorf("There is a budget for %s, but no system of that name ran.%s",
		layout.Safe(b.System), layout.Safe(suggest.Hint(b.System, names)))
}
