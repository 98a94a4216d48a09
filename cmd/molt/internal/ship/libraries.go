package ship

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/event"
	"github.com/molt-engine/molt/internal/project"
	"github.com/molt-engine/molt/internal/systems/language"
	"github.com/molt-engine/molt/nativesys"
)

// systemLibrary matches what must be the player's own: the C and C++ runtimes, which the graphics driver shares, and
// all that talks to the display, the sound card or the devices.
var systemLibrary = regexp.MustCompile(`^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+|` +
	`GL|GLX|EGL|OpenGL|GLdispatch|GLESv2|vulkan|drm|gbm|X[a-zA-Z0-9-]*|xcb.*|wayland-.*|asound|pulse|udev))\.so`)

var sharedLibrary = regexp.MustCompile(`\.so(\.\d+)*$`)

// addLibraries builds the modules that a player gets, and copies them with all that they link to.
func (s *shipment) addLibraries(ctx context.Context) ([]shippedModule, error) {
	p := *s.project
	p.Modules = slices.DeleteFunc(slices.Clone(p.Modules), func(m project.Module) bool { return m.EditorOnly })
	if len(p.Modules) == 0 {
		return nil, nil
	}
	for i := range p.Modules {
		p.Modules[i].Libs = byName(p.Modules[i].Libs)
	}
	source := nativesys.New(language.Options{Dir: p.Dir, Ship: true, Emit: s.emit})
	defer source.Close()
	libraries, err := source.Libraries(ctx, &p)
	if errors.Is(err, language.ErrBuild) {
		if _, rejected := errors.AsType[*event.Rejected](err); !rejected {
			err = language.ErrBuild
		}
	}
	if err != nil {
		return nil, err
	}
	runtime, err := source.Runtime(ctx)
	if err == nil {
		err = s.addLibrary(ctx, runtime, runtime, runtimeName)
	}
	if err != nil {
		return nil, err
	}
	var modules []shippedModule
	for i, library := range libraries {
		name, origin := library.Module+".module.so", library.Path
		if p.Modules[i].Library != "" {
			origin = p.Modules[i].Library // $ORIGIN is of use only there
		}
		if err := s.addLibrary(ctx, library.Path, origin, name); err != nil {
			return nil, fmt.Errorf("module %s: %w", library.Module, err)
		}
		modules = append(modules, shippedModule{library.Module, "../" + libFolder + "/" + name})
	}
	return modules, nil
}

// byName has the linker search for shared libraries, since it would record the whole path of one that has no soname.
func byName(libs []string) []string {
	var named []string
	for _, lib := range libs {
		if filepath.IsAbs(lib) && sharedLibrary.MatchString(lib) {
			named = append(named, "-L"+filepath.Dir(lib), "-l:"+filepath.Base(lib))
		} else {
			named = append(named, lib)
		}
	}
	return named
}

// addLibrary copies a library, and those that the loader finds for it when it is at origin.
func (s *shipment) addLibrary(ctx context.Context, path, origin, name string) error {
	if err := s.copy(path, libFolder+"/"+name, 0o777); err != nil {
		return err
	}
	wanted, err := s.needs.read(path)
	if err != nil || len(wanted) == 0 {
		return err
	}
	files, err := locate(ctx, origin)
	for ; err == nil && len(wanted) > 0; wanted = wanted[1:] {
		name := wanted[0]
		switch {
		case slices.Contains(s.result.Bundled, name):
			continue
		case strings.Contains(name, "/"):
			return fmt.Errorf("it links to %s by its path, which a player does not have. Link with -L and -l", name)
		case files[name] == "":
			return fmt.Errorf("it needs %s, which was not found. Install it, or set LD_LIBRARY_PATH", name)
		}
		s.result.Bundled = append(s.result.Bundled, name)
		var more []string
		if more, err = s.needs.read(files[name]); err == nil {
			wanted = append(wanted, more...)
			err = s.copy(files[name], libFolder+"/"+name, 0o777)
		}
	}
	return err
}

// needs collects what is asked of a player's system.
type needs struct {
	libraries      map[string]bool
	glibc, glibcxx []int // the newest symbol versions
}

// read notes the system libraries that a file links to, and returns the names of the others.
func (n *needs) read(path string) (others []string, err error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as a program for Linux, the only system supported yet: %w", path, err)
	}
	defer file.Close()
	names, err := file.ImportedLibraries()
	if err != nil {
		return nil, err
	}
	if n.libraries == nil {
		n.libraries = map[string]bool{}
	}
	for _, name := range names {
		if systemLibrary.MatchString(name) {
			n.libraries[name] = true
		} else {
			others = append(others, name)
		}
	}
	versions, _ := file.DynamicVersionNeeds() // a file need have none
	for _, library := range versions {
		for _, version := range library.Needs {
			raise(&n.glibc, version.Dep, "GLIBC_")
			raise(&n.glibcxx, version.Dep, "GLIBCXX_")
		}
	}
	return others, nil
}

func raise(newest *[]int, version, prefix string) {
	digits, ok := strings.CutPrefix(version, prefix)
	var numbers []int
	for part := range strings.SplitSeq(digits, ".") {
		number, err := strconv.Atoi(part)
		numbers, ok = append(numbers, number), ok && err == nil
	}
	if ok && slices.Compare(numbers, *newest) > 0 {
		*newest = numbers
	}
}

var partOfGlibc = regexp.MustCompile(`^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util))\.so`)

func (n *needs) list() []string {
	dotted := func(numbers []int) string {
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ".")
	}
	list := []string{"glibc"}
	if n.glibc != nil {
		list[0] += " " + dotted(n.glibc) + " or later"
	}
	for _, name := range slices.Sorted(maps.Keys(n.libraries)) {
		if strings.HasPrefix(name, "libstdc++") && n.glibcxx != nil {
			list = append(list, name+" with GLIBCXX_"+dotted(n.glibcxx))
		} else if !partOfGlibc.MatchString(name) {
			list = append(list, name)
		}
	}
	return list
}
