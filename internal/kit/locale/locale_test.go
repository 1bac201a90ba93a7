package locale

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// codeIn returns the code that an expression spells out, if it is a literal.
func codeIn(node ast.Node) Code {
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return Code(text)
	}
	return ""
}

// codeArgument is the position of the code among the arguments of the functions that make messages.
var codeArgument = map[string]int{
	"locale.New": 0, "fault.New": 1, "fault.Wait": 1, "invalid": 0, "because": 0, "a.fail": 0, "note": 0,
}

func codePosition(call *ast.CallExpr) (int, bool) {
	var qualified, name string
	switch function := call.Fun.(type) {
	case *ast.Ident:
		name = function.Name
	case *ast.SelectorExpr:
		name = function.Sel.Name
		if receiver, ok := function.X.(*ast.Ident); ok {
			qualified = receiver.Name + "." + name
		}
	}
	position, ok := codeArgument[qualified]
	if !ok {
		position, ok = codeArgument[name]
	}
	return position, ok && position < len(call.Args)
}

// The compiler cannot check a code, so this does: each is known, each has its arguments, and none is left over.
func TestCodesMatchTheProgram(t *testing.T) {
	files, used := token.NewFileSet(), map[Code]bool{}
	check := func(call *ast.CallExpr) {
		if at, ok := codePosition(call); ok {
			if code := codeIn(call.Args[at]); code != "" && code.Format() == "" {
				t.Errorf("%s: the folder en has no %q", files.Position(call.Pos()), code)
			} else if want := arity(code.Format()); code != "" && !call.Ellipsis.IsValid() &&
				len(call.Args)-at-1 != want {
				t.Errorf("%s: %q takes %d arguments", files.Position(call.Pos()), code, want)
			}
		}
	}
	err := filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			used[codeIn(node)] = true
			if call, ok := node.(*ast.CallExpr); ok {
				check(call)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for code, format := range english() {
		for _, match := range verb.FindAllStringSubmatch(format, -1) {
			if letter := match[2]; letter != "%" && letter != "s" && letter != "q" {
				t.Errorf("%s: arguments are text, so %s does not apply", code, match[0])
			}
		}
		if !used[Code(strings.TrimPrefix(string(code), string(plainPrefix)))] {
			t.Errorf("nothing uses %q", code)
		}
	}
}
