package ship

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
)

// searchFirst returns once the loader looks in lib before anywhere else, which may take a new start of the program.
func searchFirst(lib, program string) error {
	const variable = "LD_LIBRARY_PATH"
	if strings.ContainsAny(lib, ":;") {
		return fmt.Errorf("libraries cannot be loaded from %s, for its colon or semicolon. Rename the folder", lib)
	}
	path := os.Getenv(variable)
	if first, _, _ := strings.Cut(path, ":"); first == lib {
		return nil
	}
	if err := os.Setenv(variable, strings.TrimSuffix(lib+":"+path, ":")); err != nil {
		return err
	}
	return syscall.Exec(program, os.Args, os.Environ())
}

var resolved = regexp.MustCompile(`(?m)^\s*(\S.*?) => (/.*) \(0x[0-9a-f]+\)$`)

// locate returns the file that the loader takes for each name that a library needs, directly or not.
func locate(ctx context.Context, library string) (map[string]string, error) {
	listing, err := exec.CommandContext(ctx, "ldd", library).Output()
	if err != nil {
		return nil, fmt.Errorf("ldd cannot list what %s needs: %w", library, err)
	}
	files := map[string]string{}
	for _, found := range resolved.FindAllStringSubmatch(string(listing), -1) {
		files[found[1]] = found[2]
	}
	return files, nil
}
