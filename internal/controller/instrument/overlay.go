package instrument

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// writeOverlay writes edited copies of the files of the toolchain at goroot into dir, and returns the path
// of the file to give to go's -overlay flag. It writes nothing unless every edit fits.
func writeOverlay(goroot, dir string) (string, error) {
	edited := map[string]string{}
	for _, e := range edits {
		if err := e.apply(filepath.Join(goroot, "src"), edited); err != nil {
			return "", err
		}
	}
	copies := map[string]string{}
	for path, text := range edited {
		copies[path] = filepath.Join(dir, fmt.Sprintf("%d-%s", len(copies), filepath.Base(path)))
		if err := os.WriteFile(copies[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	list, err := json.Marshal(struct{ Replace map[string]string }{copies})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, list, 0o600)
}

// apply makes the edit in edited, which holds by path the text of each file under src that has been edited so far.
func (e edit) apply(src string, edited map[string]string) error {
	var matchPath, matchText string
	matches := 0
	for _, file := range e.files {
		path := filepath.Join(src, file)
		text, wasEdited := edited[path]
		if !wasEdited {
			data, err := os.ReadFile(path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			text = string(data)
		}
		if count := strings.Count(text, e.find); count > 0 {
			matches += count
			matchPath, matchText = path, text
		}
	}
	if matches != 1 {
		return fmt.Errorf("%s should have %q once, and has it %d times. That is edited so that %s",
			strings.Join(e.files, " or "), e.find, matches, e.reason)
	}
	edited[matchPath] = strings.Replace(matchText, e.find, strings.ReplaceAll(e.replace, "$0", e.find), 1) + e.add
	return nil
}
