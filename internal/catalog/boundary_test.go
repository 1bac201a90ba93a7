package catalog

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
)

func TestGenericCodeNamesNoAppModel(t *testing.T) {
	root, finder := os.DirFS("../.."), newModelFinder()
	for _, top := range []string{"cmd", "internal"} {
		err := fs.WalkDir(root, top, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case file == "internal/catalog" || file == "internal/testkit" || entry.Name() == "testdata":
				return fs.SkipDir
			case strings.HasSuffix(file, "_test.go") || path.Ext(file) != ".go" && path.Ext(file) != ".json":
				return nil
			}
			source, err := fs.ReadFile(root, file)
			for _, model := range finder.inSource(source) {
				t.Errorf("%s names %s. Put what it knows in the app's file in internal/catalog.", file, model)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestModelFinder(t *testing.T) {
	finder := newModelFinder()
	for source, want := range map[string][]string{
		`if model == "sale.order" {`:           {"sale.order"},
		`{"model": "stock.not.in.catalog"}`:    {"stock.not.in.catalog"},
		"strings.Fields(`crm.lead\nuom.uom`)":  {"crm.lead", "uom.uom"},
		`strings.HasPrefix(model, "hr.")`:      {"hr."},
		`read("res.partner") // or sale.order`: nil,
		"`help:\"Such as sale.order\"`":        nil,
		`"Sign in to your account."`:           nil,
		`page("account.html")`:                 nil,
	} {
		same(t, finder.inSource([]byte(source)), want)
	}
}

// modelFinder finds the names that start as those of an app's models do, such as sale.anything.
type modelFinder struct{ prefixes map[string]bool }

// framework starts the names of the models and groups that generic code may use.
var framework = list("base ir mail res")

func newModelFinder() modelFinder {
	x := load()
	names := slices.Concat(slices.Collect(maps.Keys(x.models)), x.secretFamilies, x.protectedFamilies)
	for _, preset := range x.presets {
		names = slices.Concat(names, preset.Models, preset.OdooGroups)
	}
	prefixes := map[string]bool{}
	for _, name := range names {
		prefix, _, _ := strings.Cut(name, ".")
		prefixes[prefix] = !slices.Contains(framework, prefix)
	}
	return modelFinder{prefixes}
}

// inSource looks at the strings of Go or JSON, and not at comments.
func (f modelFinder) inSource(source []byte) (models []string) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for {
		_, kind, literal := tokens.Scan()
		if kind == token.EOF {
			return models
		}
		if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			models = append(models, f.inText(text)...)
		}
	}
}

var (
	dottedName = regexp.MustCompile(`[\w/-]+(?:\.[a-z_]+)+|^\w+\.$`)
	// An example in a sentence for people decides nothing.
	exampleName = regexp.MustCompile(`(?i)such as [\w.]+`)
	fileName    = regexp.MustCompile(`\.(css|html|js|json|yaml)$`)
)

func (f modelFinder) inText(text string) []string {
	names := dottedName.FindAllString(exampleName.ReplaceAllString(text, ""), -1)
	return slices.DeleteFunc(names, func(name string) bool {
		prefix, _, _ := strings.Cut(name, ".")
		return !f.prefixes[prefix] || fileName.MatchString(name) || locale.Code(name).Format() != ""
	})
}
