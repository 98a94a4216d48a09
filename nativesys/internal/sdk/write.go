package sdk

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write puts what another build system needs in out: include/, src/ and molt.cmake. Files that are already right are
// left alone, so that nothing is rebuilt for them.
func Write(out string) error {
	for _, folder := range []string{"include", "src", "cmake"} {
		err := fs.WalkDir(Files(), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(Files(), name)
			if err != nil {
				return err
			}
			path := filepath.Join(out, filepath.FromSlash(strings.TrimPrefix(name, "cmake/")))
			if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
				return nil
			}
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			return os.WriteFile(path, data, 0o666)
		})
		if err != nil {
			return fmt.Errorf("cannot write the SDK: %w", err)
		}
	}
	return nil
}
