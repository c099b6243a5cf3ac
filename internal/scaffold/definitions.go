package scaffold

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A definition is the value that main gives to some names.
type definition struct {
	file  sourceFile
	names []string
	// Either may be nil.
	declaredType, value ast.Expr
	isConstant          bool
}

func newCopier(p *project, t *test) *copier {
	c := &copier{project: p, test: t, definitions: map[string]definition{}, copied: map[string]bool{}}
	for f, node := range nodes[ast.Node](p.mainFiles()...) {
		switch node := node.(type) {
		case *ast.GenDecl:
			c.noteDeclaration(f, node)
		case *ast.AssignStmt:
			c.noteAssignment(f, node)
		case *ast.CallExpr:
			c.noteFlagVariable(node)
		}
	}
	for f, call := range nodes[*ast.CallExpr](p.mainFiles()...) {
		for _, declaring := range p.mainFiles() {
			if called := declaring.function(types.ExprString(call.Fun)); called != nil {
				c.noteArguments(f, call, called)
			}
		}
	}
	return c
}

// noteArguments defines the parameters of one of main's functions as the arguments of a call of it. All definitions end up
// in one function of the test, so a parameter whose name is taken gets another.
func (c *copier) noteArguments(f sourceFile, call *ast.CallExpr, called *ast.FuncDecl) {
	var parameters []string
	for _, field := range called.Type.Params.List {
		for _, name := range field.Names {
			parameters = append(parameters, name.Name)
		}
	}
	for i, name := range parameters[:min(len(parameters), len(call.Args))] {
		if types.ExprString(call.Args[i]) == name {
			continue
		}
		unique := name
		if _, taken := c.definitions[name]; taken {
			unique += "Value"
		}
		for _, ident := range freeNames(called.Body) {
			if ident.Name == name {
				ident.Name = unique
			}
		}
		c.definitions[unique] = definition{file: f, names: []string{unique}, value: call.Args[i]}
	}
}

func (c *copier) noteDeclaration(f sourceFile, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		values, _ := spec.(*ast.ValueSpec)
		if values == nil {
			continue
		}
		for i, name := range values.Names {
			d := definition{file: f, names: []string{name.Name}, declaredType: values.Type, isConstant: decl.Tok == token.CONST}
			if len(values.Values) == len(values.Names) {
				d.value = withFlagDefault(values.Values[i])
			}
			c.definitions[name.Name] = d
		}
	}
}

func (c *copier) noteAssignment(f sourceFile, assignment *ast.AssignStmt) {
	if assignment.Tok != token.DEFINE || len(assignment.Rhs) != 1 || types.ExprString(assignment.Lhs[0]) == "err" {
		return
	}
	d := definition{file: f, value: withFlagDefault(assignment.Rhs[0])}
	for _, name := range assignment.Lhs {
		d.names = append(d.names, types.ExprString(name))
	}
	if call, isCall := d.value.(*ast.CallExpr); isCall {
		switch _, function := selected(call.Fun); function {
		case "NewManager":
			c.test.Manager = d.names[0]
			return
		case "SetupSignalHandler", "NotifyContext":
			d.names, d.value = d.names[:1], ast.NewIdent(background)
		}
	}
	if _, defined := c.definitions[d.names[0]]; !defined {
		c.definitions[d.names[0]] = d
	}
}

// noteFlagVariable gives x its default, in a call such as flag.StringVar(&x, "name", "default", "usage").
func (c *copier) noteFlagVariable(call *ast.CallExpr) {
	if _, function := selected(call.Fun); !strings.HasSuffix(function, "Var") || len(call.Args) != 4 {
		return
	}
	name := strings.TrimPrefix(types.ExprString(call.Args[0]), "&")
	if d, defined := c.definitions[name]; defined {
		d.value = call.Args[2]
		c.definitions[name] = d
	}
}

// flagTypes holds the type of each function of package flag that returns a pointer, where its default alone does not have it.
var flagTypes = map[string]string{"String": "", "Bool": "", "Int": "", "Duration": "", "Int64": "int64", "Uint": "uint", "Uint64": "uint64", "Float64": "float64"}

// withFlagDefault turns a call such as flag.String("name", "default", "usage") into new("default"). It returns any other value as it is.
func withFlagDefault(value ast.Expr) ast.Expr {
	call, isCall := value.(*ast.CallExpr)
	if !isCall || len(call.Args) != 3 {
		return value
	}
	from, function := selected(call.Fun)
	conversion, isFlag := flagTypes[function]
	if !isFlag || !strings.HasSuffix(from, "flag") {
		return value
	}
	byDefault := call.Args[1]
	if conversion != "" {
		byDefault = &ast.CallExpr{Fun: ast.NewIdent(conversion), Args: []ast.Expr{byDefault}}
	}
	return &ast.CallExpr{Fun: ast.NewIdent("new"), Args: []ast.Expr{byDefault}}
}
