package codeeditor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCommandFollowsTheEnvironment(t *testing.T) {
	for _, c := range []struct{ own, editor, installed, want string }{
		{`"my ed" -l {line} {file}`, "vim", "code", "my ed|-l|{line}|{file}"},
		{"", "/opt/code -r", "", "/opt/code|-r|--goto|{file}:{line}"},
		{"", "vim", "x-terminal-emulator", "x-terminal-emulator|-e|vim|+{line}|{file}"},
		{"", "vim", "kate", "kate|--line|{line}|{file}"},
		{"", "", "", ""},
	} {
		bin := t.TempDir()
		if c.installed != "" {
			if err := os.WriteFile(filepath.Join(bin, c.installed), nil, 0o755); err != nil {
				t.Fatal(err)
			}
		}
		for name, value := range map[string]string{
			"PATH": bin, "MOLT_EDITOR": c.own, "VISUAL": "", "EDITOR": c.editor, "TERMINAL": "",
		} {
			t.Setenv(name, value)
		}
		if words, err := template(); strings.Join(words, "|") != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v gives %q, %v", c, words, err)
		}
	}
}
