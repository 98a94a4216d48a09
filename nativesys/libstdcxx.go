package nativesys

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/nativesys/internal/build"
)

// adoptCompilersLibraries has each runner from now on start with the compiler's own C++ library, and reports whether
// that is a change. It is for a compiler that is newer than the system's library: a process holds one libstdc++, and a
// program with a window has loaded the system's before it can choose.
func (s *Source) adoptCompilersLibraries(ctx context.Context) bool {
	if s.options.InProcess || s.preload.Load() != nil {
		return false
	}
	paths := s.compilersLibraries(ctx)
	s.preload.Store(&paths)
	if spare := s.takeSpare(); spare != nil {
		spare.Close()
	}
	return len(paths) > 0
}

func (s *Source) compilersLibraries(ctx context.Context) (paths []string) {
	if s.options.Runtime != "" { // a shipped game has no compiler
		return nil
	}
	tools, err := build.Probe()
	if err != nil {
		return nil
	}
	for _, name := range []string{"libstdc++.so.6", "libgcc_s.so.1"} {
		arguments := append(slices.Clone(tools.Command[1:]), "-print-file-name="+name)
		answer, _ := exec.CommandContext(ctx, tools.Command[0], arguments...).Output()
		// LD_PRELOAD has no way to quote its separators.
		if path, err := filepath.EvalSymlinks(strings.TrimSpace(string(answer))); err == nil && filepath.IsAbs(path) &&
			!strings.ContainsAny(path, " :") {
			paths = append(paths, path)
		}
	}
	return paths
}

// adviseOnOldLibrary completes the reason why code that needs a newer C++ library could not be loaded.
func (s *Source) adviseOnOldLibrary(ctx context.Context) string {
	const cause = ". It was built with a compiler that is newer than this system's C++ library. "
	if paths := s.compilersLibraries(ctx); len(paths) > 0 && s.options.InProcess {
		return cause + "To run it in this process, set LD_PRELOAD=" + strings.Join(paths, ":")
	}
	return cause + "Build it with an older one, or set LD_LIBRARY_PATH to the folder of that compiler's libstdc++.so.6"
}
