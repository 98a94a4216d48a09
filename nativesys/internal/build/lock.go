package build

import (
	"context"
	"os"
	"time"
)

type lockMode bool

const (
	exclusive lockMode = true
	inCommon  lockMode = false
)

// lock waits for a lock on a file or folder. It lasts until the result is closed or the process dies.
func lock(ctx context.Context, path string, mode lockMode) (*os.File, error) {
	const retry = 5 * time.Millisecond
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	for {
		taken, err := tryLock(f, mode)
		// Where the file system has no locks nobody can take one, so nothing is swept or pruned either.
		if taken || err != nil {
			return f, nil
		}
		if pause(ctx, retry); ctx.Err() != nil {
			f.Close()
			return nil, ctx.Err()
		}
	}
}

// removeUnlocked deletes a folder that no living process has a lock on. The named files in it go first.
func removeUnlocked(path string, first ...string) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	if taken, _ := tryLock(f, exclusive); taken {
		for _, file := range first {
			discard(file)
		}
		discard(path)
	}
}
