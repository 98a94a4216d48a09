package outline

import (
	"errors"
	"slices"
)

var errUnbalanced = errors.New("its brackets do not match")

// code is tokens whose brackets are matched.
type code struct {
	tokens []token
	match  []int32 // of an opening bracket: the closing one
}

func newCode(tokens []token) (code, error) {
	c := code{tokens: tokens, match: make([]int32, len(tokens))}
	var open []int
	for i, t := range tokens {
		switch t.text {
		case "(", "[", "{":
			open = append(open, i)
		case ")", "]", "}":
			if len(open) == 0 || closers[tokens[open[len(open)-1]].text] != t.text {
				return c, errUnbalanced
			}
			c.match[open[len(open)-1]] = int32(i)
			open = open[:len(open)-1]
		case "<%", "%>":
			return c, errors.New("it has digraphs")
		}
	}
	if len(open) > 0 {
		return c, errUnbalanced
	}
	return c, nil
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (c *code) text(i int) string {
	if i < 0 || i >= len(c.tokens) {
		return ""
	}
	return c.tokens[i].text
}

func (c *code) is(i int, texts ...string) bool { return slices.Contains(texts, c.text(i)) }

func (c *code) isName(i int) bool { return i >= 0 && i < len(c.tokens) && c.tokens[i].isName() }

func (c *code) has(from, to int, texts ...string) bool {
	return slices.ContainsFunc(c.tokens[from:to], func(t token) bool { return slices.Contains(texts, t.text) })
}

// after steps over one token, or over a pair of brackets.
func (c *code) after(i int) int { return max(i, int(c.match[i])) + 1 }

// afterAngles steps over the template arguments that open at i. It returns 0 if they do not close.
func (c *code) afterAngles(i, to int) int {
	for depth := 0; i < to; i = c.after(i) {
		switch c.text(i) {
		case "<":
			if depth == 0 || c.tokens[i-1].kind == word {
				depth++
			}
		case ">":
			depth--
		case ">>":
			depth -= 2
		case ";":
			return 0
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return 0
}

// afterName steps over a name with its qualifiers and template arguments.
func (c *code) afterName(i, to int) int {
	for expect := true; i < to; {
		switch {
		case c.is(i, "::", "template", "typename"):
			i, expect = i+1, true
		case c.tokens[i].kind == word && expect:
			i, expect = i+1, false
		case c.is(i, "<") && c.afterAngles(i, to) > 0:
			i = c.afterAngles(i, to)
		default:
			return i
		}
	}
	return i
}

// afterConstraint steps over what follows `requires`.
func (c *code) afterConstraint(i, to int) int {
	for i < to {
		if c.is(i, "requires") {
			for i < to && !c.is(i, "{") {
				i = c.after(i)
			}
		}
		switch {
		case i >= to:
			return to
		case c.is(i, "(", "{"):
			i = c.after(i)
		case c.is(i+1, "(") && c.tokens[i].kind == word: // a built-in trait
			i = c.after(i + 1)
		default:
			i = max(i+1, c.afterName(i, to))
		}
		if !c.is(i, "&&", "||", "and", "or") {
			break
		}
		i++
	}
	return i
}

type span struct{ from, to int }

// list splits at the commas that are in no brackets or template arguments.
func (c *code) list(from, to int) []span {
	var items []span
	for i, start := from, from; i <= to && from < to; {
		switch {
		case i == to || c.is(i, ","):
			items, start = append(items, span{start, i}), i+1
			i++
		case c.is(i, "<") && c.isName(i-1) && c.afterAngles(i, len(c.tokens)) > 0:
			i = min(to, c.afterAngles(i, len(c.tokens)))
		default:
			i = c.after(i)
		}
	}
	return items
}

// statement is the shape of one declaration. A position is 0 where there is none.
type statement struct {
	span
	specifiers map[string]bool // the keywords of its head
	template   bool
	special    bool // an explicit or partial specialisation
	strange    bool // the parser is not sure what it declares

	name        int   // the last name of its head, or `operator`
	declarators []int // of variables or typedefs
	doubtful    []int // may be declarators, or template arguments in an initialiser
	parameters  int   // the ( after the name
	body        int   // the { of a function

	key       string // class, struct, union or enum
	className int
	members   int // the { of that class or enum
	derived   bool
}

var (
	takeArguments = words(`alignas asm decltype explicit noexcept throw __asm __asm__ __attribute __attribute__
		__decltype __typeof __typeof__ __underlying_type`)
	classKeys = words("class struct union enum")
)

// statement finds the end and the shape of the declaration that starts at from.
func (c *code) statement(from, to int) statement {
	s := statement{span: span{from, to}, specifiers: map[string]bool{}}
	arguments := false // the last name has template arguments
	for i := from; i < to; {
		text, next := c.text(i), c.after(i)
		switch {
		case text == ";":
			s.noteDeclarator(c)
			s.to = next
			return s
		case text == "template" && c.is(next, "<") && !c.is(i-1, "::"):
			s.template, s.special = s.template || !c.is(next+1, ">"), s.special || c.is(next+1, ">")
			next = s.skipAngles(c, next)
		case text == "requires":
			next = c.afterConstraint(next, to)
		case takeArguments[text] && c.is(next, "("):
			next = c.after(next)
		case text == "[" && c.is(i+1, "["):
		case text == "<":
			arguments = true
			next = s.skipAngles(c, i)
		case text == "{" && s.parameters != 0:
			s.body, s.special = i, s.special || arguments && c.is(s.name+1, "<")
			for c.is(next, "catch") && c.is(next+1, "(") && c.after(next+1) < to {
				next = c.after(c.after(next + 1))
			}
			s.to = next
			return s
		case text == ":" && s.parameters != 0:
			for next < to && !c.is(next, ";") && !(c.is(next, "{") && c.is(next-1, ")", "}", "...")) {
				next = c.after(next)
			}
		case text == "=":
			s.noteDeclarator(c)
			next = s.skipInitialiser(c, next)
		case s.parameters != 0:
			s.strange = s.strange || text == "," || text == "try"
		case text == "operator":
			s.name, next = i, min(to, i+2)
			for c.is(i+1, "(") && next < i+3 || next < to && !c.is(next, "(", ";") {
				next++
			}
		case text == "(" && c.pointerName(i) != 0:
			s.name, next = c.pointerName(i), c.after(next)
		case text == "(":
			s.parameters = i
			s.strange = s.strange || s.name == 0 || keywords[c.text(i-1)] && !c.is(s.name, "operator") ||
				c.is(next, "(") || c.is(next, "[") && !c.is(next+1, "[")
		case s.key != "" && s.members == 0 && (text == "{" || text == ":"):
			next = s.openClass(c, i, arguments)
		case text == "," || text == "{" || text == "[" || text == ":":
			s.noteDeclarator(c)
		case classKeys[text]:
			if s.key == "" {
				s.key = text
			}
		case keywords[text]:
			s.specifiers[text] = true
		case c.isName(i) && text != "final":
			s.name, arguments = i, false
		}
		i = next
	}
	s.strange = true
	return s
}

// pointerName returns the name in a declarator such as (*handler)(int), or 0.
func (c *code) pointerName(open int) int {
	star := open + 1
	if end := c.afterName(star, c.after(open)); c.is(end-1, "::") {
		star = end // of a pointer to a member
	}
	name := star + 1
	if c.is(name, "const") {
		name++
	}
	if c.is(star, "*", "&") && c.isName(name) && c.is(name+1, ")", "[") && c.is(c.after(open), "(", "[") {
		return name
	}
	return 0
}

func (s *statement) skipAngles(c *code, open int) int {
	if end := c.afterAngles(open, s.to); end > 0 {
		return end
	}
	s.strange = true
	return open + 1
}

func (s *statement) noteDeclarator(c *code) {
	if s.name != 0 && s.parameters == 0 && !slices.Contains(s.declarators, s.name) && !c.is(s.name, "operator") {
		s.declarators = append(s.declarators, s.name)
	}
}

// skipInitialiser goes to the end of the statement. A comma on the way may start another declarator, or may be between
// template arguments.
func (s *statement) skipInitialiser(c *code, i int) int {
	for angles := false; i < s.to && !c.is(i, ";"); i = c.after(i) {
		angles = angles || c.is(i, "<")
		if !c.is(i, ",") {
			continue
		}
		name := i + 1
		for c.is(name, "*", "&", "const") {
			name++
		}
		switch {
		case !c.isName(name):
			s.strange = s.strange || !angles
		case angles:
			s.doubtful = append(s.doubtful, name)
		default:
			s.declarators = append(s.declarators, name)
		}
	}
	return i
}

// openClass steps over the bases and members of a class or an enum.
func (s *statement) openClass(c *code, i int, arguments bool) int {
	if s.name != 0 && c.isName(s.name-1) {
		s.key = "" // as in `struct Point origin{}`
		s.noteDeclarator(c)
		return c.after(i)
	}
	s.className, s.name = s.name, 0
	s.special, s.derived = s.special || arguments, c.is(i, ":") && s.key != "enum"
	for i < s.to && !c.is(i, "{", ";") {
		if c.is(i, "<") {
			i = s.skipAngles(c, i)
		} else {
			i = c.after(i)
		}
	}
	if !c.is(i, "{") {
		return i
	}
	s.members = i
	return c.after(i)
}
