package build

import (
	"context"
	"io"
	"os/exec"
)

const mostOutput = 4 << 20

// backgroundKey marks a context whose tools run at low priority, and take no slot from a build.
type backgroundKey struct{}

// execute runs a tool once a processor is free for it.
func (b *Builder) execute(ctx context.Context, dir string, line []string) (string, error) {
	if ctx.Value(backgroundKey{}) == nil {
		select {
		case b.slots <- struct{}{}:
			defer func() { <-b.slots }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return execute(ctx, dir, line)
}

// execute runs a tool in dir, and returns all that it printed.
func execute(ctx context.Context, dir string, line []string) (string, error) {
	// With a pipe, the wait would last until any daemon that a launcher starts has ended.
	output, err := scratchFile()
	if err != nil {
		return "", err
	}
	defer output.Close()
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	cmd.Env = append(cmd.Environ(), "LANGUAGE=en") // diagnostics are parsed in English
	runErr := runGroup(cmd, ctx.Value(backgroundKey{}) != nil)
	text, err := io.ReadAll(io.NewSectionReader(output, 0, mostOutput))
	if runErr != nil {
		err = runErr
	}
	return string(text), err
}
