package sandbox

import (
	"errors"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const blanks = " \t\n\v\f\r"

// ParseNumber reads a number in decimal or hexadecimal. Words such as "inf" and "nan" are not numbers.
func ParseNumber(text string) (lua.LNumber, bool) {
	if strings.ContainsAny(text, "_nN") {
		return 0, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return lua.LNumber(n), err == nil || errors.Is(err, strconv.ErrRange)
}

// formatNumber writes a number as Lua 5.1 does, with 14 digits.
func formatNumber(n float64) string {
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return signOf(n, "") + notFinite(n)
	case n != 0 && math.Abs(n) < 1e14 && n == math.Trunc(n):
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatFloat(n, 'g', 14, 64)
}

func notFinite(n float64) string {
	if math.IsNaN(n) {
		return "nan"
	}
	return "inf"
}

func signOf(n float64, positive string) string {
	if math.Signbit(n) {
		return "-"
	}
	return positive
}

// toNumber is tonumber.
func toNumber(l *lua.LState) int {
	base := optionalInt(l, 2, 10)
	if base == 10 {
		if n, ok := asNumber(checkAny(l, 1)); ok {
			return Return(l, n)
		}
		return Return(l, lua.LNil)
	}
	digits := strings.ToLower(strings.Trim(checkString(l, 1), blanks))
	if base < 2 || base > 36 {
		BadArgument(l, 2, "base out of range")
	}
	digits, negative := strings.CutPrefix(digits, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return Return(l, lua.LNil)
	case negative:
		return Return(l, 0-lua.LNumber(n))
	}
	return Return(l, lua.LNumber(n))
}
