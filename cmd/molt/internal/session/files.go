package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/render"
	"github.com/molt-engine/molt/internal/render/window"
	"github.com/molt-engine/molt/internal/systems/profiler"
)

// checkOutputs finds, before the run, the files that could not be written after it. It changes none of them.
func (s *session) checkOutputs() error {
	type flagged struct{ flag, path string }
	outputs := []flagged{
		{"--save", s.Save}, {"--trace", s.Trace}, {"--record", s.Record}, {"--screenshot", s.Screenshot},
	}
	if s.Profile != nil {
		outputs = append(outputs, flagged{"--pprof", s.Profile.Pprof})
	}
	others := []flagged{{"--replay", s.Replay}}
	for i, o := range outputs {
		if i == 1 {
			others = append(others, flagged{"--scene", s.Engine.Scene}) // which only --save may replace
		}
		if o.path == "" {
			continue
		}
		if err := writable(o.path); err != nil {
			if inner, ok := errors.AsType[*fs.PathError](err); ok {
				err = inner.Err
			}
			return fmt.Errorf("%s: cannot write %s: %w", o.flag, o.path, err)
		}
		for _, other := range others {
			if other.path != "" && sameFile(o.path, other.path) {
				return fmt.Errorf("%s and %s both name %s. Give each a file of its own", other.flag, o.flag, o.path)
			}
		}
		others = append(others, o)
	}
	if s.Screenshot != "" {
		if _, err := window.Probe(); err != nil {
			return fmt.Errorf("--screenshot: %w", err)
		}
	}
	return nil
}

func writable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil // opening a pipe would disturb its reader
	default:
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		file.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	folder, _ := filepath.Split(path)
	trial, err := os.CreateTemp(folder+".", ".molt-*.tmp")
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist", filepath.Clean(folder))
	} else if err != nil {
		return err
	}
	trial.Close()
	return os.Remove(trial.Name())
}

// sameFile reports whether two paths lead to one ordinary file, which need not exist yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

func (s *session) startTrace() (end func() error, err error) {
	file, err := os.Create(s.Trace)
	if err != nil {
		return func() error { return nil }, fmt.Errorf("--trace: %w", err)
	}
	var trace *profiler.Trace
	err = s.engine.Profiler(func(r *profiler.Recorder) error {
		trace = r.Trace(file)
		return nil
	})
	return func() error {
		err := s.engine.Profiler(func(*profiler.Recorder) error { return trace.Close() })
		if err = errors.Join(err, file.Close()); err != nil {
			return fmt.Errorf("--trace: %w", err)
		}
		return nil
	}, err
}

func (s *session) screenshot() error {
	world, err := s.engine.Bookmark()
	if err != nil {
		return err
	}
	defer world.Release()
	return render.Screenshot(s.Screenshot, world, s.Engine.Dir, render.Options{}, func(err error) {
		s.printer.Event(&event.Error{Message: err.Error()})
	})
}
