package changes

import (
	"fmt"
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store"
)

// Store formats 1 and 2 hold sentences where there are now codes.
func TestProposalStoredInWordsOpens(t *testing.T) {
	const entries = `[{"name":"Acme","rows":[{"label":"Phone","old":"","new":"123"},` +
		`{"label":"Tags","lines":[{"name":"Gold","effect":"added"}]}]}]`
	p, err := decode(store.Proposal{Steps: []store.Step{{
		Request: `{"kind":"update","model":"res.partner","ids":[2],"values":[{"phone":"123"}],"odoo_shaped":true}`,
		Summary: `{"title":"Update Contact Acme","company":"Mine","warnings":["100% sure?"],"entries":` + entries + `}`,
		Outcome: `{"problem":"It stopped.","differing":["phone of 2"],"reviewing":true,"journal":` + entries + `}`,
	}}})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(p.Steps[0].Summary.Title, p.Steps[0].Summary.Company, p.Steps[0].Summary.Warnings,
		p.Steps[0].Outcome.Problem, p.Steps[0].Outcome.Differing)
	want := "Update Contact Acme Mine [100% sure?] It stopped. [phone of 2]"
	if got != want || !p.Steps[0].Outcome.ReadingBack {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, stored := range [][]change.Entry{p.Steps[0].Summary.Entries, p.Steps[0].Outcome.Journal} {
		if got, want := inWords(stored), "Acme {Phone:  → 123; Tags: +Gold}"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSummarySpellsOutCharactersThatReorderText(t *testing.T) {
	summary, err := change.Summary{Title: locale.New("summary.create", "invoice\u202efdp.exe")}.Encode()
	if err != nil {
		t.Fatal(err)
	}
	p, err := decode(store.Proposal{Steps: []store.Step{{Request: "{}", Summary: summary, Outcome: "{}"}}})
	if want := locale.New("summary.create",
		"invoice[U+202E]fdp.exe"); err != nil || !p.Steps[0].Summary.Title.Equal(want) {
		t.Errorf("got %q, %v", p.Steps[0].Summary.Title, err)
	}
}
