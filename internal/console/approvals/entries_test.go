package approvals

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/text/language"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/locale"
)

func set(label, value string) change.Row {
	return change.Row{Label: locale.Text(label), Field: label, New: new(locale.Text(value))}
}

func column(label, value string) change.Row {
	row := set(label, value)
	row.Column = true
	return row
}

func withRole(role change.Role, row change.Row) change.Row {
	row.Role = role
	return row
}

func record(name string, rows ...change.Row) change.Entry {
	return change.Entry{Name: locale.Text(name), Rows: rows}
}

func linesOf(lines ...change.Entry) change.Row {
	return change.Row{Label: locale.Text("Lines"), Field: "lines", Lines: lines}
}

func document(name string) change.Entry {
	return record(name, linesOf(record("Desk", column("Quantity", "2"))),
		withRole(change.Total, set("Tax", "15")), withRole(change.Total, set("Total", "115")))
}

func stepOf(kind change.Kind, title locale.Message, entries ...change.Entry) *changes.Step {
	step := &changes.Step{Status: change.Pending, Summary: change.Summary{Title: title, Entries: entries}}
	step.Request.Kind = kind
	return step
}

// waiting is a plan if it has several steps.
func waiting(steps ...*changes.Step) *changes.Proposal {
	proposal := &changes.Proposal{Status: change.Pending, Steps: steps}
	for i, step := range steps {
		if step.Position = i; i > 0 {
			proposal.Title = "A job"
		}
	}
	return proposal
}

// visibleText is the text of a proposal's page, without what a closed disclosure holds.
func visibleText(t *testing.T, frame web.Frame, proposal *changes.Proposal) string {
	t.Helper()
	page, shown := httptest.NewRecorder(), newCard(frame, proposal)
	if err := proposalTemplate.Render(page, http.StatusOK, frame, shown.Heading, shown); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(page.Body)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	var walk func(*html.Node)
	walk = func(node *html.Node) {
		if node.Type == html.TextNode {
			words = append(words, strings.Fields(node.Data)...)
		} else if node.Data == "details" && node.Attr == nil {
			return
		}
		for child := range node.ChildNodes() {
			walk(child)
		}
	}
	walk(root)
	return strings.Join(words, " ")
}

func expectText(t *testing.T, page string, counts map[string]int) {
	t.Helper()
	for text, want := range counts {
		if got := strings.Count(page, text); got != want {
			t.Errorf("%q shows %d times, want %d: %s", text, got, want, page)
		}
	}
}

func TestWhichEntriesBecomeATable(t *testing.T) {
	city, zip := set("City", "Nice"), set("Zip", "06000")
	a, b := record("A", city), record("B", city)
	deleted := change.Entry{Effect: change.Deleted, Rows: change.Rows{city}}
	wide, order := record("C", zip, set("D", ""), set("E", ""), set("F", "")), document("S1")
	notice := withRole(change.Notice, set("Sent to", "Ann"))
	for name, test := range map[string]struct {
		entries []change.Entry
		columns []string
	}{
		"two are too few":           {[]change.Entry{a, b}, nil},
		"three with one field":      {[]change.Entry{a, b, a}, []string{"City"}},
		"a field that one has":      {[]change.Entry{a, record("C", zip, city), b}, []string{"Zip", "City"}},
		"the name gets no column":   {[]change.Entry{a, b, record("C", set("Name", "C"), city)}, []string{"City"}},
		"a notice gets no column":   {[]change.Entry{a, b, record("C", city, notice)}, []string{"City"}},
		"no field in common":        {[]change.Entry{a, record("B", zip), record("C", set("Phone", "1"))}, nil},
		"too many fields":           {[]change.Entry{a, b, wide}, nil},
		"two fields with one label": {[]change.Entry{a, b, record("C", city, city)}, nil},
		"different effects":         {[]change.Entry{a, b, deleted}, nil},
		"a list":                    {[]change.Entry{a, b, record("C", linesOf(a))}, nil},
		"documents":                 {[]change.Entry{order, order, order}, []string{"Quantity"}},
	} {
		var columns []string
		if table := (reader{}).list(test.entries).Table; table != nil {
			columns = table.Columns
		}
		if !reflect.DeepEqual(columns, test.columns) {
			t.Errorf("%s: the columns are %q, want %q", name, columns, test.columns)
		}
	}
}

func TestStoredLineGoesByItsProduct(t *testing.T) {
	line := func(name string) change.Entry {
		return record(name, set("product_id", "Desk"), column("Quantity", "2"))
	}
	order := record("S1", linesOf(line("S1 - Desk (Acme)"), line("S1 - The large one")))
	expectText(t, visibleText(t, web.Frame{}, waiting(stepOf(change.Update, locale.Text("Change"), order))),
		map[string]int{"Quantity Desk 2 S1 - The large one 2 product_id Desk": 1, "Acme": 0})
}

func TestDifferencesOfLinesStandAmongThoseOfTheirRecord(t *testing.T) {
	var labels []string
	for _, row := range (reader{}).differences([]change.Entry{document("S1")}).Entries[0].Rows {
		labels = append(labels, fmt.Sprint(row.Label, " ", row.StartsLine, row.OfLine))
	}
	want := []string{"Desk true false", "Quantity false true", "Tax false false", "Total false false"}
	if !reflect.DeepEqual(labels, want) {
		t.Errorf("the rows are %q, want %q", labels, want)
	}
}

