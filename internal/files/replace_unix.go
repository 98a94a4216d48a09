//go:build !windows

package files

import (
	"io"

	"github.com/google/renameio/v2"
)

func replaceFrom(drafts, path string, write func(io.Writer) error) error {
	draft, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(drafts), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer draft.Cleanup() //nolint:errcheck // its folder is removed too
	if err := write(draft); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}
