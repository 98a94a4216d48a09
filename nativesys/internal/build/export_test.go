package build

// Tests wait for background work, on a machine that other tests keep busy.
func init() { lowerPriority, idleAfter = func(int) {}, 0 }
