package files_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// changesFiles matches the calls that write, replace, delete or lock a file, by import path and name.
	changesFiles = regexp.MustCompile(`^(os\.(WriteFile|Create|CreateTemp|OpenFile|OpenRoot|Mkdir\w*|Remove\w*|Rename|` +
		`Link|Symlink|Truncate|Chmod|Chtimes|CopyFS)|io/ioutil\..*|` +
		`(syscall|golang.org/x/sys/unix)\.(Creat|Flock|(Mkdir|Unlink|Rename|Link|Symlink)(at2?)?|Rmdir|Truncate))$`)
	writingLibrary = regexp.MustCompile(`renameio|natefinch/atomic|gofrs/flock`)

	notTheProduct = []string{"internal/files", "internal/testing", "bench", "examples"}
)

func TestNoOtherPackageWritesFiles(t *testing.T) {
	const root = "../.."
	positions, checked := token.NewFileSet(), 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (base[0] == '.' || base == "testdata" || slices.Contains(notTheProduct, name)):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(positions, filepath.Join(root, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		checked++
		for _, node := range writesIn(file) {
			t.Errorf("%v changes a file by itself. Use internal/files", positions.Position(node.Pos()))
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

func writesIn(file *ast.File) (found []ast.Node) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		imports[path.Base(imported)] = imported
		if spec.Name != nil {
			imports[spec.Name.Name] = imported
		}
		if writingLibrary.MatchString(imported) {
			found = append(found, spec)
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpr:
			return !isAboutTheProcess(n)
		case *ast.SelectorExpr:
			if from, ok := n.X.(*ast.Ident); ok && changesFiles.MatchString(imports[from.Name]+"."+n.Sel.Name) {
				found = append(found, n)
			}
		}
		return true
	})
	return found
}

// isAboutTheProcess excuses a call whose first argument is a path under /proc, which is no file on disk.
func isAboutTheProcess(call *ast.CallExpr) bool {
	if len(call.Args) == 0 {
		return false
	}
	first, ok := call.Args[0].(*ast.BasicLit)
	return ok && strings.HasPrefix(first.Value, `"/proc/`)
}
