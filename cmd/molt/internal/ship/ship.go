// Package ship writes the folder that `molt ship` makes, and recognises it when its program starts.
package ship

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/cmd/molt/internal/ship/contents"
	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/internal/project"
)

// CheckFlag is the hidden flag with which a game checks a scene or prefab against its own types.
const CheckFlag = "check-scene"

// shipment is a folder in the making.
type shipment struct {
	project  *project.Project
	contents *contents.Contents
	out      string
	earlier  *manifest // of the game that is in out, or nil
	bundle   *files.Bundle
	emit     func(event.Event)
	result   Result
	needs    needs
}

// Write ships the project in dir to the folder out. It touches an earlier game there only once the new one has started.
func Write(ctx context.Context, dir, out string, emit func(event.Event)) (Result, error) {
	p, err := project.Load(dir)
	if err != nil {
		return Result{}, err
	}
	s := &shipment{project: p, out: out, emit: emit}
	if s.earlier, err = examineFolder(out); err != nil {
		return Result{}, err
	}
	if s.bundle, err = files.NewBundle(out); err != nil {
		return Result{}, err
	}
	defer s.bundle.Close()
	s.bundle.Unlisted = s.wasShipped

	err = s.choose()
	if err == nil {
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
	delivery, err := s.bundle.Deliver()
	for _, kept := range delivery.Copies {
		s.emit(&event.Log{Text: "A shipped file had been changed by hand, and is kept as " + kept + "."})
	}
	s.result.Kept = append([]string{}, delivery.Others...)
	return s.result, err
}

func (s *shipment) choose() (err error) {
	if s.contents, err = contents.Choose(s.project, s.out); err != nil {
		return err
	}
	for _, notice := range s.contents.Notices {
		s.emit(&event.Log{Text: notice})
	}
	s.result = Result{
		Program: filepath.Join(s.out, programName), Bundled: []string{},
		Taken: []string{}, Left: append([]contents.Left{}, s.contents.Left...),
	}
	for _, file := range s.contents.Taken {
		s.result.Taken = append(s.result.Taken, file.Name)
	}
	return nil
}

func (s *shipment) assemble(ctx context.Context) error {
	modules, err := s.addLibraries(ctx)
	if err != nil {
		return err
	}
	if err := s.addData(modules); err != nil {
		return err
	}
	if err := s.addProgram(); err != nil {
		return err
	}
	s.result.Needs = s.needs.list()
	return s.addManifest()
}

// try starts the game, with no tools to call on, to find a bad scene or prefab or a missing library before a player does.
func (s *shipment) try(ctx context.Context) error {
	data := s.bundle.Staged(dataFolder)
	arguments := []string{"--ticks", "0", "--hang-timeout", "5m"}
	for _, scene := range s.contents.Scenes {
		arguments = append(arguments, "--"+CheckFlag, filepath.Join(data, scene))
	}
	game := exec.CommandContext(ctx, s.bundle.Staged(programName), arguments...)
	game.Dir, game.Env = s.bundle.Staged("."), append(os.Environ(), "PATH=", "CXX=", "LD_LIBRARY_PATH=")
	var complaints bytes.Buffer
	game.Stderr = &complaints
	err := game.Run()
	if err == nil {
		return nil
	}
	said := strings.NewReplacer(data, s.project.Dir, "error: ", "").Replace(strings.TrimSpace(complaints.String()))
	if slices.ContainsFunc(s.contents.Scenes, func(name string) bool { return strings.Contains(said, "/"+name+":") }) {
		return fmt.Errorf("the game cannot load all of its scenes and prefabs.\n%s\nMend each, or name it under [ship] in "+
			"molt.toml: in exclude to leave it out, or in include if it is no scene.", said)
	}
	return fmt.Errorf("the game does not start.\n%s", cmp.Or(said, err.Error()))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
