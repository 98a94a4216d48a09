package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

// A header is written by hand, but for the part between these marks. Within that part, whatever follows a blank line
// in a struct is its member functions, which are written by hand too, and kept.
const (
	opening = "// Generated from internal/registry/builtin, but for member functions.\n// clang-format off\n"
	closing = "// clang-format on\n// End of the generated part.\n"
)

const newHeader = "#pragma once\n\n#include \"components.hpp\"\n\nnamespace molt {\n\n" + opening + closing +
	"\n} // namespace molt\n"

// header returns a C++ header with its generated part brought up to date.
func header(path string, types []*definition) ([]byte, error) {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		old = []byte(newHeader)
	} else if err != nil {
		return nil, err
	}
	before, rest, opens := strings.Cut(string(old), opening)
	part, after, closes := strings.Cut(rest, closing)
	if !opens || !closes {
		return nil, fmt.Errorf("it lacks the marks of its generated part:\n%s%s", opening, closing)
	}
	text := before + opening
	for _, d := range types {
		text += "\n" + comment(strings.NewReplacer("[", "", "]", "").Replace(d.doc))
		if d.isEnum() {
			text += fmt.Sprintf("enum class %s : %s {\n%s};\n", d.name, d.integer.cpp, cppEnumerators(d))
			continue
		}
		text += "struct " + d.name + " {\n"
		for _, group := range d.fields {
			text += "    " + cppFields(group)
		}
		text += memberFunctions(part, d.name) + "};\n"
	}
	return []byte(text + "\n" + closing + after), nil
}

func cppEnumerators(d *definition) (text string) {
	if d.listDoc == "" {
		return wrapped(d.constants, "%s", "    ")
	}
	for _, c := range d.constants {
		text += "    " + c.name + "," + trailing(c.comment)
	}
	return text
}

func memberFunctions(part, name string) string {
	_, body, _ := strings.Cut(part, "\nstruct "+name+" {")
	body, _, _ = strings.Cut(body, "\n};\n")
	if _, members, has := strings.Cut(body, "\n\n"); has {
		return "\n" + members + "\n"
	}
	return ""
}

var fraction = regexp.MustCompile(`\d*\.\d+`)

func cppFields(group fieldGroup) string {
	t, value := group.typ, group.initial
	if t.cpp != "double" {
		value = fraction.ReplaceAllString(value, "${0}F")
	}
	initial := "{" + value + "}"
	switch {
	case t.isEnum():
		initial = " = " + t.name + "::" + t.constants[0].name
	case t.cpp == "bool":
		initial = " = " + cmp.Or(value, "false")
	case t.name != "" && !t.isStruct():
		initial = " = " + cmp.Or(value, "0")
	}
	var names []string
	for _, name := range group.names {
		names = append(names, snakeCase(name)+initial)
	}
	return t.cpp + " " + strings.Join(names, ", ") + ";" + trailing(group.comment)
}
