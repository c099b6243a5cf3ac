package reports

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/transform"

	"github.com/soaksim/soaksim/internal/text"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/result"
)

const (
	// maxReportBytes is the size of the largest file that Read accepts. It leaves room for
	// hundreds of runs that each list all the leaks they can, which takes about 250 kB a run.
	maxReportBytes = 256 << 20
	// maxCauseLength bounds, in characters, the cause in an error, which may quote the file.
	maxCauseLength = 400
)

// Read loads a report.json, given its path or that of its folder. The file is UTF-8,
// or UTF-16 with a byte order mark. Read refuses a report from a newer release, and
// one whose counts cannot be true.
func Read(path string) (*result.Report, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, jsonFile)
	}
	data, err := readLimited(path, maxReportBytes, "a report")
	if err == nil {
		data, err = text.Decode(data, transform.Nop)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", escape.Line(path), withoutPath(err))
	}
	report, decodeErr := decodeReport(data)
	if decodeErr != nil {
		cause := escape.Clip(escape.Line(decodeErr.cause), maxCauseLength)
		return nil, fmt.Errorf("%s:%d: %s", escape.Line(path), lineAt(data, decodeErr.offset), cause)
	}
	return report, nil
}

// readLimited returns the contents of a file, or an error if it is larger than the limit for what it holds.
func readLimited(path string, limit int64, what string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("larger than the limit of %d MiB for %s", limit>>20, what)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	// A pipe does not tell its size in advance, so the read itself is limited too.
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}

// lineAt returns the number, from 1, of the line that holds the byte at offset.
func lineAt(data []byte, offset int64) int {
	before := data[:min(offset, int64(len(data)))]
	return 1 + bytes.Count(before, []byte("\n"))
}
