package manifest

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	manifestName = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)
	// derivedName matches the name of a template or a backup of a manifest, such as "db.yaml.tmpl".
	derivedName = regexp.MustCompile(`(?i)\.(ya?ml|json)\.`)
)

// readFolder reads the YAML and JSON files that are directly in a folder, and then what its kustomization lists.
func (r *Reader) readFolder(folder string) error {
	entries, err := fs.ReadDir(r.files, folder)
	if err != nil {
		return err
	}
	k := r.kustomizationAmong(folder, entries)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		isHidden := strings.HasPrefix(entry.Name(), ".")
		switch {
		case slices.Contains(kustomizationNames, entry.Name()) || k.mentions(name):
		case entry.IsDir():
			// A kustomization says which folders count.
			if k == nil && !isHidden && r.holdsManifestFiles(name) {
				r.skippedFolders = append(r.skippedFolders, name)
			}
		case !manifestName.MatchString(name):
			if !isHidden && derivedName.MatchString(entry.Name()) {
				r.Warnf(Position{File: name}, "not read, since its name does not end in .yaml, .yml or .json")
			}
		case isHidden && !r.holdsOnlyObjects(name):
			r.Warnf(Position{File: name}, "not read, since it is a hidden file and no valid manifest")
		default:
			err = r.readPath(name)
		}
		if err != nil {
			return err
		}
	}
	if k == nil {
		return nil
	}
	return r.readResources(k)
}

// holdsOnlyObjects reports whether a file can be read as objects, unlike the files that editors and macOS leave behind.
func (r *Reader) holdsOnlyObjects(file string) bool {
	trial := NewReader(r.files)
	documents, err := trial.parseFile(file)
	return err == nil && !slices.ContainsFunc(documents, func(p parsed) bool { return trial.addObjects(p) != nil })
}

// holdsManifestFiles reports whether there is a YAML or JSON file anywhere under a folder.
func (r *Reader) holdsManifestFiles(folder string) bool {
	found := false
	// What cannot be listed counts as empty.
	_ = fs.WalkDir(r.files, folder, func(name string, _ fs.DirEntry, _ error) error {
		if manifestName.MatchString(name) {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// warningsOfSkippedFolders names the folders that were passed over, and from which no other path has had anything read.
func (r *Reader) warningsOfSkippedFolders() []string {
	var warnings []string
	for _, folder := range r.skippedFolders {
		warning := Position{File: folder}.Errorf("not read, since it is a folder within a folder; name it too, or list it in a kustomization").Error()
		wasRead := slices.ContainsFunc(r.filesRead, func(file string) bool { return strings.HasPrefix(file, folder+"/") })
		if !wasRead && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
