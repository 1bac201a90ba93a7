package importer

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
)

// importInto matches a file against some contacts, and returns them as the import leaves them.
func importInto(t *testing.T, contacts []odoo.Record, content string) ([]odoo.Record, []*row) {
	t.Helper()
	m, known := mustRead(t, content), catalog.For(orm.ContactModel)
	x := newMatcher(usualKeys(known, m.mapped(), []string{"parent_id"}), m.mapped(), known, false)
	var after []odoo.Record
	for _, contact := range contacts {
		x.add(contact)
		after = append(after, maps.Clone(contact))
	}
	x.markDuplicates(m.rows)
	if err := x.match(m.rows); err != nil {
		t.Fatal(err)
	}
	for _, r := range m.rows {
		if r.isOpen() {
			after = append(after, orm.Merged(r.values, odoo.Record{"id": float64(len(after) + 1)}))
		}
		for _, field := range r.changed {
			after[r.record.ID()-1][field.Name] = r.values[field.Name]
		}
	}
	return after, m.rows
}

// fates says in a word for each row what becomes of it.
func fates(rows []*row) string {
	var words []string
	for _, r := range rows {
		switch {
		case r.problem != nil:
			words = append(words, "invalid")
		case r.repeats != nil:
			words = append(words, fmt.Sprint("row", r.repeats.Number))
		case r.record == nil:
			words = append(words, "new")
		case r.changed == nil:
			words = append(words, fmt.Sprint("is", r.record.ID()))
		default:
			words = append(words, fmt.Sprint("updates", r.record.ID()))
		}
	}
	return strings.Join(words, " ")
}

func TestRowsFindTheirRecords(t *testing.T) {
	contacts := []odoo.Record{
		{"id": 1.0, "name": "Ann", "email": "ann@x", "ref": "A1", "zip": "01000", "website": "http://a.test"},
		{"id": 2.0, "name": "Bob", "price": 1.01, "comment": "<p>a &lt; b<br>c</p>"},
		{"id": 3.0, "name": "Acme", "vat": "BE0477472701"},
		{"id": 4.0, "name": "Cy", "vat": "BE0477472701", "parent_id": []any{3.0, "Acme"}},
		{"id": 5.0, "name": "Dee", "email": "dee@x", "active": false},
		{"id": 6.0, "name": "Dee", "email": "dee@x"},
		{"id": 7.0, "name": "Fay", "email": "fay@x", "vat": "FR1", "ref": "007"},
	}
	for content, want := range map[string]string{
		"name,email,ref\nANN,Ann@X,a1":                     "is1",
		"name,email,ref\nAnn,new@x,A1\nOther,ann@x,":       "updates1 new",
		"name,email\nAnn,other@x":                          "new",
		"name,email\nBob,b1@x\nBob,b2@x\nBob,":             "updates2 new row2",
		"name,email\nEve,\nEve,eve@x":                      "row3 new",
		"ref,email\nA1,\n,ann@x":                           "is1 row2",
		"name,zip,website\nAnn,1000,a.test":                "is1",
		"name;price;comment\nBob;1,0050;\"a < b\nc\"":      "is2",
		"name,vat\nAcme NV,be 0477.472.701":                "updates3",
		"name,city\nCy,Lyon":                               "is4",
		"name,email,ref\nGus,fay@x,G1\nHal,fay@x,H1":       "new new",
		"name,email,ref\nFay,fay@x,F1":                     "updates7",
		"name,email,vat\nGus,gus@x,FR1":                    "new",
		"name,ref\nFay,7\nGus,07":                          "is7 new",
		"email,city\ndee@x,Lyon":                           "updates6",
		"zip,city\n01000,\n01000,Lyon\n01000,LYON\n,Ghent": "is1 new row3 new",
	} {
		if _, rows := importInto(t, contacts, content); fates(rows) != want {
			t.Errorf("%q: got %s, want %s", content, fates(rows), want)
		}
	}
}

// Few values make rows and records collide in every way.
func TestSecondImportChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fields := strings.Fields("name email ref vat city")
	draw := func() (cells []string) {
		for range fields {
			cells = append(cells, []string{"", "", "a", "b", "1", "01"}[random.IntN(6)])
		}
		return cells
	}
	for range 500 {
		var contacts []odoo.Record
		for id := range random.IntN(5) {
			contacts = append(contacts, odoo.Record{"id": float64(id + 1)})
			for i, cell := range draw() {
				contacts[id][fields[i]] = cell
			}
		}
		content := strings.Join(fields, ",") + "\nz,,,,\n"
		for range 1 + random.IntN(5) {
			content += strings.Join(draw(), ",") + "\n"
		}
		after, first := importInto(t, contacts, content)
		if _, second := importInto(t, after, content); strings.Contains(fates(second), "new") ||
			strings.Contains(fates(second), "updates") {
			t.Errorf("%v\n%s\nfirst: %s\nsecond: %s", contacts, content, fates(first), fates(second))
		}
	}
}

func TestThousandsOfNamesakesAreNotEachCompared(t *testing.T) {
	const count = 1500
	var content strings.Builder
	for i := range count {
		fmt.Fprintf(&content, "Ann,new%d@x\n", i)
	}
	m, known := mustRead(t, "name,email\n"+content.String()), catalog.For(orm.ContactModel)
	x := newMatcher(usualKeys(known, m.mapped(), nil), m.mapped(), known, false)
	for i := range count {
		x.add(odoo.Record{"id": float64(i + 1), "name": "Ann", "email": fmt.Sprint("old", i, "@x")})
	}
	x.comparisons = maxComparisons - 10*count // which spares the test the time
	localetest.WantError(t, x.match(m.rows), fault.Invalid, "import.too_alike")
}
