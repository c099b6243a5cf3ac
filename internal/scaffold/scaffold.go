// Package scaffold writes the first soak test of a project, from what its source and manifests show. It
// compiles nothing, so all that it finds is a guess. What it cannot find it marks, for a person to fill in.
package scaffold

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
)

// Mark begins each comment about something that a person has to check.
const Mark = "TODO(soaksim)"

//go:embed soak_test.go.tmpl
var testTemplate string

// A Result says what Write has done.
type Result struct {
	// Written and Kept name the files that were made, and those that were there already, relative to the project.
	Written, Kept []string
	// Marks has "file:line: text" for each mark in the files that were made.
	Marks []string
	// LacksCRDs is set if the project has yet to generate them, and LacksSoaksim if its module does not require soaksim.
	LacksCRDs, LacksSoaksim bool
}

// A test is the data of testTemplate.
type test struct {
	Name string
	// Imports holds the name of each imported path.
	Imports map[string]string
	// SchemeAdders are functions such as "dbv1.AddToScheme".
	SchemeAdders []string
	// Manager is what Setup calls the manager, and Setup has that function's statements.
	Manager string
	Setup   []string
	// Fields are more lines of the target.
	Fields []string
	Kinds  []kind
	// Marks are about the target as a whole.
	Marks []string
}

// Write reads the kubebuilder project or the Crossplane provider in a folder, and writes its first test. description is the
// text of its cloud's description, or "" to have one guessed. It replaces no file.
func Write(dir, description string) (Result, error) {
	p, err := readProject(dir)
	if err != nil {
		return Result{}, err
	}
	t := &test{Name: path.Base(strings.TrimSuffix(p.module, majorSuffix.FindString(p.module))), Imports: map[string]string{}, Manager: "mgr"}
	t.addFixedImports()
	p.addScheme(t)
	result := Result{LacksSoaksim: !strings.Contains(p.goMod, "github.com/soaksim/soaksim ")}
	if p.isProvider() {
		p.describeProvider(t)
	} else if err := p.describeOperator(t); err != nil {
		return Result{}, err
	}
	result.LacksCRDs = !p.addCRDs(t)
	source, err := t.render()
	if err != nil {
		return result, err
	}
	if description == "" {
		description = p.guessDescription(t.Kinds)
	}
	return result, errors.Join(
		result.add(dir, testFile, source),
		result.add(dir, testDir+"/cloud.yaml", description),
		result.add(dir, testDir+"/accepted.txt", "# The causes that are known and do not fail the audit. Copy their lines from out/causes.txt.\n"),
	)
}

// render returns the source of the test.
func (t *test) render() (string, error) {
	var source bytes.Buffer
	functions := template.FuncMap{"mark": func() string { return Mark }, "quote": strconv.Quote, "imports": t.importGroups}
	if err := template.Must(template.New("test").Funcs(functions).Parse(testTemplate)).Execute(&source, t); err != nil {
		return "", err
	}
	formatted, err := format.Source(source.Bytes())
	return string(formatted), err
}

// add writes a file unless there is one of that name, and notes which it was.
func (r *Result) add(dir, name, text string) error {
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		r.Kept = append(r.Kept, name)
		return nil
	}
	if err != nil {
		return err
	}
	_, err = out.WriteString(text)
	r.Written = append(r.Written, name)
	for i, line := range strings.Split(text, "\n") {
		if _, remark, marked := strings.Cut(line, Mark+": "); marked {
			r.Marks = append(r.Marks, fmt.Sprintf("%s:%d: %s", name, i+1, remark))
		}
	}
	return errors.Join(err, out.Close())
}
