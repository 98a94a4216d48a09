package main

import "testing"

func TestShortSoakEndsOnTheHashOfAnUndisturbedRun(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles 16 times")
	}
	if err := soak(t.TempDir(), 16, 1, t.Output()); err != nil {
		t.Fatal(err)
	}
}

func TestGrowthInTheSecondHalfIsNoticed(t *testing.T) {
	if err := levelled([]use{{50, 20, 2, 5}, {60, 20, 2, 9}, {61, 25, 2, 9}, {60, 40, 2, 9}}); err == nil {
		t.Error("a leak of descriptors passed")
	}
}
