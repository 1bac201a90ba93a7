package fault

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestRedacted(t *testing.T) {
	hidden := New(Denied, "The field %.20q is hidden.", Safe("vat"))
	for want, err := range map[string]error{
		"No record is named …, but … is ….":  New(NotFound, "No record is named %.80q, but %s is %d.", "Acme", errors.New("Acme Inc"), 7),
		`domain: The field "vat" is hidden.`: Within("domain", hidden),
		`…: The field "vat" is hidden.`:      Within("Acme Inc", hidden),
		"Too many. Try again in 2s.":         Wait(1500*time.Millisecond, "Too many."),
		"l10n_be.form action_post … … … …": New(Denied, "%s %s %s %s %s %s",
			Name("l10n_be.form"), Name("action_post"), Name("Acme.Inc"), Name("acme"), Name("ann@acme.example"), Name("iban.be68539007547034")),
	} {
		if got := From(err).Redacted(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestServerLogIsRedacted(t *testing.T) {
	var log strings.Builder
	cause := New(OdooDenied, "Odoo refused: %s", "Acme").Because(errors.New("AccessError"))
	slog.New(slog.NewTextHandler(&log, nil)).Warn("failed", "error", New(Unanswered, "No word of %s.", "Acme").Because(cause))
	if want := `error="No word of …. (Odoo refused: … (AccessError))"`; !strings.Contains(log.String(), want) {
		t.Errorf("got %s, want %s", log.String(), want)
	}
}

// Logs hold the format of a failure as it is, so a value that is joined to it would reach them.
func TestFormatsAreConstants(t *testing.T) {
	files, checked := token.NewFileSet(), 0
	err := filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if format := formatOf(node); format != nil {
				if checked++; !isLiteral(format) {
					t.Errorf("%s: the format of a failure must be a literal; pass the rest as arguments", files.Position(format.Pos()))
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d calls: %v", checked, err)
	}
}

// formatOf returns the format in a call of fault.New, unless that only passes on its caller's format and arguments.
func formatOf(node ast.Node) ast.Expr {
	call, ok := node.(*ast.CallExpr)
	if !ok || call.Ellipsis.IsValid() {
		return nil
	}
	if function, ok := call.Fun.(*ast.SelectorExpr); ok && function.Sel.Name == "New" {
		if name, ok := function.X.(*ast.Ident); ok && name.Name == "fault" {
			return call.Args[1]
		}
	}
	return nil
}

func isLiteral(text ast.Expr) bool {
	if sum, ok := text.(*ast.BinaryExpr); ok {
		return isLiteral(sum.X) && isLiteral(sum.Y)
	}
	_, ok := text.(*ast.BasicLit)
	return ok
}
