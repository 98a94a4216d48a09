package profiler

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestNowAgreesWithTheNativeClock(t *testing.T) {
	var spec unix.Timespec
	before := Now()
	if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &spec); err != nil {
		t.Fatal(err)
	}
	const slack = 20 * us
	if after := Now(); spec.Nano() < before-slack || spec.Nano() > after+slack {
		t.Errorf("CLOCK_MONOTONIC read %d between %d and %d", spec.Nano(), before, after)
	}
}
