package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

func replaceFrom(drafts, path string, write func(io.Writer) error) error {
	draft, err := os.Create(filepath.Join(drafts, "draft"))
	if err != nil {
		return err
	}
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft.Name(), path)
}
