package limit

import (
	"math"

	"golang.org/x/sys/unix"
)

// addressSpace is how much this process may map in all.
func addressSpace() int {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil {
		return math.MaxInt
	}
	return int(min(limit.Cur, math.MaxInt))
}
