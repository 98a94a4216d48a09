//go:build !linux

package limit

import "math"

func addressSpace() int { return math.MaxInt }
