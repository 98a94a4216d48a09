package sdk

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/molt-engine/molt/internal/files"
)

// Write puts what another build system needs in out: include/, src/ and molt.cmake. Files that are already right are
// left alone, so that nothing is rebuilt for them. If a file of the user's is in the way, nothing is written.
// Each listener is told the path of each copy that is kept of a file that the user had edited.
func Write(out string, listeners ...func(kept string)) error {
	if err := write(out, listeners); err != nil {
		return fmt.Errorf("the SDK was not written: %w", err)
	}
	return nil
}

func write(out string, listeners []func(string)) error {
	bundle, err := files.NewBundle(out)
	if err != nil {
		return err
	}
	defer bundle.Close()
	for _, folder := range []string{"include", "src", "cmake"} {
		err := fs.WalkDir(Files(), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(Files(), name)
			if err == nil {
				_, err = bundle.Add(strings.TrimPrefix(name, "cmake/"), bytes.NewReader(data), 0o666)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	// In a folder with no list, a file is the SDK's if it has the name of one and reads like one.
	says := func(name, words string) bool {
		text, _ := files.Read(filepath.Join(out, name), files.NoLimit) // what cannot be read says nothing
		return bytes.Contains(text, []byte(words))
	}
	if says("molt.cmake", "function(molt_add_module") {
		bundle.Unlisted = func(name string) bool {
			inSDK := files.CheckInput(bundle.Staged(name)) == nil
			return inSDK && (!strings.HasPrefix(name, "src/") || says(name, "namespace molt"))
		}
	}
	delivery, err := bundle.Deliver()
	for _, kept := range delivery.Copies {
		for _, tell := range listeners {
			tell(kept)
		}
	}
	return err
}