func TestLaterStepRepeatsOnlyItsTotal(t *testing.T) {
	name := locale.New("summary.for_party", "quotation", "Acme")
	planned := document("")
	planned.Name, planned.Rows = locale.New("summary.of_step", 1), append(planned.Rows, set("Customer", "Acme"))
	dialog := record("Create Invoice", set("Create Invoice", "Regular"), set("Payer", "Acme"))
	confirm := stepOf(change.Action, locale.New("document.confirm", name), planned, dialog)
	confirm.Request.IDs = []int64{-1}
	page := visibleText(t, web.Frame{}, waiting(stepOf(change.Create, name, document("Acme")), confirm))
	expectText(t, page, map[string]int{
		"Total 115": 2, "Tax 15": 1, "Desk": 1, "Customer": 0, "The record of step": 0, "for Acme from step 1": 1,
		"Create Invoice": 1, "Payer Acme": 1,
	})
}

func TestLinesWithoutATotalAreNeverFolded(t *testing.T) {
	delivery := stepOf(change.Action, locale.Text("Validate"), record("", linesOf(record("Desk", column("Done", "2")))))
	delivery.Request.IDs = []int64{-1}
	page := visibleText(t, web.Frame{}, waiting(stepOf(change.Create, locale.Text("New"), record("")), delivery))
	expectText(t, page, map[string]int{"Desk 2": 1})
}

func TestSimilarStepsAreOneTableUnlessOneWarns(t *testing.T) {
	var steps []*changes.Step
	for i := range 7 {
		name := fmt.Sprint("Contact", i)
		steps = append(steps, stepOf(change.Update, locale.Text("Update "+name), record(name, set("City", "Nice"))))
	}
	steps[3].Summary.Warnings = []locale.Message{locale.Text("Odoo mails them.")}
	expectText(t, visibleText(t, web.Frame{}, waiting(steps...)), map[string]int{
		"1–3 3 similar steps": 1, "4 Update Contact3 Odoo mails them.": 1, "5–7 3 similar steps": 1,
		"7 Update Contact6 Nice": 1, "Nice": 7,
	})
}

func TestNumbersFollowTheReader(t *testing.T) {
	total := change.Row{Label: locale.Text("Total"), New: new(locale.Amount(3220, "EUR")), Role: change.Total}
	proposal := waiting(stepOf(change.Create, locale.Text("New"), record("", total)))
	expectText(t, visibleText(t, web.Frame{Language: language.German}, proposal), map[string]int{"3.220,00 EUR": 1})
}

// generator makes entries whose every value is unique, and notes those values.
type generator struct {
	*rand.Rand
	values []string
}

func (g *generator) value() *locale.Message {
	g.values = append(g.values, fmt.Sprintf("<i>value%d</i>", len(g.values)))
	return new(locale.Text(g.values[len(g.values)-1]))
}

// entries have few labels, so that they are often alike, and sometimes have one twice.
func (g *generator) entries(count, depth int, hasLines bool) (entries []change.Entry) {
	for range count {
		e := change.Entry{Name: *g.value()}
		for i := range 1 + g.IntN(3) {
			row := change.Row{Label: locale.Text(fmt.Sprint("Field", i+g.IntN(8)/7)), New: g.value()}
			switch row.Column = depth > 0 && g.IntN(3) > 0; g.IntN(8) {
			case 0:
				row.Old = g.value()
			case 1:
				row.Role = change.Notice
			case 2:
				row.Role = change.Total
			case 3:
				row.Detail = *g.value()
			}
			e.Rows = append(e.Rows, row)
		}
		for more := hasLines; more && depth < 3; more = g.IntN(4) == 0 {
			e.Rows = append(e.Rows, linesOf(g.entries(1+g.IntN(4), depth+1, g.IntN(6) == 0)...))
		}
		entries = append(entries, e)
	}
	return entries
}

func TestNoLayoutHidesAValueThatIsSent(t *testing.T) {
	layouts := map[string]int{}
	for seed := range uint64(300) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		entries := g.entries(1+g.IntN(5), 0, seed%3 == 0)
		steps := []*changes.Step{stepOf(change.Update, locale.Text("Update"), entries...)}
		if seed%2 == 0 {
			steps = nil
			for _, e := range entries {
				steps = append(steps, stepOf(change.Update, locale.Text("Update"), e))
			}
		}
		proposal := waiting(steps...)
		page := visibleText(t, web.Frame{}, proposal)
		for _, value := range g.values {
			if !strings.Contains(page, value) {
				t.Fatalf("seed %d: the page lacks %s: %s", seed, value, page)
			}
		}
		if table := newCard(web.Frame{}, proposal).Steps[0].Proposed.Table; table != nil {
			layouts[table.Label]++
		}
	}
	if len(layouts) != 3 {
		t.Errorf("the tables of records, of steps and of documents did not all come up: %v", layouts)
	}
}
