// Command headerlint finds statements that hide in the header of an if, a switch
// or a for, where a reader expects only a condition or a declaration. No linter
// of golangci-lint checks this.
//
// It takes the Go files to check as arguments, and exits with 1 if it finds any.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

func main() {
	status := 0
	files := token.NewFileSet()
	for _, path := range os.Args[1:] {
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
		for _, position := range hiddenStatements(file) {
			fmt.Printf("%s: give this assignment or call a line of its own\n", files.Position(position))
			status = 1
		}
	}
	os.Exit(status)
}

// hiddenStatements returns the position of each header in a file that does more than declare variables.
func hiddenStatements(file *ast.File) []token.Pos {
	var found []token.Pos
	ast.Inspect(file, func(node ast.Node) bool {
		if headerHidesStatement(node) {
			found = append(found, node.Pos())
		}
		return true
	})
	return found
}

func headerHidesStatement(node ast.Node) bool {
	switch statement := node.(type) {
	case *ast.IfStmt:
		return !onlyDeclares(statement.Init)
	case *ast.SwitchStmt:
		return !onlyDeclares(statement.Init)
	case *ast.TypeSwitchStmt:
		return !onlyDeclares(statement.Init)
	case *ast.ForStmt:
		return !onlyDeclares(statement.Init) || assignsSeveral(statement.Post)
	case *ast.RangeStmt:
		return statement.Tok == token.ASSIGN
	}
	return false
}

// onlyDeclares reports whether the first statement of a header is absent, or is a declaration with ":=".
func onlyDeclares(first ast.Stmt) bool {
	assignment, isAssignment := first.(*ast.AssignStmt)
	return first == nil || (isAssignment && assignment.Tok == token.DEFINE)
}

// assignsSeveral reports whether the step of a loop changes more than its one loop variable.
func assignsSeveral(step ast.Stmt) bool {
	assignment, isAssignment := step.(*ast.AssignStmt)
	return isAssignment && len(assignment.Lhs) > 1
}
