package scaffold

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A project is the Go module of a controller.
type project struct {
	dir, module, goMod string
	positions          *token.FileSet
	// files are its Go files, less tests and generated ones.
	files []sourceFile
}

// A sourceFile is a parsed Go file.
type sourceFile struct {
	*ast.File
	// dir is its folder within the project, with slashes.
	dir string
}

var (
	moduleLine  = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)
	majorSuffix = regexp.MustCompile(`/v\d+$`)
)

// readProject parses the module in a folder.
func readProject(dir string) (*project, error) {
	goMod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it has no go.mod; give the folder at the top of a kubebuilder project or of a Crossplane provider")
	}
	if err != nil {
		return nil, err
	}
	module := moduleLine.FindSubmatch(goMod)
	if module == nil {
		return nil, errors.New("its go.mod names no module")
	}
	p := &project{dir: dir, module: string(module[1]), goMod: string(goMod), positions: token.NewFileSet()}
	return p, fs.WalkDir(os.DirFS(dir), ".", p.visit)
}

// visit parses one file of the walk, or passes over a folder that holds none of the controller's code.
func (p *project) visit(name string, entry fs.DirEntry, err error) error {
	base := path.Base(name)
	isIgnored := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_")
	switch {
	case err != nil || name == ".":
		return err
	case entry.IsDir() && (isIgnored || slices.Contains([]string{"vendor", "testdata", "test", "hack", "bin"}, base) || p.has(name+"/go.mod")):
		return fs.SkipDir
	case entry.IsDir() || isIgnored || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(base, "zz_generated"):
		return nil
	}
	file, err := parser.ParseFile(p.positions, filepath.Join(p.dir, name), nil, parser.SkipObjectResolution)
	if err != nil {
		return fmt.Errorf("its Go does not parse: %w", err)
	}
	p.files = append(p.files, sourceFile{File: file, dir: path.Dir(name)})
	return nil
}

// has reports whether the project has a file or a folder.
func (p *project) has(name string) bool { return exists(filepath.Join(p.dir, name)) }

// importOf returns the path of the package that a file imports under a name, or "".
func (f sourceFile) importOf(name string) string {
	for _, spec := range f.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // It has parsed.
		// Without a name of its own, "example.test/api/v1" may be either v1 or api.
		isUsual := spec.Name == nil && (usualName(importPath) == name || path.Base(importPath) == name)
		if isUsual || (spec.Name != nil && spec.Name.Name == name) {
			return importPath
		}
	}
	return ""
}

// usualName returns the name that the package of an import path most likely has.
func usualName(importPath string) string {
	name := path.Base(strings.TrimSuffix(importPath, majorSuffix.FindString(importPath)))
	return strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go")
}

// nodes yields each node of one type in some files.
func nodes[N ast.Node](files ...sourceFile) iter.Seq2[sourceFile, N] {
	return func(yield func(sourceFile, N) bool) {
		for _, f := range files {
			for node := range ast.Preorder(f.File) {
				if wanted, is := node.(N); is && !yield(f, wanted) {
					return
				}
			}
		}
	}
}

// texts returns the project's string literals, other than imports and struct tags.
func (p *project) texts() []string {
	var all []string
	for _, f := range p.files {
		ast.Inspect(f.File, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ImportSpec, *ast.Field:
				return false
			case *ast.BasicLit:
				if text, err := strconv.Unquote(node.Value); err == nil {
					all = append(all, text)
				}
			}
			return true
		})
	}
	return all
}

// mainFiles returns the files of the package that makes a manager.
func (p *project) mainFiles() []sourceFile {
	for f, call := range nodes[*ast.CallExpr](p.files...) {
		if _, name := selected(call.Fun); name == "NewManager" {
			return slices.DeleteFunc(slices.Clone(p.files), func(other sourceFile) bool { return other.dir != f.dir })
		}
	}
	return nil
}

// selected returns the two names of an expression such as "ctrl.NewManager". The first is empty if more
// than a name stands before the dot, and both are if there is no dot.
func selected(e ast.Expr) (from, name string) {
	selector, isSelector := e.(*ast.SelectorExpr)
	if !isSelector {
		return "", ""
	}
	if ident, isName := selector.X.(*ast.Ident); isName {
		from = ident.Name
	}
	return from, selector.Sel.Name
}

// declares reports whether a file has a function or a variable of this name.
func (f sourceFile) declares(name string) bool {
	for _, spec := range nodes[*ast.ValueSpec](f) {
		if slices.ContainsFunc(spec.Names, func(ident *ast.Ident) bool { return ident.Name == name }) {
			return true
		}
	}
	return f.function(name) != nil
}

// function returns the file's function of this name, or nil.
func (f sourceFile) function(name string) *ast.FuncDecl {
	for _, decl := range nodes[*ast.FuncDecl](f) {
		if decl.Recv == nil && decl.Name.Name == name {
			return decl
		}
	}
	return nil
}
