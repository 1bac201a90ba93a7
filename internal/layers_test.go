// Package internal_test keeps the imports between the folders of internal running in one direction.
package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the folders from the top down. A package may import its own folder and those after it.
// The two parsers of odoo do no I/O, and stand below the catalog, which uses them.
var layers = []string{
	"testkit",
	"server",
	"console",
	"api",
	"gateway",
	"tools",
	"changes",
	"records",
	"content",
	"audit",
	"identity",
	"settings",
	"store",
	"policy",
	"odoo",
	"catalog",
	"odoo/form",
	"odoo/domain",
	"kit",
}

// layerOf returns the position in layers of a package, or else of its folder, or -1.
func layerOf(pkg string) int {
	if own := slices.Index(layers, pkg); own >= 0 {
		return own
	}
	folder, _, _ := strings.Cut(pkg, "/")
	return slices.Index(layers, folder)
}

func TestImportsRunDownwards(t *testing.T) {
	imports := 0
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		own := layerOf(path.Dir(name))
		if own < 0 {
			t.Errorf("%s is in a folder that layers does not list", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			if pkg, ok := strings.CutPrefix(imported, "odoo-mcpd/internal/"); ok {
				if imports++; layerOf(pkg) < own {
					t.Errorf("%s imports %s, which is above it", name, pkg)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("checked %d imports: %v", imports, err)
	}
}
