package scaffold

import (
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A kind is one kind of the test's objects.
type kind struct {
	Name string
	// Lines are the other fields of its soak.Kind, and marks. A provider's kinds have none.
	Lines []string
}

// DescribesKinds reports whether the target needs Kinds.
func (t *test) DescribesKinds() bool { return len(t.Kinds) > 0 && len(t.Kinds[0].Lines) > 0 }

// ReadsConditions reports whether any kind needs the function hasCondition.
func (t *test) ReadsConditions() bool {
	return slices.ContainsFunc(t.Kinds, func(k kind) bool { return strings.Contains(strings.Join(k.Lines, ""), "hasCondition(") })
}

// readyWords are what controllers and clouds call a thing that works, in the order of likelihood.
var readyWords = []string{"Ready", "Available", "Running", "Active", "Provisioned", "Succeeded"}

// describeKind guesses where an operator's kind keeps its ID, and how it says that it is ready.
func (p *project) describeKind(t *test, name string) kind {
	fields := jsonFields(p.structOf(name + "Status"))
	return kind{Name: name, Lines: slices.Concat(idLines(name, fields), p.readyLines(t, fields))}
}

// idLines returns the lines that say which field of the status holds the ID.
func idLines(kind string, fields []string) []string {
	isNamed := func(field string) bool {
		return slices.Contains([]string{"id", strings.ToLower(kind) + "id", "externalid"}, strings.ToLower(field))
	}
	candidates := slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		return !isNamed(field) && !strings.HasSuffix(field, "ID") && !strings.HasSuffix(field, "Id") && !strings.EqualFold(field, "arn")
	})
	if len(candidates) == 0 {
		return []string{"// " + Mark + ": No field of the status looks like an ID. Say where it is kept; `go doc` of soak.Kind lists the ways.", `Field: "status.id",`}
	}
	line := "Field: " + strconv.Quote("status."+candidates[max(0, slices.IndexFunc(candidates, isNamed))]) + ","
	if len(candidates) > 1 {
		return []string{"// " + Mark + ": The status has several IDs. If it makes several resources, list them in Parts.", line}
	}
	return []string{line}
}

// readyLines returns the lines that say how an object shows that it is ready. There are none if it has a Ready condition.
func (p *project) readyLines(t *test, fields []string) []string {
	function := func(body string, args ...any) []string {
		t.use("k8s.io/apimachinery/pkg/apis/meta/v1/unstructured", "unstructured")
		return []string{"Ready: func(o *unstructured.Unstructured) bool {" + fmt.Sprintf(body, args...) + "},"}
	}
	condition, phase := firstOf(readyWords, p.conditionTypes()), firstOf(readyWords, p.texts())
	phaseField := firstOf([]string{"phase", "state"}, fields)
	switch {
	case condition == "Ready":
		return nil
	case condition != "":
		return function(" return hasCondition(o, %q) ", condition)
	case slices.Contains(fields, "ready"):
		return function("\nready, _, _ := unstructured.NestedBool(o.Object, \"status\", \"ready\")\nreturn ready\n")
	case phaseField != "" && phase != "":
		mark := "// " + Mark + ": Check that this is how it says that it is ready."
		return append([]string{mark}, function("\nphase, _, _ := unstructured.NestedString(o.Object, \"status\", %q)\nreturn phase == %q\n", phaseField, phase)...)
	}
	return []string{"// " + Mark + ": Unless it has a Ready condition, add a function Ready that says when it is."}
}

// firstOf returns the first of some words that is among others, or "".
func firstOf(words, among []string) string {
	for _, word := range words {
		if slices.Contains(among, word) {
			return word
		}
	}
	return ""
}

// conditionTypes returns the texts that the project gives to a field called Type, directly or through a constant.
func (p *project) conditionTypes() []string {
	constants := map[string]ast.Expr{}
	for _, spec := range nodes[*ast.ValueSpec](p.files...) {
		for i, value := range spec.Values {
			constants[spec.Names[i].Name] = value
		}
	}
	var types []string
	for _, field := range nodes[*ast.KeyValueExpr](p.files...) {
		if key, isName := field.Key.(*ast.Ident); !isName || key.Name != "Type" {
			continue
		}
		for node := range ast.Preorder(field.Value) {
			if name, isName := node.(*ast.Ident); isName && constants[name.Name] != nil {
				node = constants[name.Name]
			}
			if literal, isLiteral := node.(*ast.BasicLit); isLiteral {
				types = append(types, strings.Trim(literal.Value, "\"`"))
			}
		}
	}
	return types
}

// structOf returns the project's struct type of this name that has Kubernetes' JSON names, or nil. A client of
// the cloud may have a type of the same name, so those in a folder called api or apis are preferred.
func (p *project) structOf(name string) *ast.StructType {
	var found *ast.StructType
	for f, spec := range nodes[*ast.TypeSpec](p.files...) {
		if fields, isStruct := spec.Type.(*ast.StructType); isStruct && spec.Name.Name == name && (found == nil || isAPIFolder(f.dir)) {
			found = fields
		}
	}
	return found
}

func isAPIFolder(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool { return part == "api" || part == "apis" })
}

// jsonFields returns the JSON names of a struct's fields. The struct may be nil.
func jsonFields(s *ast.StructType) []string {
	if s == nil {
		return nil
	}
	var names []string
	for _, field := range s.Fields.List {
		if field.Tag != nil {
			name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}
