// Package api_test proves that tools and protocols cannot reach Odoo past policy.
package api_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const internal = "odoo-mcpd/internal/"

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", internal+folder+"/")
	})
}

// isPrivate reports whether a package is in a nested folder named internal, which Go keeps other folders out of.
func isPrivate(path string) bool {
	return strings.Contains(strings.TrimPrefix(path, internal), "/internal/")
}

// program is the compiled packages under internal.
type program struct {
	types.Importer
	imports map[string][]string
}

func load(t *testing.T) program {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f",
		`{{.ImportPath}} {{.Export}} {{join .Imports " "}}`, "odoo-mcpd/cmd/...")
	list.Env = append(os.Environ(), "CGO_ENABLED=0") // as it is shipped, which other tests have built already
	list.Stderr = t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files, imports := map[string]string{}, map[string][]string{}
	for line := range strings.Lines(string(output)) {
		if words := strings.Fields(line); len(words) > 1 {
			if files[words[0]] = words[1]; strings.HasPrefix(words[0], internal) {
				imports[words[0]] = words[2:]
			}
		}
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(files[path]) }
	return program{importer.ForCompiler(token.NewFileSet(), "gc", open), imports}
}

func (p program) scope(t *testing.T, path string) *types.Scope {
	pkg, err := p.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Scope()
}

// walk follows exported fields, methods and results, to find every value that code can get hold of.
type walk struct {
	conn *types.Interface
	seen map[types.Type]bool
	// leaks are the routes that end at a value which passes policy by.
	leaks []string
}

// passesPolicy reports whether a value can call Odoo, or can read what policy hides.
func (w *walk) passesPolicy(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	name := strings.TrimPrefix(types.Unalias(t).String(), internal)
	if name == "odoo.Client" || strings.HasPrefix(name, "records.Unfiltered") {
		return true
	}
	// Any interface over a connection counts, however narrow, if one of its methods makes a request.
	for method := range w.conn.Methods() {
		own, _, _ := types.LookupFieldOrMethod(t, true, nil, method.Name())
		if own != nil && types.Identical(own.Type(), method.Type()) {
			return true
		}
	}
	return false
}

func (w *walk) visit(t types.Type, route string) {
	if t = types.Unalias(t); w.seen[t] {
		return
	}
	w.seen[t] = true
	if w.passesPolicy(t) {
		w.leaks = append(w.leaks, route)
		return
	}
	switch t := t.(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			w.visit(argument, route)
		}
		w.visitMethods(types.NewPointer(t), route)
		w.visit(t.Underlying(), route)
	case *types.Interface:
		w.visitMethods(t, route)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				w.visit(field.Type(), route+"."+field.Name())
			}
		}
	case *types.Signature:
		w.visitCall(t, route)
	case *types.Map:
		w.visit(t.Key(), route)
		w.visit(t.Elem(), route)
	case interface{ Elem() types.Type }:
		w.visit(t.Elem(), route)
	}
}

func (w *walk) visitMethods(t types.Type, route string) {
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() {
			w.visit(method.Type(), route+"."+method.Obj().Name())
		}
	}
}

// visitCall follows what a function returns or hands to a callback, unless it takes a connection to call it.
func (w *walk) visitCall(function *types.Signature, route string) {
	parameters := slices.Collect(function.Params().Variables())
	if slices.ContainsFunc(parameters, func(parameter *types.Var) bool { return w.passesPolicy(parameter.Type()) }) {
		return
	}
	for result := range function.Results().Variables() {
		w.visit(result.Type(), route+"()")
	}
	for _, parameter := range parameters {
		if callback, ok := parameter.Type().Underlying().(*types.Signature); ok {
			for given := range callback.Params().Variables() {
				w.visit(given.Type(), route+"(callback)")
			}
		}
	}
}

// leaks lists the ways past policy that the packages offer to one that imports them.
// Their own types count if own is set, since the server fills those in.
func (p program) leaks(t *testing.T, own bool, paths ...string) []string {
	var requests []*types.Func
	conn := p.scope(t, internal+"odoo").Lookup("Conn").Type().(*types.Named)
	for method := range conn.Methods() {
		if signature := method.Signature(); method.Exported() && signature.Params().Len() > 0 &&
			signature.Params().At(0).Type().String() == "context.Context" {
			plain := types.NewSignatureType(nil, nil, nil, signature.Params(), signature.Results(), false)
			requests = append(requests, types.NewFunc(token.NoPos, method.Pkg(), method.Name(), plain))
		}
	}
	w := walk{conn: types.NewInterfaceType(requests, nil).Complete(), seen: map[types.Type]bool{}}
	for _, path := range paths {
		scope := p.scope(t, path)
		for _, name := range scope.Names() {
			object := scope.Lookup(name)
			if _, isType := object.(*types.TypeName); own || !isType && object.Exported() {
				w.visit(object.Type(), strings.TrimPrefix(path, internal)+"."+name)
			}
		}
	}
	return w.leaks
}

func TestToolsAndProtocolsCannotReachOdooPastPolicy(t *testing.T) {
	p := load(t)
	var guarded, importable []string
	for path, imports := range p.imports {
		if within(path, "tools", "api") {
			guarded = append(guarded, path)
			if slices.Contains(imports, internal+"odoo") {
				t.Errorf("%s imports package odoo, which opens a caller's handle", path)
			}
		} else if path != internal+"odoo" && !isPrivate(path) {
			importable = append(importable, path)
		}
	}
	if len(guarded) == 0 {
		t.Fatal("found neither tools nor protocols")
	}
	for _, route := range slices.Concat(p.leaks(t, true, guarded...), p.leaks(t, false, importable...)) {
		t.Errorf("%s gives a connection or an unfiltered read", route)
	}
	// The same walk does find the ways in that exist.
	for _, path := range []string{"odoo", "records"} {
		if len(p.leaks(t, true, internal+path)) == 0 {
			t.Errorf("the walk finds nothing in %s, so it proves nothing", path)
		}
	}
}
