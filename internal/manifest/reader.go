package manifest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// The first two limits are for one file, and the others for one call of Read.
const (
	maxFileBytes = 32 << 20
	// maxDocuments counts those that hold only comments too.
	maxDocuments = 20_000
	maxObjects   = 5000
	maxPaths     = 20_000
)

// A Reader reads manifests, and collects warnings about whatever it leaves out.
type Reader struct {
	files          fs.FS
	warnings       []string
	warned         map[string]bool
	namesGenerated int
	// skippedFolders get a warning in the end, unless one of filesRead is in them.
	skippedFolders, filesRead []string
	// found and visited are the objects and the paths that the call of Read under way has met.
	found   []Manifest
	visited map[string]bool
	// latest holds the documents of the file that was read last.
	latest []document
}

// NewReader returns a Reader of files, or of the disk if that is nil.
func NewReader(files fs.FS) *Reader {
	if files == nil {
		files = osFS{}
	}
	return &Reader{files: files, warned: map[string]bool{}, visited: map[string]bool{}}
}

// osFS is the operating system's file system. Unlike os.DirFS it takes every path
// that os.Open does, such as "../config/crd".
type osFS struct{}

func (osFS) Open(name string) (fs.File, error) { return os.Open(name) }

// Read returns the objects in some files and folders, each of which must hold at least one. A file that
// several of them lead to is read once. A CRD may lack its schemas until Manifest.Whole is called.
func (r *Reader) Read(paths ...string) ([]Manifest, error) {
	r.found, r.visited = nil, map[string]bool{}
	for _, name := range paths {
		before := len(r.found)
		if err := r.readPath(name); err != nil {
			return nil, err
		}
		// A path that adds nothing is empty, or repeats earlier ones.
		if len(r.found) == before {
			if err := checkNotEmpty(r.files, name); err != nil {
				return nil, err
			}
		}
	}
	return r.found, nil
}

// checkNotEmpty refuses a path that holds no manifest. The error says what was left out of it.
func checkNotEmpty(files fs.FS, name string) error {
	alone := NewReader(files)
	if err := alone.readPath(name); err != nil || len(alone.found) > 0 {
		return err
	}
	return errors.New(strings.Join(append([]string{Position{File: name}.String() + " holds no manifest"}, alone.Warnings()...), "\n  "))
}

// Warnf adds a warning, unless the same has been given before.
func (r *Reader) Warnf(at Position, format string, args ...any) {
	if warning := at.Errorf(format, args...).Error(); !r.warned[warning] {
		r.warned[warning] = true
		r.warnings = append(r.warnings, warning)
	}
}

// Warnings returns the warnings so far, each as "file:line: cause".
func (r *Reader) Warnings() []string { return slices.Concat(r.warnings, r.warningsOfSkippedFolders()) }

// readPath reads a file or a folder, unless that has been read already.
func (r *Reader) readPath(name string) error {
	if r.visited[path.Clean(name)] {
		return nil
	}
	if len(r.visited) == maxPaths {
		return Position{File: name}.Errorf("there are more than the limit of %d files and folders", maxPaths)
	}
	r.visited[path.Clean(name)] = true
	info, err := fs.Stat(r.files, name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return r.readFolder(name)
	}
	r.filesRead = append(r.filesRead, path.Clean(name))
	documents, err := r.parseFile(name)
	if err != nil {
		return err
	}
	for _, p := range documents {
		switch {
		case isKustomization(p):
			err = r.readResources(newKustomization(p))
		case !isKustomizeConfiguration(p):
			err = r.addObjects(p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// parseFile returns the documents in a file that are not empty.
func (r *Reader) parseFile(name string) ([]parsed, error) {
	documents, err := r.splitFile(name)
	if err != nil {
		return nil, err
	}

	var all []parsed
	for _, d := range documents {
		p, skimmed := r.skim(d)
		if !skimmed {
			p, err = d.parse()
		}
		if err != nil {
			return nil, err
		}
		if p.value != nil {
			r.warnOfRepeatedKey(p)
			all = append(all, p)
		}
	}
	return all, nil
}

// splitFile returns the text of each document in a file. It keeps the latest file's, since one may hold many CRDs.
func (r *Reader) splitFile(name string) ([]document, error) {
	if len(r.latest) > 0 && r.latest[0].start.File == name {
		return r.latest, nil
	}
	data, err := r.readBytes(name)
	if err != nil {
		return nil, err
	}
	documents, err := split(name, data)
	if err != nil {
		return nil, err
	}
	if len(documents) > maxDocuments {
		return nil, documents[maxDocuments].start.Errorf("the file has more than the limit of %d documents", maxDocuments)
	}
	r.latest = documents
	return documents, nil
}

func (r *Reader) readBytes(name string) ([]byte, error) {
	file, err := r.files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var buffer bytes.Buffer
	if info, err := file.Stat(); err == nil {
		buffer.Grow(int(min(info.Size(), maxFileBytes)) + bytes.MinRead)
	}
	_, err = buffer.ReadFrom(io.LimitReader(file, maxFileBytes+1))
	data := buffer.Bytes()
	if len(data) > maxFileBytes {
		return nil, Position{File: name}.Errorf("the file is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	return data, err
}

func (r *Reader) warnOfRepeatedKey(p parsed) {
	if p.tree == nil {
		return
	}
	if key := firstRepeatedKey(p.tree); key != nil {
		r.Warnf(Position{p.at.File, key.Line}, `%q is given again, so its earlier value is lost; between two objects, put "---"`, key.Value)
	}
}
