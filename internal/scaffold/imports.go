package scaffold

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// addFixedImports adds what the template itself refers to.
func (t *test) addFixedImports() {
	for _, importPath := range []string{
		"testing", "k8s.io/apimachinery/pkg/runtime", "sigs.k8s.io/controller-runtime/pkg/manager",
		"github.com/soaksim/soaksim/fakecloud/rest", "github.com/soaksim/soaksim/soak", "github.com/soaksim/soaksim/soaktest",
	} {
		t.use(importPath, path.Base(importPath))
	}
	t.use("k8s.io/apimachinery/pkg/util/runtime", "utilruntime")
}

// importGroups returns the test's import lines, with the standard library's apart.
func (t *test) importGroups() string {
	var standard, others []string
	for _, importPath := range slices.Sorted(maps.Keys(t.Imports)) {
		line := strconv.Quote(importPath)
		if name := t.Imports[importPath]; name != path.Base(importPath) {
			line = name + " " + line
		}
		if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
			others = append(others, line)
		} else {
			standard = append(standard, line)
		}
	}
	return strings.Join(standard, "\n") + "\n\n" + strings.Join(others, "\n")
}

// use has the test import a package, and returns the name under which it does. That is wanted, unless the
// package or the name has been taken.
func (t *test) use(importPath, wanted string) string {
	if name, imported := t.Imports[importPath]; imported {
		return name
	}
	name := wanted
	for n := 2; slices.Contains(slices.Collect(maps.Values(t.Imports)), name); n++ {
		name = wanted + strconv.Itoa(n)
	}
	t.Imports[importPath] = name
	return name
}
