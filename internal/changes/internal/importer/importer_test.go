package importer

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
)

// contactFields are a contact's as a French user has them, with some more of other types.
var contactFields = sync.OnceValue(func() *fieldSet {
	var fields []*odoo.Field
	english := map[string]*odoo.Field{"function": {Name: "function"}} // which is hidden
	for line := range strings.Lines(`name:char:Nom:Name
		email:char:Courriel:Email
		ref:char:Référence:Reference
		vat:char:N° TVA:Tax ID
		zip:char:Code postal:Zip
		city:char:Ville:City
		website:char:Site web:Website Link
		comment:html:Notes:Notes
		parent_id:many2one:Société liée:Related Company
		company_id:many2one:Société:Company
		country_id:many2one:Pays:Country
		active:boolean:Actif:Active
		color:integer:Couleur:Color
		price:float:Prix:Price
		day:date:Jour:Day
		seen:datetime:Vu:Seen
		company_name:char:Nom de la société:Company Name
		title:char:Fonction:Function
		lang:selection:Langue:Language`) {
		parts := strings.Split(strings.TrimSpace(line), ":")
		field := odoo.Field{Name: parts[0], Type: odoo.FieldType(parts[1]), Stored: true, Searchable: true}
		field.Options, field.Digits = [][2]odoo.Text{{"fr_FR", "French / Français"}}, jsontext.Value("[16,2]")
		translated := field
		translated.Label, field.Label = odoo.Text(parts[2]), odoo.Text(parts[3])
		fields, english[field.Name] = append(fields, &translated), &field
	}
	return newFieldSet(fields, english, catalog.For(orm.ContactModel).Import)
})

// read takes an upload as far as it goes without Odoo.
func read(ctx context.Context, content string) (*importer, error) {
	m := &importer{
		fields: contactFields(), options: change.ImportOptions{Source: change.FromUpload}, work: &bulk.Work{},
		now: time.Now().In(time.FixedZone("", 2*60*60)),
	}
	if err := m.readTable(ctx, []byte(content)); err != nil || m.asks() {
		return m, err
	}
	if err := m.mapColumns(ctx); err != nil {
		return m, err
	}
	if m.describeColumns(); !m.asks() {
		m.readRows()
	}
	return m, nil
}

func mustRead(t *testing.T, content string) *importer {
	t.Helper()
	m, err := read(t.Context(), content)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestHeadersFindTheirFields(t *testing.T) {
	for headers, want := range map[string]string{
		"name,NOM DE LA RUE, E-Mail ,code POSTAL,City,reference*": "name - email zip city ref",
		"Name (legal),Name,Price (EUR),Prix":                      "- name - price",
		"Company,Email":                                           "name email",
		"Company Name,Email":                                      "name email",
		"Company Name,Name":                                       "company_name name",
		"company_name,Email":                                      "company_name email",
		"Company,Contact name":                                    "parent_id name",
		"company_id,Name,Related Company":                         "company_id name parent_id",
		"Last name,First name":                                    "name name",
		"Nom,Ville":                                               "name city",
		"Name,First name,Last name":                               "name - -",
		"id,.id,Pays/id,parent_id/.id,name/id":                    "id .id country_id/id parent_id/.id -",
		"Email,Email":                                             "email -",
		"function,Fonction":                                       "- title",
	} {
		var got []string
		for _, c := range mustRead(t, headers+"\n"+strings.Repeat("x,", strings.Count(headers, ","))+"x\n").columns {
			got = append(got, cmp.Or(c.String(), "-"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", headers, got, want)
		}
	}
}

func TestMappingMeansTheNearestHeader(t *testing.T) {
	m := mustRead(t, "Price €,Price $,Town,#,\n1,2,3,4,5\n")
	m.options.Mapping = map[string]string{"price $": "price", "TOWN:": "city", "#": "ref"}
	if got := orm.JSON(m.mappingByHeader()); got != `{"#":"ref","Price $":"price","Town":"city"}` {
		t.Error(got)
	}
}

func TestRowsAboveTheHeaderArePointedOut(t *testing.T) {
	for content, want := range map[string]bool{
		"Our list\nname,city\nAnn,Lyon\n":               false,
		"Wer,Was\nAnn,Kunde\nAcme,Company\nBob,Kunde\n": true,
	} {
		warnings := mustRead(t, content).summary.Warnings
		if got := len(warnings) > 0 && warnings[0].Has("import.rows_above"); got != want {
			t.Errorf("%q: got %v", content, warnings)
		}
	}
}

func TestCellsAreReadByTheirField(t *testing.T) {
	for _, test := range [][3]string{
		{"zip", "01234", `"01234"`},
		{"zip", `="007"`, `"007"`},
		{"zip", "'+32 9", `"+32 9"`},
		{"zip", "False", `null`},
		{"price", "(1 234,50 €)", `-1234.5`},
		{"price", "0", `0`},
		{"color", "3.0", `3`},
		{"active", "Oui", `true`},
		{"active", "FALSE", `false`},
		{"lang", "français", `"fr_FR"`},
		{"day", "Jan 31, 2027 11:30 PM", `"2027-01-31"`},
		{"seen", "31.01.2027 1:30", `"2027-01-30 23:30:00"`},
		{"seen", "2027-01-31T01:30:00Z", `"2027-01-31 01:30:00"`},
		{"id", "a_1", `"__import__.a_1"`},
	} {
		r := mustRead(t, fmt.Sprintf("name;%s\nAnn;%s\n", test[0], test[1])).rows[0]
		if got := orm.JSON(r.values[test[0]]); r.problem != nil || got != test[2] {
			t.Errorf("%v: got %s, %v", test, got, r.problem)
		}
	}
	if name := mustRead(t, "Surname,First name\nLee,Ann\n").rows[0].values["name"]; name != "Ann Lee" {
		t.Errorf("the name is %v", name)
	}
}

func TestBadCellsMakeTheirRowInvalid(t *testing.T) {
	for content, code := range map[string]locale.Code{
		"price\nAnn;about 5":    "import.not_a_number",
		"price\nAnn;NaN":        "import.not_a_number",
		"color\nAnn;2.5":        "import.not_whole",
		"day\nAnn;30/02/2027":   "import.not_a_date",
		"day\nAnn;tomorrow":     "import.not_a_date",
		"active\nAnn;perhaps":   "import.not_yes_or_no",
		"lang\nAnn;Klingon":     "import.not_an_option",
		"ref\nAnn;#N/A":         "import.error_cell",
		"ref\nAnn;4.00638E+12":  "import.lost_digits",
		"city\nAnn;K\ufffdln":   "import.lost_letters",
		"city\nAnn;Lyon;France": "import.overlong",
		"city\nName;City":       "import.repeats_header",
		"price\nTotal:;12":      "import.total_row",
	} {
		t.Run(content, func(t *testing.T) {
			localetest.WantError(t, mustRead(t, "name;"+content).rows[0].problem, fault.Invalid, code)
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add("name;price;day;seen;id\nAnn;1.234,5 €;31/01/27;1 Feb 2027 1:00 pm;a\n")
	f.Add("Title\n\nlang,active,color,.id\nFrench,x,3,7\n")
	f.Fuzz(func(t *testing.T, content string) {
		m, err := read(t.Context(), content)
		if err != nil {
			return
		}
		for _, r := range m.rows {
			if _, err := exactjson.Encode(r.values); err != nil {
				t.Errorf("row %d cannot be sent: %v", r.Number, err)
			}
		}
	})
}
