package reports

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/soaksim/soaksim/internal/text/escape"
)

// writeAtomically puts data at path in one step: a reader sees either the whole
// of the previous file or the whole of the new one.
func writeAtomically(path string, data []byte) error {
	if err := writeTempFile(path, data, (*renameio.PendingFile).CloseAtomicallyReplace); err != nil {
		return fmt.Errorf("cannot write %s: %w", escape.Path(path), withoutPath(err))
	}
	return nil
}

// checkWritable writes a byte to a temporary file in dir and flushes it, since
// permission bits say nothing of a disk that is read-only or full.
func checkWritable(dir string) error {
	return writeTempFile(filepath.Join(dir, "soaksim-probe"), []byte{0}, (*renameio.PendingFile).Sync)
}

// writeTempFile writes data to a temporary file beside path and calls finish. It
// then removes the file, unless finish has renamed it to path.
//
// The other users of a CI job must be able to read reports, so the file is always
// made like any new file of its folder: with mode 0666 less the umask, and with the
// group and ACL that the folder passes on. renameio.WriteFile would instead keep
// the mode of the file that it replaces.
func writeTempFile(path string, data []byte, finish func(*renameio.PendingFile) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = finish(file)
	}
	cleanupErr := file.Cleanup()
	return cmp.Or(err, cleanupErr)
}

// withoutPath returns the cause of a file system error without the path in it.
// A path may hold control characters, so callers add it themselves, escaped.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
