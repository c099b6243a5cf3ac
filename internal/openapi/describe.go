// Package openapi writes a first description of a REST API, for package rest, from the API's OpenAPI
// specification. Only the command imports it, so that users' tests do not link an OpenAPI library.
//
// A specification gives paths and shapes, but not what they mean. So much of this package goes by the
// names that APIs tend to use, and marks what it takes from them as a guess.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/soaksim/soaksim/fakecloud/rest"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/yamltree"
)

// A Description is what Describe has made of a specification.
type Description struct {
	// Text is the YAML file.
	Text string
	// Collections counts those that it has, and LeftOut the operations of the specification that it lacks.
	Collections, LeftOut int
	// TooLarge is set if the file is beyond what package rest loads.
	TooLarge bool
}

// ErrNoCollection is returned with a Description that only says why nothing could be paired.
var ErrNoCollection = errors.New("no collection was found: one needs a GET and a DELETE of /things/{id}, and a POST of /things or a PUT")

// A describer holds what is known of one specification.
type describer struct {
	doc       *openapi3.T
	endpoints []*endpoint
	byShape   map[string]*endpoint
	skipped   map[string]string
	only      string

	collections []*collection
	// byItem holds each collection by the shape of the path of one of its resources.
	byItem map[string]*collection
	// operations is nil if the API has none to poll.
	operations *operations
	// versioned is set if every path starts with a parameter that only names a version of the API.
	versioned bool

	// These are filled in anew each time that the description is written.
	covered map[*method]bool
	scopes  map[string]bool
}

// Describe returns the description of the specification in a file. With only, it has just the collections whose
// paths contain that text, and their parents.
func Describe(path, only string) (Description, error) {
	doc, skipped, err := load(path)
	if err != nil {
		return Description{}, err
	}
	d := &describer{doc: doc, endpoints: endpointsOf(doc), byShape: map[string]*endpoint{}, skipped: skipped, only: strings.ToLower(only)}
	for _, e := range d.endpoints {
		d.byShape[e.shape] = cmp.Or(d.byShape[e.shape], e)
	}
	if only != "" && !slices.ContainsFunc(d.endpoints, d.isWanted) {
		return Description{}, fmt.Errorf("%s: no path contains %q", path, only)
	}
	d.versioned = len(d.endpoints) > 0 && !slices.ContainsFunc(d.endpoints, func(e *endpoint) bool { return !startsWithVersion(e) })
	d.operations = d.findOperations()
	d.pairCollections()
	for {
		description, firstLines := d.write()
		switch {
		case description.Collections == 0:
			return description, fmt.Errorf("%s: %w", path, ErrNoCollection)
		case description.TooLarge:
			return description, nil
		}
		_, err := rest.Parse("", []byte(description.Text))
		if err == nil {
			return description, nil
		}
		if !d.dropRefused(err, firstLines) {
			return description, fmt.Errorf("%s: the description needs mending before it loads, at line%w", path, err)
		}
	}
}

func (d *describer) isWanted(e *endpoint) bool {
	return strings.Contains(strings.ToLower(e.path), d.only)
}

var mistakeAtLine = regexp.MustCompile(`(?m)^:(\d+): (.*)$`)

// dropRefused leaves out each collection in which package rest has found a mistake, so that one odd corner of an API
// does not spoil the whole. firstLines holds the line at which each starts. It reports whether there was any.
func (d *describer) dropRefused(err error, firstLines []int) bool {
	dropped := false
	for _, match := range mistakeAtLine.FindAllStringSubmatch(err.Error(), -1) {
		line, _ := strconv.Atoi(match[1])
		if i, _ := slices.BinarySearch(firstLines, line+1); i > 0 {
			d.collections[i-1].whyNot = "it could not be described: " + match[2]
			dropped = true
		}
	}
	d.dropUnpaired()
	return dropped
}

// write returns the description, and the line at which each collection starts.
func (d *describer) write() (description Description, firstLines []int) {
	d.covered, d.scopes = map[*method]bool{}, map[string]bool{}
	usualPaging := d.usualPaging()
	var collections []section
	for _, c := range d.collections {
		collections = append(collections, d.describeCollection(c, usualPaging))
	}
	var file section
	file.comment("Made by `soaksim describe`. Review each guess, and then add what no specification says: which names are unique,")
	file.comment("which deletes cascade, and which fields refer to other resources. The format is in soaksim's docs/rest.md.")
	file = append(file, "apiVersion: soaksim/rest/v1")
	operations := d.describeOperations()
	d.describeAPI(&file)
	file.nest("paging", usualPaging)
	file.nest("operations", operations)
	file = append(file, "", "collections:")
	for _, c := range collections {
		firstLines = append(firstLines, len(file)+1)
		var item section
		item.item(c)
		for _, line := range item {
			file = append(file, "  "+line)
		}
		file = append(file, "")
	}
	description.LeftOut = d.listLeftOut(&file)
	description.Text = strings.TrimRight(strings.Join(file, "\n"), "\n") + "\n"
	description.Collections = len(collections)
	description.TooLarge = len(description.Text) > yamltree.MaxBytes
	return description, firstLines
}

// listLeftOut adds the operations that the description lacks, and the references that were not followed. It returns
// the number of the former.
func (d *describer) listLeftOut(file *section) int {
	byReason := map[string][]string{}
	count := 0
	for _, e := range d.endpoints {
		for _, verb := range slices.Sorted(maps.Keys(e.methods)) {
			if m := e.methods[verb]; !d.covered[m] && d.isWanted(e) {
				why := cmp.Or(m.whyNot, "it belongs to no collection that can be created, read and deleted")
				byReason[why] = append(byReason[why], verb+" "+e.path)
				count++
			}
		}
	}
	if count > 0 {
		file.comment("Left out. A request for any of these leaves a run undecided, and is named.")
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		*file = append(*file, "#", "# Because "+escape.Line(why)+":")
		for _, operation := range byReason[why] {
			file.comment("  %s", operation)
		}
	}
	if len(d.skipped) > 0 {
		*file = append(*file, "#", "# References that were not followed, so that the above may lack fields and parameters:")
	}
	for _, ref := range slices.Sorted(maps.Keys(d.skipped)) {
		file.comment("  %s: %s", ref, d.skipped[ref])
	}
	return count
}
