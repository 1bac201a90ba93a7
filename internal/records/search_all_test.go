package records_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/testkit/odoofake"
)

func searchAll(t *testing.T, fake *odoofake.Odoo, group, query string) (*records.Hits, error) {
	t.Helper()
	reader, err := records.Open(t.Context(), fake.Caller(group), records.CompanyLang{})
	if err != nil {
		t.Fatal(err)
	}
	return reader.SearchAll(t.Context(), query)
}

// wantHits compares the hits' names. A partial one ends with a question mark.
func wantHits(t *testing.T, fake *odoofake.Odoo, group, query, want string) *records.Hits {
	t.Helper()
	hits, err := searchAll(t, fake, group, query)
	if err != nil {
		t.Fatalf("%q: %v", query, err)
	}
	var names []string
	for _, hit := range hits.Best {
		names = append(names, hit.Name+map[bool]string{true: "?"}[hit.Partial])
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("%q finds %q, want %q", query, got, want)
	}
	return hits
}

func TestSearchAll(t *testing.T) {
	fake := newShop(t)
	for query, want := range map[string]string{
		"Acme":                                "Acme S3 S1",
		"s2":                                  "S2",
		"<sales@first.example>":               "Acme S3 S1",
		"What are Acme's quotations?":         "S3",
		"confirmed orders of the client Acme": "S1",
		"orders in July 2026":                 "S2",
		"customers in Ghent":                  "Bolt",
		"Dormant":                             "Dormant",
		"Belgium":                             "Belgium",
		"Bolt credit limit":                   "Bolt? S2?",
		"100%":                                "",
	} {
		wantHits(t, fake, reading(shopModels), query, want)
	}
	wantHits(t, fake, reading("res.partner"), "S2", "")
	_, err := searchAll(t, fake, reading(shopModels), " ?! ")
	wantCode(t, err, "records.empty_query")
	_, err = searchAll(t, fake, reading(shopModels), strings.Repeat("a", 501))
	wantCode(t, err, "records.query_too_long")
}

func TestSearchAllMatchesNoHiddenField(t *testing.T) {
	fake := newShop(t)
	for _, c := range []struct{ rule, query, open, hidden string }{
		{"res.partner:vat", "FR123", "Acme", ""},
		{"res.partner:email", "sales@first.example", "Acme S3 S1", ""},
		{"res.partner:city", "Ghent", "Bolt", ""},
		{"sale.order:partner_id", "Bolt", "Bolt S2", "Bolt"},
		{"sale.order:state", "confirmed orders", "S2 S1", ""},
		{"sale.order:date_order", "orders in July 2026", "S2", ""},
	} {
		wantHits(t, fake, reading(shopModels), c.query, c.open)
		wantHits(t, fake, reading(shopModels, c.rule), c.query, c.hidden)
	}
	hits := wantHits(t, fake, reading(shopModels, "sale.order:amount_total"), "S2", "S2")
	if slices.Contains(hits.Best[0].Facts, "250") {
		t.Errorf("the title has the hidden total: %q", hits.Best[0].Facts)
	}
}

func TestSearchAllPutsTheExactNameFirstAndSaysThatMoreMatch(t *testing.T) {
	fake := newShop(t)
	for i := range 40 {
		fake.Add("res.partner", odoo.Values{"name": fmt.Sprint("Zinc ", i)})
	}
	fake.Add("res.partner", odoo.Values{"name": "Zinc"})
	fake.Add("sale.order", odoo.Values{"name": "S4", "client_order_ref": "zinc roof"})
	hits, err := searchAll(t, fake, reading(shopModels), "zinc")
	if err != nil {
		t.Fatal(err)
	}
	if best := hits.Best; len(best) != 20 || best[0].Name != "Zinc" || best[19].Name != "S4" ||
		len(hits.More) != 1 || hits.More[0].Model != "res.partner" {
		t.Errorf("got %+v", hits)
	}
}

func TestSearchAllAmongHundredsOfModels(t *testing.T) {
	fake, models := newShop(t), []string{shopModels}
	for i := range 300 {
		models = append(models, fmt.Sprintf("app.m%03d", i))
		fake.Define(models[i+1], odoofake.Stored("serial", odoo.Char))
	}
	fake.Define("app.m099", odoofake.Stored("message_ids", odoo.One2many))
	fake.Add("app.m099", odoo.Values{"name": "Pump", "serial": "X-17"})
	fake.Add("app.m299", odoo.Values{"name": "Valve", "serial": "X-17"})

	// The first has a chatter, and the second is found once it is named.
	hits := wantHits(t, fake, reading(models...), "X-17", "Pump")
	if !slices.ContainsFunc(hits.Unsearched, func(m records.Allowed) bool { return m.Model == "app.m299" }) {
		t.Error("it is not told that the last model was passed over")
	}
	wantHits(t, fake, reading(models...), "app.m299 X-17", "Valve")

	before := len(fake.Requests())
	wantHits(t, fake, reading(models...), "nothing has these words", "")
	if calls := len(fake.Requests()) - before; calls > 60 {
		t.Errorf("a search took %d calls", calls)
	}
}

func TestSearchAllNamesAModelThatFails(t *testing.T) {
	fake := newShop(t)
	kind := fault.OdooFailed
	fake.Fail = func(r odoofake.Request) error {
		if r.Model != "sale.order" {
			return nil
		}
		return fault.New(kind, "odoo.failed", "ValueError", "")
	}
	if hits := wantHits(t, fake, reading(shopModels), "Acme", "Acme"); len(hits.Unsearched) != 1 {
		t.Errorf("not searched: %v", hits.Unsearched)
	}
	kind = fault.Unavailable
	if _, err := searchAll(t, fake, reading(shopModels), "Acme"); !fault.Is(err, kind) {
		t.Errorf("got %v while Odoo is down", err)
	}
}
