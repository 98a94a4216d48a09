package sandbox

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// directive is the likes of %-8.3f, with the meaning that it has in C. Go's fmt counts characters where C counts
// bytes, and differs on several flags.
type directive struct {
	flags            string
	width, precision int // precision is -1 if there is none
	verb             byte
}

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

// Format is string.format.
func Format(l *lua.LState) int {
	out, argument := builder{l: l}, 1
	for rest := checkString(l, 1); ; {
		plain, after, found := strings.Cut(rest, "%")
		out.add(plain)
		if !found {
			return Return(l, out.value())
		}
		if strings.HasPrefix(after, "%") {
			out.add("%")
			rest = after[1:]
			continue
		}
		argument++
		if argument > l.GetTop() {
			BadArgument(l, argument, "no value")
		}
		var d directive
		rest = d.parse(l, after)
		out.add(d.apply(l, argument))
	}
}

// parse reads what follows a percent sign, and returns the rest.
func (d *directive) parse(l *lua.LState, text string) string {
	take := func(set string, most int, excess string) string {
		count := len(text) - len(strings.TrimLeft(text, set))
		if count > most {
			Fail(l, "invalid format (%s)", excess)
		}
		taken := text[:count]
		text = text[count:]
		return taken
	}
	number := func() int {
		n, _ := strconv.Atoi(take("0123456789", 2, "width or precision too long"))
		return n
	}
	d.flags = take("-+ #0", 5, "repeated flags")
	d.width, d.precision = number(), -1
	if strings.HasPrefix(text, ".") {
		text = text[1:]
		d.precision = number()
	}
	if text == "" || !strings.Contains("cdiouxXeEfgGqs", text[:1]) {
		Fail(l, "invalid option '%%%.1s' to 'format'", text)
	}
	d.verb = text[0]
	return text[1:]
}

func (d *directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d *directive) apply(l *lua.LState, argument int) string {
	switch d.verb {
	case 's':
		text := ToString(l, l.Get(argument))
		if d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
		return d.pad("", text, false)
	case 'q':
		text := checkString(l, argument)
		Reserve(l, len(text))
		return `"` + quoter.Replace(text) + `"`
	case 'c':
		return d.pad("", string([]byte{byte(CheckInt(l, argument))}), false)
	case 'e', 'E', 'f', 'g', 'G':
		return d.float(CheckNumber(l, argument))
	}
	return d.integer(d.whole(l, argument))
}

// pad fills out the width. If the flags ask for zeros and they are allowed, they go after the prefix.
func (d *directive) pad(prefix, body string, zeros bool) string {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case zeros && d.has("0"):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

// positive is the sign of a number that is not negative.
func (d *directive) positive() string {
	switch {
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

func (d *directive) cased(text string) string {
	if d.verb <= 'Z' {
		return strings.ToUpper(text)
	}
	return text
}

func (d *directive) float(n float64) string {
	sign, precision := signOf(n, d.positive()), d.precision
	if precision < 0 {
		precision = 6
	}
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return d.pad(sign, d.cased(notFinite(n)), false)
	case d.has("#"):
		return d.pad(sign, fmt.Sprintf("%#.*"+string(d.verb), precision, math.Abs(n)), true)
	}
	return d.pad(sign, strconv.FormatFloat(math.Abs(n), d.verb, precision, 64), true)
}

// whole returns an argument without its fraction. An exact integer is taken as it is.
func (d *directive) whole(l *lua.LState, argument int) *big.Int {
	if data, ok := l.Get(argument).(*lua.LUserData); ok {
		if exact, ok := data.Value.(*big.Int); ok {
			return exact
		}
	}
	switch n := CheckNumber(l, argument); {
	case d.verb == 'd' || d.verb == 'i':
		return big.NewInt(int64(n))
	case n < 0:
		return new(big.Int).SetUint64(uint64(int64(n)))
	default:
		return new(big.Int).SetUint64(uint64(n))
	}
}

func (d *directive) integer(n *big.Int) string {
	base, prefix := 10, ""
	switch d.verb {
	case 'd', 'i':
		prefix = d.positive()
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	digits, negative := strings.CutPrefix(n.Text(base), "-")
	if negative {
		prefix = "-"
	}
	if n.Sign() == 0 && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	switch {
	case d.has("#") && base == 16 && n.Sign() != 0:
		prefix += "0x"
	case d.has("#") && base == 8 && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	}
	return d.cased(d.pad(prefix, digits, d.precision < 0))
}
