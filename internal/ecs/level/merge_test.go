package level_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molt-engine/molt/internal/ecs/command"
	"github.com/molt-engine/molt/internal/testing/need"
)

// merge runs git's own merge on two branches of a text.
func merge(t *testing.T, base, ours, theirs string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	git := exec.Command(need.Program(t, "git"), "merge-file", "-p", "ours", "base", "theirs")
	git.Dir = dir
	merged, err := git.Output()
	if err != nil {
		t.Fatalf("git merge-file: %v\n%s", err, merged)
	}
	return string(merged)
}

// Two branches edit entities that are not neighbours. The merge is what one author who did both would have saved.
func TestBranchesMergeInGit(t *testing.T) {
	kinds := map[string]func(id string) command.Command{
		"set":       func(id string) command.Command { return set(id, "Unit.health", "50") },
		"add":       func(id string) command.Command { return add(id, "molt::Light") },
		"delete":    func(id string) command.Command { return del(id) },
		"duplicate": func(id string) command.Command { return duplicate(id, id) },
		"child":     func(id string) command.Command { return create(id, `{"molt::Parent": {"entity": "`+id+`"}}`) },
	}
	for layout, entity := range map[string]string{
		"one line":      `  {"id": "e%d", "components": {"Unit": {"health": %[1]d}}}`,
		"several lines": "  {\"id\": \"e%d\", \"components\": {\n    \"Unit\": {\"health\": %[1]d}\n  }}",
		"no ids":        `  {"components": {"Unit": {"health": %d}}}`,
	} {
		var entities []string
		for i := 1; i <= 5; i++ {
			entities = append(entities, fmt.Sprintf(entity, i))
		}
		base := "{\"entities\": [\n" + strings.Join(entities, ",\n") + "\n]}\n"
		for ourName, ourEdit := range kinds {
			for theirName, theirEdit := range kinds {
				t.Run(layout+"/"+ourName+" and "+theirName, func(t *testing.T) {
					ours, theirs, both := open(t, base), open(t, base), open(t, base)
					ours.do(ourEdit("e2"))
					theirs.do(theirEdit("e5"))
					both.do(ourEdit("e2"), theirEdit("e5"))
					both.expect(merge(t, base, ours.text(), theirs.text()))
				})
			}
		}
	}
}
