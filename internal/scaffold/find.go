package scaffold

import (
	"os"
	"path/filepath"
)

// Where in a project its first test is written.
const (
	testDir  = "test/soak"
	testFile = testDir + "/soak_test.go"
)

// FindTest returns the folder of the test that Write has made for the module which dir is in, or "" if there is none.
// The result is relative if dir is.
func FindTest(dir string) string {
	root := findModule(dir)
	if root == "" || !exists(filepath.Join(root, testFile)) {
		return ""
	}
	return filepath.Join(root, testDir)
}

// findModule returns the nearest folder, from dir upwards, that has a go.mod, or "".
func findModule(dir string) string {
	for !exists(filepath.Join(dir, "go.mod")) {
		if absolute, err := filepath.Abs(dir); err != nil || absolute == filepath.Dir(absolute) {
			return ""
		}
		dir = filepath.Join(dir, "..")
	}
	return dir
}

// exists reports whether there is anything at path, even a broken link.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
