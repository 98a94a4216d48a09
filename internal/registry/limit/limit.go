// Package limit says how large `ulimit -v` lets a world be, and what to tell a user whose world has met a limit.
package limit

import (
	"fmt"
	"math"
)

const goAndThreads = 2560 << 20

// room is the address space that a world may reserve. As much again is left for its snapshots.
func room(addressSpace int) int { return max(addressSpace-goAndThreads, 128<<20) / 2 }

// Memory is the highest limits.memory that can take effect.
func Memory() int { return room(addressSpace()) / 2 }

// Commands is the highest limits.commands that can take effect.
func Commands() int { return room(addressSpace()) / 8 }

// Advice says how to get more room, given the name of a setting and the highest value of it that can take effect.
func Advice(setting string, highest int) string {
	if addressSpace() == math.MaxInt {
		return "Raise " + setting + " in molt.toml"
	}
	return fmt.Sprintf("`ulimit -v` holds %s to %d MB. Raise the ulimit, or the setting in molt.toml if it is below that",
		setting, highest>>20)
}
