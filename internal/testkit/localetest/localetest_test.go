package localetest

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"odoo-mcpd/internal/kit/locale"
)

// recorder notes a failure, where a test would fail.
type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Errorf(string, ...any) { r.failed = true }

func TestWant(t *testing.T) {
	const code = "records.hidden_field"
	hidden := locale.New(code, "vat", "res.partner").String()
	for name, c := range map[string]struct {
		text, arg string
		fails     bool
	}{
		"its argument":           {hidden, "vat", false},
		"a dotted name":          {hidden, "res.partner", false},
		"its place":              {"domain: " + hidden, "domain", false},
		"escaped":                {html.EscapeString(locale.New(code, "<x>", "res.partner").String()), "<x>", false},
		"another argument":       {hidden, "email", true},
		"one of its own words":   {hidden, hidden[:7], true},
		"another code":           {locale.New("records.secret_field", "vat", "res.partner").String(), "vat", true},
		"a part of the sentence": {hidden[:len(hidden)-3], "vat", true},
	} {
		r := &recorder{TB: t}
		if Want(r, c.text, code, c.arg); r.failed != c.fails {
			t.Errorf("%s: failed is %t", name, r.failed)
		}
	}
}

// A renamed code would otherwise show only in a run against Odoo.
func TestEndToEndTestsNameKnownCodes(t *testing.T) {
	literal, found := regexp.MustCompile(`"((?:plain\.)?([a-z]+)\.[a-z_0-9]+)"`), 0
	flagName := regexp.MustCompile(`flag\.\w+\("[^"]*"`)
	e2e, _ := filepath.Glob("../../../e2e/*/*.go") // the patterns are well formed
	helpers, _ := filepath.Glob("../*/*.go")
	for _, file := range append(e2e, helpers...) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range literal.FindAllStringSubmatch(flagName.ReplaceAllString(string(source), ""), -1) {
			if _, err := os.Stat("../../kit/locale/en/" + match[2] + ".yaml"); err != nil {
				continue // a model's name, say
			}
			if found++; locale.Code(match[1]).Format() == "" {
				t.Errorf("%s names the unknown code %s", file, match[1])
			}
		}
	}
	if found == 0 {
		t.Error("no test names a code")
	}
}
