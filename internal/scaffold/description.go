package scaffold

import (
	"cmp"
	"fmt"
	"go/ast"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// A host and a path are taken from the source only if they need no quotes in YAML.
	plainHost = regexp.MustCompile(`^[a-z0-9.-]+\.[a-z]+$`)
	plainPath = regexp.MustCompile(`^(/[\w.-]+)+`)
	// documentationHost matches the hosts of links that are meant for people.
	documentationHost = regexp.MustCompile(`^docs\.|(^|\.)(k8s\.io|kubernetes\.io|kubebuilder\.io|crossplane\.io|apache\.org)$|^github\.com$`)
	tokenHeader       = regexp.MustCompile(`^(?i:(x-)?idempotency-(key|token))$`)
)

// guessDescription returns a description with a collection for each kind. It takes the host, the paths and the names of a
// few things from the project's string literals, where those look the part.
func (p *project) guessDescription(kinds []kind) string {
	texts := p.texts()
	lines := []string{
		"# " + Mark + ": This is a guess at your cloud's API. Check it against the client, or write it with `soaksim describe OPENAPI`.",
		"apiVersion: soaksim/rest/v1",
	}
	if address := firstAddress(texts); address == nil {
		lines = append(lines, "# "+Mark+": Name the host that the client calls.", "hosts: [api.cloud.test]")
	} else {
		lines = append(lines, "hosts: ["+address.Hostname()+"]")
	}
	if i := slices.IndexFunc(texts, tokenHeader.MatchString); i >= 0 {
		lines = append(lines, "tokenHeader: "+texts[i])
	}
	lines = append(lines, "collections:")
	if len(kinds) == 0 {
		kinds = []kind{{Name: "Thing"}}
	}
	for _, k := range kinds {
		plural, singular := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.Name})
		path := collectionPath(texts, plural.Resource)
		lines = append(lines, "  - kind: "+singular.Resource,
			"    create: POST "+path, "    get: GET "+path+"/{id}", "    list: GET "+path,
			fmt.Sprintf("    update: %s %s/{id}", p.updateMethod(), path), "    delete: DELETE "+path+"/{id}")
		lines = append(lines, p.stateLines(texts)...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// firstAddress returns the first text that could be the address of a cloud, or nil.
func firstAddress(texts []string) *url.URL {
	for _, text := range texts {
		address, err := url.Parse(text)
		if err == nil && strings.HasPrefix(address.Scheme, "http") && plainHost.MatchString(address.Hostname()) && !documentationHost.MatchString(address.Hostname()) {
			return address
		}
	}
	return nil
}

// collectionPath returns the path of a collection: that of the cloud's address, and then of a text which leads to the plural.
func collectionPath(texts []string, plural string) string {
	base := ""
	if address := firstAddress(texts); address != nil {
		base = plainPath.FindString(address.Path)
	}
	for _, text := range slices.Concat([]string{base}, texts) {
		if before, _, leads := strings.Cut(plainPath.FindString(strings.TrimPrefix(text, "%s")), "/"+plural); leads {
			if text == base {
				base = ""
			}
			return base + before + "/" + plural
		}
	}
	return base + "/" + plural
}

// updateMethod returns PUT if the project sends that and no PATCH.
func (p *project) updateMethod() string {
	methods := p.texts()
	for _, selector := range nodes[*ast.SelectorExpr](p.files...) {
		if from, name := selected(selector); from == "http" {
			methods = append(methods, strings.ToUpper(strings.TrimPrefix(name, "Method")))
		}
	}
	return cmp.Or(firstOf([]string{"PATCH", "PUT"}, methods), "PATCH")
}

// stateLines returns the lines for a state, if a struct of the client has one.
func (p *project) stateLines(texts []string) []string {
	var fields, words []string
	for f, s := range nodes[*ast.StructType](p.files...) {
		if !isAPIFolder(f.dir) {
			fields = append(fields, jsonFields(s)...)
		}
	}
	for _, word := range readyWords {
		words = append(words, strings.ToLower(word), strings.ToUpper(word))
	}
	field, word := firstOf([]string{"state", "status"}, fields), firstOf(words, texts)
	switch {
	case field == "":
		return nil
	case word == "" || word == "ready":
		return []string{"    stateField: " + field}
	}
	return []string{"    stateField: " + field, "    states: {ready: " + word + "}"}
}
