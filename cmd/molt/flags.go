package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/molt-engine/molt/cmd/molt/internal/session"
	"github.com/molt-engine/molt/internal/engine"
	"github.com/molt-engine/molt/internal/text/suggest"
)

const (
	defaultHangTimeout = 5 * time.Second
	mostThreads        = 256
)

// count is a flag's value that cannot be negative.
type count struct{ n *int }

func (c count) String() string { return strconv.Itoa(*c.n) }
func (count) Type() string     { return "N" }

func (c count) Set(text string) (err error) {
	if *c.n, err = strconv.Atoi(text); err != nil || *c.n < 0 {
		return errors.New("it must be a whole number, 0 or more")
	}
	return nil
}

// file is a flag's value that cannot be empty, as it would be from a shell variable that is not set.
type file struct{ path *string }

func (f file) String() string { return *f.path }
func (file) Type() string     { return "FILE" }

func (f file) Set(text string) error {
	if *f.path = text; text == "" {
		return errors.New("it must name a file")
	}
	return nil
}

func fileFlag(c *cobra.Command, path *string, name, help string, endings ...string) {
	c.Flags().Var(file{path}, name, help)
	if len(endings) > 0 {
		_ = c.MarkFlagFilename(name, endings...) // the flag exists
	}
}

func jsonFlag(c *cobra.Command, on *bool) {
	c.Flags().BoolVar(on, "json", false, "print only JSON, one event a line")
}

// takesFolder gives a command one argument, a folder, which may be left out unless it is required.
func takesFolder(c *cobra.Command, required bool) *cobra.Command {
	c.Flags().SortFlags = false
	c.Args = func(_ *cobra.Command, arguments []string) error {
		switch {
		case len(arguments) > 1:
			return fmt.Errorf("%s takes one folder, and was given %q", c.CommandPath(), arguments)
		case len(arguments) == 0 && required, len(arguments) == 1 && arguments[0] == "":
			return fmt.Errorf("%s needs a folder", c.CommandPath())
		}
		return nil
	}
	c.ValidArgsFunction = func(_ *cobra.Command, given []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(given) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return c
}

func folder(arguments []string) string {
	if len(arguments) == 0 {
		return "."
	}
	return arguments[0]
}

// engineFlags adds the flags of every command that ticks a world. Once they are parsed, complete checks them and fills
// in the rest of the options.
func engineFlags(c *cobra.Command, o *engine.Options) (complete func(dir string) error) {
	flags := c.Flags()
	fileFlag(c, &o.Scene, "scene", "start from this scene, in place of the project's", "json")
	seed := flags.Uint64("seed", 0, "seed random numbers with `N`, in place of the project's or the scene's seed")
	flags.Var(count{&o.Threads}, "threads", "run systems on N threads (default: one for each processor)")
	flags.BoolVar(&o.InProcess, "in-process", false, "run C++ in this process, for a debugger; a crash ends the run")
	flags.DurationVar(&o.HangTimeout, "hang-timeout", defaultHangTimeout,
		"treat a system that runs for this `TIME` as hung; 0 for never")
	return func(dir string) error {
		if o.Dir = dir; flags.Changed("seed") {
			o.Seed = seed
		}
		if o.InProcess && !flags.Changed("hang-timeout") && session.Debugged() {
			o.HangTimeout = 0
		}
		switch {
		case o.HangTimeout < 0:
			return errors.New("--hang-timeout cannot be negative. Use 0 for never")
		case o.Threads > mostThreads:
			return fmt.Errorf("--threads can be at most %d", mostThreads)
		}
		return nil
	}
}

// suggestFlag adds the nearest flag to the error for an unknown one, and says what a flag wants where the library
// would quote its parser.
func suggestFlag(c *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		wants := map[string]string{
			"duration": "a time with its unit, such as 5s or 500ms", "uint64": "a whole number, 0 or more",
		}[flag.Value.Type()]
		if wants != "" {
			return fmt.Errorf("invalid argument %q for \"--%s\" flag: it must be %s",
				invalid.GetValue(), flag.Name, wants)
		}
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w.%s", err, suggest.Hint("--"+unknown.GetSpecifiedName(), names))
}
