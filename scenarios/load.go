package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// catalogue holds the built-in scenarios. The one called NAME is in the file NAME.yaml.
//
//go:embed *.yaml
var catalogue embed.FS

// Load reads scenarios from files, folders and the catalogue, and validates every
// run of each. With no refs it reads the whole catalogue.
//
// A folder stands for its *.yaml, *.yml and *.json files, sorted, but not its
// hidden files or its subfolders. A file wins over a catalogue name, and a catalogue
// name over a folder, unless that is written with a slash. A file that is named
// twice counts once, but two scenarios cannot share a name.
func Load(refs ...string) ([]*Scenario, error) {
	var l loader
	if len(refs) == 0 {
		refs = catalogueNames()
		l.onlyCatalogue = true
	}
	for _, ref := range refs {
		l.errs.add(l.load(ref))
	}
	return requireUniqueNames(l.scenarios, &l.errs)
}

// A loader collects the scenarios and the errors of one call of Load.
type loader struct {
	// onlyCatalogue keeps a file in the current folder from hiding a catalogue name.
	onlyCatalogue bool
	scenarios     []*Scenario
	errs          errorList
	// names and files list the catalogue entries and the files that have been read already.
	names []string
	files []fs.FileInfo
}

func catalogueNames() []string {
	// The pattern is well formed, which is all that Glob can fail on.
	names, _ := fs.Glob(catalogue, "*.yaml")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	slices.Sort(names)
	return names
}

// load reads one argument of Load, which names a file, a catalogue entry or a folder.
func (l *loader) load(ref string) error {
	info, err := os.Stat(ref)
	switch {
	case err == nil && !info.IsDir() && !l.onlyCatalogue:
		return l.loadFile(ref, info)
	case slices.Contains(catalogueNames(), ref):
		return l.loadBuiltIn(ref)
	case err == nil:
		return l.loadFolder(ref)
	case !errors.Is(err, fs.ErrNotExist):
		return pathError(ref, err)
	}
	return fmt.Errorf("%s: no such file or folder, and %w", ref, unknownNameError("catalogue name", filepath.Base(ref), catalogueNames()))
}

func (l *loader) loadBuiltIn(name string) error {
	if slices.Contains(l.names, name) {
		return nil
	}
	l.names = append(l.names, name)
	data, err := catalogue.ReadFile(name + ".yaml")
	if err == nil {
		l.scenarios = append(l.scenarios, parse(name+".yaml", data, &l.errs)...)
	}
	return err
}

func (l *loader) loadFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return pathError(dir, err)
	}
	found := false
	for _, entry := range entries {
		// Editors and archivers leave hidden files such as "._a.yaml" next to real ones.
		name := strings.ToLower(entry.Name())
		if strings.HasPrefix(name, ".") || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil:
			found = true
			l.errs.add(pathError(path, err))
		case info.Mode().IsRegular():
			found = true
			l.errs.add(l.loadFile(path, info))
		}
	}
	if !found {
		return fmt.Errorf("%s: the folder holds no *.yaml, *.yml or *.json file", dir)
	}
	return nil
}

func (l *loader) loadFile(path string, info fs.FileInfo) error {
	if slices.ContainsFunc(l.files, func(read fs.FileInfo) bool { return os.SameFile(read, info) }) {
		return nil
	}
	l.files = append(l.files, info)
	f, err := os.Open(path)
	if err != nil {
		return pathError(path, err)
	}
	defer f.Close()
	// One byte over the limit is enough for the parser to refuse the file.
	data, err := io.ReadAll(io.LimitReader(f, yamltree.MaxBytes+1))
	if err != nil {
		return pathError(path, err)
	}
	l.scenarios = append(l.scenarios, parse(path, data, &l.errs)...)
	return nil
}

// pathError drops the name of the system call, which tells a user nothing.
func pathError(path string, err error) error {
	if wrapper, ok := errors.AsType[*fs.PathError](err); ok {
		err = wrapper.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
