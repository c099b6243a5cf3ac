package scaffold

import (
	"go/ast"
	"go/printer"
	"go/types"
	"slices"
	"strings"
)

// background stands in for the context of main, which ends at a signal. No name in Go can be the same.
const background = "<background>"

// A copier copies statements from main into the test's set-up function, each after the definitions that it needs.
type copier struct {
	project *project
	test    *test
	// definitions holds how main gives each of its variables and constants its first value.
	definitions map[string]definition
	// copied holds the names that are defined in the test, or are about to be.
	copied map[string]bool
}

// copySetup adds a call of SetupWithManager to the test, or a mark if it needs something that only main has.
func (c *copier) copySetup(f sourceFile, call *ast.CallExpr) {
	c.dropFieldsOfMain(f, call)
	if missing := c.missingIn(f, call, nil); missing != "" {
		c.mark("Only main has " + missing + ", so add this controller yourself: " + strings.Join(strings.Fields(c.print(call)), " "))
		return
	}
	text := c.prepare(f, call)
	c.test.Setup = append(c.test.Setup, "if err := "+text+"; err != nil {\nreturn err\n}")
}

func (c *copier) mark(text string) { c.test.Setup = append(c.test.Setup, "// "+Mark+": "+text) }

// dropFieldsOfMain takes out of the struct literals in an expression, and in the definitions that it needs, each
// field whose value cannot be copied. It leaves a mark for each.
func (c *copier) dropFieldsOfMain(f sourceFile, e ast.Expr, visited ...string) {
	for node := range ast.Preorder(e) {
		if literal, isLiteral := node.(*ast.CompositeLit); isLiteral {
			literal.Elts = slices.DeleteFunc(literal.Elts, func(element ast.Expr) bool {
				field, isField := element.(*ast.KeyValueExpr)
				missing := c.missingIn(f, element, nil)
				if isField && missing != "" {
					c.mark("Set the field " + types.ExprString(field.Key) + " below. Its value needs " + missing + ", which only main has.")
				}
				return isField && missing != ""
			})
		}
	}
	for _, name := range freeNames(e) {
		if d := c.definitions[name.Name]; d.value != nil && !slices.Contains(visited, name.Name) {
			c.dropFieldsOfMain(d.file, d.value, append(visited, name.Name)...)
		}
	}
}

// missingIn returns a name that an expression needs and that cannot be copied, such as that of a function in main, or "".
func (c *copier) missingIn(f sourceFile, e ast.Expr, needing []string) string {
	for _, ident := range freeNames(e) {
		name := ident.Name
		d, defined := c.definitions[name]
		switch {
		case name == c.test.Manager || name == background:
		case defined && !slices.Contains(needing, name):
			for _, part := range []ast.Expr{d.declaredType, d.value} {
				if missing := c.missingIn(d.file, part, append(needing, name)); missing != "" {
					return missing
				}
			}
		case f.importOf(name) == "" && types.Universe.Lookup(name) == nil:
			return name
		}
	}
	return ""
}

// prepare adds the imports and the definitions that an expression needs, and returns its text. The expression may be nil.
func (c *copier) prepare(f sourceFile, e ast.Expr) string {
	if e == nil {
		return ""
	}
	for _, ident := range freeNames(e) {
		d, defined := c.definitions[ident.Name]
		switch {
		case ident.Name == background:
			ident.Name = c.test.use("context", "context") + ".Background()"
		case defined && !c.copied[ident.Name]:
			c.define(d)
		case !defined && f.importOf(ident.Name) != "":
			ident.Name = c.test.use(f.importOf(ident.Name), ident.Name)
		}
	}
	text := c.print(e)
	if strings.Contains(text, "Getenv(") || strings.Contains(text, "LookupEnv(") {
		c.mark("This reads the environment. Put a dummy value in its place.")
	}
	return text
}

// define adds a definition to the test.
func (c *copier) define(d definition) {
	name := d.names[0]
	c.copied[name] = true
	declaredType, value := c.prepare(d.file, d.declaredType), c.prepare(d.file, d.value)
	var statement string
	switch {
	case value == "":
		c.mark("Give " + name + " the value that it has in main.")
		statement = "var " + name + " " + declaredType
	case d.isConstant:
		statement = "const " + name + " " + declaredType + " = " + value
	case declaredType != "":
		statement = "var " + name + " " + declaredType + " = " + value
	case d.names[len(d.names)-1] == "err":
		statement = name + strings.Repeat(", _", len(d.names)-2) + ", err := " + value + "\nif err != nil {\nreturn err\n}"
	default:
		statement = name + strings.Repeat(", _", len(d.names)-1) + " := " + value
	}
	c.test.Setup = append(c.test.Setup, statement)
}

func (c *copier) print(e ast.Expr) string {
	var text strings.Builder
	_ = printer.Fprint(&text, c.project.positions, e) // A strings.Builder cannot fail.
	return text.String()
}

// freeNames returns the names in an expression that stand for something outside it, and so not those of fields. The
// expression may be nil. The variables of a function literal are among them, so one that has any is not copied.
func freeNames(e ast.Node) []*ast.Ident {
	if e == nil {
		return nil
	}
	var names []*ast.Ident
	fields := map[ast.Node]bool{}
	for node := range ast.Preorder(e) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			fields[node.Sel] = true
		case *ast.KeyValueExpr:
			fields[node.Key] = true
		case *ast.Ident:
			if !fields[node] {
				names = append(names, node)
			}
		}
	}
	return names
}
