package molt_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnotherModuleEmbedsTheEngineAndReloads(t *testing.T) {
	root, err := os.Getwd()
	check(t, err)
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/outside")))
	sums, err := os.ReadFile("go.sum")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))
	// With all of Molt's requirements listed, the go command need not fetch the manifests of theirs.
	own, err := os.ReadFile("go.mod")
	check(t, err)
	manifest := strings.Replace(string(own), module, "example.com/outside", 1) +
		fmt.Sprintf("\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %[2]q\n", module, root)
	check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(manifest), 0o644))

	var problems strings.Builder
	run := exec.Command("go", "run", ".")
	run.Dir, run.Stderr = dir, &problems
	run.Env = append(os.Environ(), "GOFLAGS=-mod=mod", "GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "CGO_ENABLED=0")
	if out, err := run.Output(); err != nil || string(out) != "{203 -203}\n" {
		t.Errorf("it printed %q and ended with %v:\n%s", out, err, &problems)
	}
}
