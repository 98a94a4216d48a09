package notes

import (
	"bytes"
	"slices"
	"strings"
)

// scan returns the notes on one file. Names are as package describe spells them: with no anonymous namespace or
// enclosing function, and here with no template arguments.
func scan(text []byte) (lines []string) {
	if !bytes.Contains(text, []byte("enum")) && !bytes.Contains(text, []byte("namespace")) {
		return nil
	}
	tokens := tokenize(string(text))
	scopes := []string{""} // for each open brace, the prefix of the names within it
	start := 0             // of the declaration under way
	for i, token := range tokens {
		switch token {
		case "{":
			head, outer := withoutAttributes(tokens[start:i]), scopes[len(scopes)-1]
			inner, notes := enter(outer, head, tokens[i+1:])
			if !strings.HasPrefix(inner, "molt::") {
				lines = append(lines, notes...)
			}
			scopes = append(scopes, inner)
		case "}":
			scopes = scopes[:max(len(scopes)-1, 1)]
		case ";":
		default:
			continue
		}
		start = i + 1
	}
	return lines
}

// enter returns the scope that a declaration opens, and the notes on it. head is before its brace, and rest after.
func enter(outer string, head, rest []string) (inner string, notes []string) {
	if at := slices.Index(head, "namespace"); at >= 0 {
		inner = outer
		for i := at + 1; i < len(head); i++ {
			if !isName(head[i]) || head[i] == "inline" {
				continue
			}
			if head[i-1] == "inline" || i == at+1 && at > 0 && head[at-1] == "inline" {
				notes = append(notes, "inline "+inner+head[i])
			}
			inner += head[i] + "::"
		}
		return inner, notes
	}
	if slices.Contains(head, "extern") {
		return outer, nil
	}
	name := definedName(head)
	if !slices.Contains(head, "enum") {
		if name == "" {
			return "", nil
		}
		return outer + name + "::", nil
	}
	end := slices.Index(rest, "}")
	if end < 0 {
		return "", nil
	}
	if name == "" && slices.Contains(head, "typedef") && end+1 < len(rest) {
		name = rest[end+1]
	}
	if name == "" {
		return "", nil
	}
	return outer + name + "::", []string{"enum " + outer + name + " " + strings.Join(withoutAttributes(rest[:end]), " ")}
}

// definedName returns the name of the enum or class whose definition starts with head, or "" if it is none.
func definedName(head []string) (name string) {
	for i := len(head) - 1; i >= 0; i-- {
		switch head[i] {
		case "enum", "class", "struct", "union":
			return name
		case ")":
			return ""
		case ":", "<":
			name = "" // that was a base, or an argument
		case "final":
		default:
			if head[i] == "::" || isName(head[i]) && (name == "" || strings.HasPrefix(name, "::")) {
				name = head[i] + name
			}
		}
	}
	return ""
}

func withoutAttributes(tokens []string) (kept []string) {
	for i := 0; i < len(tokens); i++ {
		opening, closing := "(", ")"
		switch {
		case tokens[i] == "__attribute__" || tokens[i] == "alignas":
			i++
		case tokens[i] == "[" && i+1 < len(tokens) && tokens[i+1] == "[":
			opening, closing = "[", "]"
		default:
			kept = append(kept, tokens[i])
			continue
		}
		for depth := 0; i < len(tokens); i++ {
			switch tokens[i] {
			case opening:
				depth++
			case closing:
				depth--
			}
			if depth == 0 {
				break
			}
		}
	}
	return kept
}
