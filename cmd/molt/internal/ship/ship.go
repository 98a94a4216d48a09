// Package ship writes the folder that `molt ship` makes, and recognises it when its program starts.
package ship

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/text/layout"
)

// Result describes a shipped folder.
type Result struct {
	Program string `json:"program"`
	Files   int    `json:"files"`
	Bytes   int64  `json:"bytes"`
	// Bundled names the shared libraries that were copied, and Needs those that a player's system must have.
	Bundled []string `json:"bundled"`
	Needs   []string `json:"needs"`
}

func (r Result) String() string {
	text := fmt.Sprintf("Shipped %s: %s, %s.", r.Program, layout.Plural(r.Files, "file"), layout.Bytes(r.Bytes))
	if len(r.Bundled) > 0 {
		text += "\nIt carries " + strings.Join(r.Bundled, ", ") + ": see that their licences allow it."
	}
	if len(r.Needs) > 0 {
		text += "\nA player's system needs " + strings.Join(r.Needs, ", ") + "."
	}
	return text
}

// shipment is a folder in the making.
type shipment struct {
	project *project.Project
	stage   string
	emit    func(event.Event)
	result  Result
	needs   needs
}

// Write ships the project in dir to the folder out. It touches an earlier game there only once the new one has started.
func Write(ctx context.Context, dir, out string, emit func(event.Event)) (Result, error) {
	p, err := project.Load(dir)
	if err != nil {
		return Result{}, err
	}
	entries, err := os.ReadDir(out)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(out, 0o777)
		defer os.Remove(out) //nolint:errcheck // it fails, as it should, once there is a game in it
	}
	if err != nil {
		return Result{}, fmt.Errorf("cannot ship to %s: %w", out, err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && !exists(filepath.Join(out, manifestName)) {
			return Result{}, fmt.Errorf("%s has other files in it, such as %s. Ship to a new or empty folder",
				out, entry.Name())
		}
	}
	s := &shipment{project: p, emit: emit}
	s.result = Result{Program: filepath.Join(out, programName), Bundled: []string{}}
	if s.stage, err = os.MkdirTemp(out, ".molt-ship-"); err != nil {
		return Result{}, fmt.Errorf("cannot ship to %s: %w", out, err)
	}
	defer os.RemoveAll(s.stage) //nolint:errcheck // a hidden folder that stays does no harm
	if s.stage, err = filepath.Abs(s.stage); err == nil {
		err = s.assemble(ctx)
	}
	if err == nil {
		err = s.try(ctx)
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		return Result{}, fmt.Errorf("nothing was shipped: %w", err)
	}
	return s.result, s.deliver(out)
}

func (s *shipment) assemble(ctx context.Context) error {
	modules, err := s.addLibraries(ctx)
	if err != nil {
		return err
	}
	if err := s.addData(modules); err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := s.copy(program, programName, 0o777); err != nil {
		return err
	}
	if _, err := s.needs.read(program); err != nil {
		return err
	}
	s.result.Needs = s.needs.list()
	if notices := filepath.Join(filepath.Dir(program), noticesName); exists(notices) {
		if err := s.copy(notices, noticesName, 0o666); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(manifest{filepath.Base(s.project.Dir), s.result.Bundled}, "", "  ")
	if err != nil {
		return err
	}
	return s.write(manifestName, bytes.NewReader(append(text, '\n')), 0o666)
}

// try starts the game, with no tools to call on, to find a bad scene or a missing library before a player does.
func (s *shipment) try(ctx context.Context) error {
	game := exec.CommandContext(ctx, filepath.Join(s.stage, programName), "--ticks", "0")
	game.Dir, game.Env = s.stage, append(os.Environ(), "PATH=", "CXX=", "LD_LIBRARY_PATH=")
	var complaints bytes.Buffer
	game.Stderr = &complaints
	if err := game.Run(); err != nil {
		said := strings.NewReplacer(filepath.Join(s.stage, dataFolder), s.project.Dir, "error: ", "").
			Replace(strings.TrimSpace(complaints.String()))
		return fmt.Errorf("the game does not start.\n%s", cmp.Or(said, err.Error()))
	}
	return nil
}

// deliver replaces the parts of any earlier game, and leaves the user's other files. The manifest goes first, so that a
// delivery that is cut short can be made again.
func (s *shipment) deliver(out string) error {
	for _, name := range []string{manifestName, libFolder, dataFolder, noticesName, programName} {
		from, to := filepath.Join(s.stage, name), filepath.Join(out, name)
		if name == libFolder || name == dataFolder {
			if err := os.RemoveAll(to); err != nil {
				return err
			}
		}
		if err := os.Rename(from, to); err != nil && exists(from) {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
