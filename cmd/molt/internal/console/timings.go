package console

import (
	"context"
	"fmt"
	"strings"

	"github.com/molt-engine/molt/cmd/molt/internal/output"
	"github.com/molt-engine/molt/internal/systems/profiler"
	"github.com/molt-engine/molt/internal/text/layout"
)

func (c *Console) profile(_ context.Context, r request) (a answer, err error) {
	if r.name == "reset" {
		return answer{text: "The timings start afresh."}, c.Engine.Profiler(func(recorder *profiler.Recorder) error {
			recorder.Reset()
			return nil
		})
	}
	err = c.Engine.Profiler(func(recorder *profiler.Recorder) error {
		report := recorder.Report(r.number)
		var text strings.Builder
		err := profiler.WriteTable(&text, report, c.Printer.Table())
		a = answer{text.String(), report}
		return err
	})
	return a, err
}

func (c *Console) memory(context.Context, request) (answer, error) {
	memory, err := c.Engine.Memory()
	var text strings.Builder
	if err == nil {
		err = profiler.WriteMemory(&text, memory, c.Printer.Table())
	}
	return answer{text.String(), map[string]any{"memory": memory}}, err
}

func (c *Console) compare(_ context.Context, r request) (answer, error) {
	result, err := c.Engine.Compare(r.number)
	if err != nil {
		return answer{}, err
	}
	var text strings.Builder
	err = profiler.WriteComparison(&text, result.Before, result.After, result.Systems, c.Printer.Table())
	if result.Difference == nil {
		fmt.Fprintf(&text, "The results are identical over %s.", layout.Plural(result.Ticks, "tick"))
	} else {
		fmt.Fprintf(&text, "The results differ: %s", output.Safe(result.Difference.String()))
	}
	return answer{text.String(), result}, err
}
