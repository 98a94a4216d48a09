package molt_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/molt-engine/molt"

// layers lists folders from the bottom up. A package imports only from its own layer and those before. It belongs to
// the nearest listed folder that holds it; an internal one with none is in the highest layer that it imports.
var layers = []string{
	"registry internal/registry internal/event internal/text internal/files",
	"internal/ecs/arena internal/ecs/store",
	"ecs internal/ecs",
	"systems internal/systems internal/project",
	"nativesys internal/systems/lua",
	". internal/engine",
	"render internal/render",
	"editor",
	"cmd",
	"examples bench docs",
}

var (
	cgoFolders     = []string{"cmd/molt/internal/gamewindow", "internal/render", "render", "editor"}
	publicPackages = []string{".", "ecs", "ecs/scene", "registry", "systems", "systems/profile", "render"}
)

type goPackage struct {
	ImportPath                       string
	Standard                         bool
	Imports, Deps, GoFiles, CgoFiles []string
}

// needsCgo excuses purego, which uses cgo only where it is there anyway.
func (p goPackage) needsCgo() bool {
	return len(p.CgoFiles) > 0 && !p.Standard && !strings.Contains(p.ImportPath, "/purego")
}

// listPackages returns this module's packages by folder, and all that they depend on by import path.
func listPackages(t *testing.T, cgo string) (own, all map[string]goPackage) {
	const fields = "-json=ImportPath,Standard,Imports,Deps,GoFiles,CgoFiles"
	list := exec.Command("go", "list", "-e", "-deps", fields, "./...")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED="+cgo), os.Stderr
	out, err := list.Output()
	check(t, err)
	own, all = map[string]goPackage{}, map[string]goPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p goPackage
		check(t, decoder.Decode(&p))
		if all[p.ImportPath] = p; folderOf(p.ImportPath) != "" {
			own[folderOf(p.ImportPath)] = p
		}
	}
	if len(own) < len(layers) {
		t.Fatalf("only %d packages were found", len(own))
	}
	return own, all
}

// folderOf returns "" for a package of another module.
func folderOf(importPath string) string {
	if rest, ok := strings.CutPrefix(importPath+"/", module+"/"); ok {
		return path.Clean(rest)
	}
	return ""
}

func within(folder string, folders []string) bool {
	return slices.ContainsFunc(folders, func(f string) bool { return strings.HasPrefix(folder+"/", f+"/") })
}

func layerOf(t *testing.T, folder string, own map[string]goPackage) int {
	for holder := folder; ; {
		at := slices.IndexFunc(layers, func(row string) bool { return slices.Contains(strings.Fields(row), holder) })
		if at >= 0 {
			return at
		}
		if holder = path.Dir(holder); holder == "." {
			break
		}
	}
	if !strings.HasPrefix(folder, "internal/") {
		t.Fatalf("%s is in no layer. Add it to one, or move it under internal", folder)
	}
	layer := 0
	for _, imported := range own[folder].Imports {
		if folderOf(imported) != "" {
			layer = max(layer, layerOf(t, folderOf(imported), own))
		}
	}
	return layer
}

func TestPackagesImportNoHigherLayer(t *testing.T) {
	for _, cgo := range []string{"0", "1"} {
		own, _ := listPackages(t, cgo)
		for folder, p := range own {
			for _, imported := range p.Imports {
				if other := folderOf(imported); other != "" && layerOf(t, other, own) > layerOf(t, folder, own) {
					t.Errorf("%s imports %s, which is in a higher layer", folder, other)
				}
			}
		}
	}
}

func TestOnlyWindowsUseCgo(t *testing.T) {
	own, all := listPackages(t, "1")
	needsCgo := func(importPath string) bool { return all[importPath].needsCgo() }
	for folder, p := range own {
		foreign := slices.DeleteFunc(slices.Clone(p.Imports), func(i string) bool { return folderOf(i) != "" })
		if !within(folder, cgoFolders) && (p.needsCgo() || slices.ContainsFunc(foreign, needsCgo)) {
			t.Errorf("%s uses cgo", folder)
		}
		if slices.Contains(publicPackages, folder) && folder != "render" && slices.ContainsFunc(p.Deps, needsCgo) {
			t.Errorf("%s depends on a package that uses cgo", folder)
		}
	}
}

// A public type may be defined as an internal one that exports no fields, since that shows nothing of it.
func TestNoInternalTypeShowsInTheAPI(t *testing.T) {
	own, _ := listPackages(t, "0")
	positions := token.NewFileSet()
	for _, folder := range publicPackages {
		for _, name := range own[folder].GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(folder, name), nil, 0)
			check(t, err)
			internal := map[string]bool{}
			for _, spec := range file.Imports {
				importPath := strings.Trim(spec.Path.Value, `"`)
				internal[path.Base(importPath)] = strings.Contains(importPath, "/internal/")
			}
			ast.FileExports(file)
			ast.Inspect(file, func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.FuncDecl:
					n.Body = nil
				case *ast.ValueSpec:
					n.Values = nil
				case *ast.TypeSpec:
					_, defined := n.Type.(*ast.SelectorExpr)
					return !defined || n.Assign.IsValid()
				case *ast.SelectorExpr:
					if from, ok := n.X.(*ast.Ident); ok && internal[from.Name] {
						t.Errorf("%v shows %s.%s", positions.Position(n.Pos()), from.Name, n.Sel.Name)
					}
				}
				return true
			})
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
