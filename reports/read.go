package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/transform"

	"github.com/soaksim/soaksim/internal/text"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/result"
)

// maxReportBytes is the size of the largest file that Read accepts. It leaves room for
// hundreds of runs that each list all the leaks they can, which takes about 250 kB a run.
const maxReportBytes = 256 << 20

// Read loads a report.json, given its path or that of its folder. It refuses
// one from a newer release, and one whose counts cannot be true.
func Read(path string) (*result.Report, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, jsonFile)
	}
	data, err := slurp(path)
	if err == nil {
		data, err = text.Decode(data, transform.Nop)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", escape.Line(path), withoutPath(err))
	}
	r, bad := decode(data)
	if bad != nil {
		line := 1 + bytes.Count(data[:min(bad.offset, int64(len(data)))], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: %s", escape.Line(path), line, escape.Clip(escape.Line(bad.cause), 400))
	}
	return r, nil
}

func slurp(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("larger than the limit of %d MiB for a report", maxReportBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > maxReportBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, maxReportBytes+1))
	if len(data) > maxReportBytes {
		return nil, tooLarge
	}
	return data, err
}

// A flaw is what is wrong with a report.json, and where.
type flaw struct {
	offset int64
	cause  string
}

func decode(data []byte) (*result.Report, *flaw) {
	// The version comes first, since a newer format may give the other fields other types.
	var header struct {
		FormatVersion int `json:"formatVersion"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, jsonFlaw(err)
	}
	switch version := header.FormatVersion; {
	case version < 1:
		return nil, &flaw{cause: "not a soaksim report: it has no formatVersion of 1 or more"}
	case version > result.FormatVersion:
		return nil, &flaw{locate(data, "formatVersion"), fmt.Sprintf(
			"formatVersion is %d, and this release reads up to %d: use a newer soaksim", version, result.FormatVersion)}
	}
	var r result.Report
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, jsonFlaw(err)
	}
	if bad := validate(&r); bad != nil {
		return nil, &flaw{locate(data, bad.path...), bad.Error()}
	}
	return &r, nil
}

func jsonFlaw(err error) *flaw {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &flaw{max(e.Offset-1, 0), "not valid JSON: " + e.Error()}
	}
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return &flaw{cause: err.Error()}
	case e.Field == "":
		return &flaw{e.Offset, "not a soaksim report: it is a JSON " + e.Value}
	}
	return &flaw{e.Offset, fmt.Sprintf("%s cannot be a JSON %s", e.Field, e.Value)}
}

// locate returns the offset of the value at a path of keys and indexes, or that
// of the last value on the way that is there.
func locate(data []byte, path ...string) int64 {
	d := json.NewDecoder(bytes.NewReader(data))
	var offset int64
	for _, want := range path {
		open, _ := d.Token()
		if open != json.Delim('{') && open != json.Delim('[') {
			break
		}
		if !seek(d, open == json.Delim('{'), want) {
			break
		}
		rest := data[d.InputOffset():]
		offset = int64(len(data) - len(bytes.TrimLeft(rest, ",: \t\r\n")))
	}
	return offset
}

// seek moves to the wanted member of the object or array that d has just opened.
func seek(d *json.Decoder, object bool, want string) bool {
	for i := 0; d.More(); i++ {
		key := json.Token(fmt.Sprint(i))
		if object {
			key, _ = d.Token()
		}
		if key == want {
			return true
		}
		if d.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return false
}
