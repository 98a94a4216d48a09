package notes

import (
	"slices"
	"strconv"
	"strings"
)

// number is a value, and as much of its C++ type as can change a result.
type number struct {
	value int64
	rank  rank
}

type rank int

const (
	plain      rank = iota
	unsigned32      // it wraps
	wide
)

// operators lists the binary ones, from those that bind least.
var operators = [][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

// calculator evaluates an expression of literals, earlier enumerators, parentheses and arithmetic.
type calculator struct {
	tokens []string
	names  map[string]int64
	failed bool
}

func calculate(tokens []string, names map[string]int64) (value int64, ok bool) {
	const longest = 1024 // which bounds the recursion
	if len(tokens) > longest {
		return 0, false
	}
	c := calculator{tokens: tokens, names: names}
	result := c.binary(0)
	return result.value, !c.failed && len(c.tokens) == 0
}

func (c *calculator) take() string {
	if len(c.tokens) == 0 {
		c.failed = true
		return ""
	}
	token := c.tokens[0]
	c.tokens = c.tokens[1:]
	return token
}

func (c *calculator) binary(level int) number {
	if level == len(operators) {
		return c.unary()
	}
	left := c.binary(level + 1)
	for len(c.tokens) > 0 && slices.Contains(operators[level], c.tokens[0]) {
		operator := c.take()
		left = c.apply(left, operator, c.binary(level+1))
	}
	return left
}

func (c *calculator) apply(left number, operator string, right number) number {
	a, b, rank := left.value, right.value, max(left.rank, right.rank)
	switch {
	case operator == "|":
		return wrap(a|b, rank)
	case operator == "^":
		return wrap(a^b, rank)
	case operator == "&":
		return wrap(a&b, rank)
	case operator == "+":
		return wrap(a+b, rank)
	case operator == "-":
		return wrap(a-b, rank)
	case operator == "*":
		return wrap(a*b, rank)
	case a < 0 || b < 0: // the rest depend on whether the type is signed
	case operator == "<<":
		return wrap(a<<b, left.rank)
	case operator == ">>":
		return wrap(a>>b, left.rank)
	case operator == "/" && b != 0:
		return wrap(a/b, rank)
	case operator == "%" && b != 0:
		return wrap(a%b, rank)
	}
	c.failed = true
	return number{}
}

func wrap(value int64, r rank) number {
	if r == unsigned32 {
		value = int64(uint32(value))
	}
	return number{value, r}
}

func (c *calculator) unary() number {
	switch token := c.take(); {
	case token == "(":
		inner := c.binary(0)
		if c.take() == ")" {
			return inner
		}
	case token == "+" || token == "-":
		return c.apply(number{}, token, c.unary())
	case token == "~":
		return c.apply(number{value: -1}, "^", c.unary())
	case isName(token):
		if value, known := c.names[token]; known {
			return number{value, wide}
		}
	default:
		if n, ok := parseLiteral(token); ok {
			return n
		}
	}
	c.failed = true
	return number{}
}

func parseLiteral(token string) (number, bool) {
	if quoted, isCharacter := strings.CutPrefix(token, "'"); isCharacter {
		character, _, rest, err := strconv.UnquoteChar(quoted, '\'')
		return number{value: int64(character)}, err == nil && rest == "'" && character <= largestProbed
	}
	digits := strings.TrimRight(token, "uUlL")
	value, err := strconv.ParseUint(strings.ReplaceAll(digits, "'", ""), 0, 64)
	n, suffix := number{value: int64(value)}, strings.ToLower(token[len(digits):])
	switch {
	case strings.Contains(suffix, "l") || value >= 1<<32:
		n.rank = wide
	case suffix == "u" || value >= 1<<31 && digits[0] == '0':
		n.rank = unsigned32
	case value >= 1<<31:
		n.rank = wide
	}
	return n, err == nil
}
