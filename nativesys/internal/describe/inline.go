package describe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// qualified matches each name in the spelling of a type, with its scopes. One that follows template arguments starts
// with its "::".
var qualified = regexp.MustCompile(`(::)?[\pL_$][\pL\pN_$]*(::[\pL_$][\pL\pN_$]*)*`)

// withInlineNamespaces puts back the inline namespaces that clang leaves out of a name, from the mangled name of the
// type or of the function's molt::detail::Function. gcc prints them, and cannot be asked which they are.
func withInlineNamespaces(name, mangled string) string {
	whole := qualified.FindAllString(demangled(mangled), -1)
	return qualified.ReplaceAllStringFunc(name, func(printed string) string {
		if i := slices.IndexFunc(whole, func(long string) bool { return shortens(printed, long) }); i >= 0 {
			printed, whole = whole[i], whole[i+1:]
		} else if end := strings.LastIndex(printed, "::"); end > 0 && len(whole) > 0 && shortens(printed[:end], whole[0]) {
			printed, whole = whole[0]+printed[end:], whole[1:] // an enumerator, which is mangled as its type and value
		}
		return printed
	})
}

// demangled returns "" for a type that is local to a function, as that has no scope in its name.
func demangled(mangled string) (name string) {
	mangled = strings.TrimPrefix(mangled, "*")
	if mangled == "" || mangled[0] == 'Z' || len(mangled) > maxName {
		return ""
	}
	// The demangler makes no promise about hostile input.
	defer func() {
		if recover() != nil {
			name = ""
		}
	}()
	const lengthBits = 11
	name, _ = demangle.ToString("_ZTS"+mangled, demangle.MaxLength(lengthBits))
	return normalize(strings.TrimPrefix(strings.TrimPrefix(name, "typeinfo name for "), "molt::detail::Function"))
}

// shortens reports whether short is long with none or some of its scopes left out.
func shortens(short, long string) bool {
	parts, all := strings.Split(short, "::"), strings.Split(long, "::")
	if parts[len(parts)-1] != all[len(all)-1] || (parts[0] == "") != (all[0] == "") {
		return false
	}
	for _, part := range all {
		if len(parts) > 0 && parts[0] == part {
			parts = parts[1:]
		}
	}
	return len(parts) == 0
}
