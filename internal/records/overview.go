package records

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// sectionRows is how many records a section shows.
const sectionRows = 5

// Section is a part of an overview.
type Section struct {
	Name string
	// Model has the records of the page's IDs.
	Model string
	// Count is the number of all its records, and the page has the first few. A link is only its name.
	Count int
	Page
	// Totals has an item for each company and currency.
	Totals []SectionTotals
	// URL opens a row's record, once the names of columns in braces are replaced.
	URL  string
	Note string
}

// SectionTotals are a section's sums in one currency. Company is empty if the reader sees only one.
type SectionTotals struct {
	Company, Currency string
	Names             []string
	Values            []any
}

// Day returns the sections of the person's day that they may see.
func (r *Reader) Day(ctx context.Context) ([]Section, error) { return r.sections(ctx, nil) }

// sections reads the sections side by side. about, if not nil, gives the condition on a link to a contact.
func (r *Reader) sections(ctx context.Context, about func(party string) domain.Node) ([]Section, error) {
	var names []string
	variants := map[string][]catalog.Section{}
	for _, known := range catalog.Sections() {
		if (known.Party != "") == (about != nil) && r.caller.Grant.Allows(known.Model, policy.Read) {
			names, variants[known.Name] = append(names, known.Name), append(variants[known.Name], known)
		}
	}
	// A search's own notes are about what a caller might have meant, so they stay with this reader.
	o := overview{env: newReader(r.conn, r.caller, r.context).reportEnv(), about: about}
	o.env.context, o.companies = r.context, sync.OnceValues(func() ([]Company, error) { return r.Companies(ctx) })
	sections, err := parallel.Map(ctx, maxParallel, withoutRepeats(names), func(name string) (Section, error) {
		for _, known := range variants[name] {
			if section, err := o.section(ctx, known); !isRefusal(err) {
				return section, err
			}
		}
		return Section{}, nil
	})
	return slices.DeleteFunc(sections, func(s Section) bool { return s.Name == "" }), err
}

type overview struct {
	env       reportEnv
	about     func(party string) domain.Node
	companies func() ([]Company, error)
}

func (o overview) section(ctx context.Context, known catalog.Section) (Section, error) {
	for _, field := range known.Requires {
		if !o.env.Has(ctx, field.Model, field.Name) {
			return Section{}, fault.New(fault.NotFound, "records.unknown_field", field.Model, field.Name, "")
		}
	}
	where, err := domain.Parse(known.Domain)
	if err != nil {
		return Section{}, err
	} else if o.about != nil {
		where = domain.And{where, o.about(known.Party)}
	}
	section, err := o.firstRows(ctx, known, where)
	if err != nil || section.Count == 0 {
		return section, err
	}
	var counting parallel.Group
	if section.HasMore && section.Total == nil {
		counting.Go(func() error {
			all, err := o.env.Sums(ctx, known.Model, where, nil, odoo.Count)
			if len(all) > 0 {
				count, _ := all[0][odoo.Count].(float64)
				section.Count = int(count)
			}
			return err
		})
	}
	section.Note = known.Note.Format()
	if section.Totals, err = o.totals(ctx, known, where); isRefusal(err) {
		section.Note, err = locale.New("overview.no_totals").String(), nil
	}
	err = cmp.Or(err, counting.Wait())
	return section, err
}

func (o overview) firstRows(ctx context.Context, known catalog.Section, where domain.Node) (Section, error) {
	m, err := o.env.reader.Model(ctx, known.Model)
	if err != nil {
		return Section{}, err
	}
	fields, err := m.visibleAmong(ctx, known.Fields, len(known.Fields))
	if err != nil {
		return Section{}, err
	}
	selection, names := Selection{Domain: where, Order: known.Order, Limit: sectionRows}, append(odoo.Names(fields), "id")
	count := m.scope() != nil // that costs no further call where all records are listed anyway
	page, err := m.searchPage(ctx, selection, names, count)
	if selection.Order = "id desc"; fault.Is(err, fault.Denied) { // the order may be by a hidden amount
		page, err = m.searchPage(ctx, selection, names, count)
	}
	if err != nil {
		return Section{}, err
	}
	section := Section{
		Name: known.Name, Model: m.Name(), Page: *page, Count: *cmp.Or(page.Total, new(len(page.Rows))),
		URL: m.URLPattern(),
	}
	if owner, owned := policy.OwnerField(m.Name()); owned {
		section.URL = m.ownerURLPattern(owner)
	}
	for i, field := range fields {
		if field.Name == known.Opens {
			section.URL = strings.Replace(section.URL, m.Name(), string(field.Relation), 1)
		}
		for _, row := range page.Rows {
			if link := odoo.LinkOf(row[i+1]); link.ID != 0 {
				if row[i+1] = link.Name; field.Name == known.Opens {
					row[0] = link.ID
				}
			}
		}
	}
	return section, nil
}

// ownerURLPattern leads to the record that a message or an activity belongs to.
func (m *Model) ownerURLPattern(ownerField string) string {
	return strings.NewReplacer(m.Name(), "{"+ownerField+"}", "{id}", "{res_id}").Replace(m.URLPattern())
}

func (o overview) totals(ctx context.Context, known catalog.Section, where domain.Node) ([]SectionTotals, error) {
	var by []string
	if o.env.reader.seesSeveralCompanies() {
		by = append(by, "company_id")
	}
	if known.Currency != "" {
		by = append(by, known.Currency)
	}
	sums, err := parallel.Map(ctx, maxParallel, known.Sums, func(sum catalog.SectionSum) ([]catalog.Values, error) {
		further, err := domain.Parse(cmp.Or(sum.Domain, "[]"))
		if err != nil {
			return nil, err
		}
		return o.env.Sums(ctx, known.Model, domain.And{where, further}, by, sum.Field)
	})
	if err != nil {
		return nil, err
	}
	var all []SectionTotals
	for i, sum := range known.Sums {
		for _, group := range sums[i] {
			totals, err := o.emptyTotals(known, group)
			if err != nil {
				return nil, err
			}
			at := slices.IndexFunc(all, func(t SectionTotals) bool {
				return t.Company == totals.Company && t.Currency == totals.Currency
			})
			if at < 0 {
				at, all = len(all), append(all, totals)
			}
			value, _ := group[sum.Field].(float64)
			if sum.Negated && value != 0 {
				value = -value
			}
			all[at].Values[i] = locale.RoundAmount(value, totals.Currency)
		}
	}
	for i := range all {
		if t := &all[i]; known.Trend {
			percent := comparisonValues(t.Values[0].(float64), t.Values[1].(float64))[2]
			t.Names, t.Values = append(t.Names, "trend_percent"), append(t.Values, percent)
		}
	}
	return all, nil
}

// emptyTotals names a group's company and currency. A record of no company is in the currency of the person's own.
func (o overview) emptyTotals(known catalog.Section, group catalog.Values) (totals SectionTotals, _ error) {
	for _, sum := range known.Sums {
		totals.Names, totals.Values = append(totals.Names, sum.Name), append(totals.Values, 0.0)
	}
	company := odoo.LinkOf(group["company_id"])
	if totals.Company, totals.Currency = company.Name, odoo.LinkOf(group[known.Currency]).Name; totals.Currency != "" {
		return totals, nil
	}
	companies, err := o.companies()
	for _, other := range companies {
		if other.ID == cmp.Or(company.ID, o.env.reader.caller.User.Company.ID) || len(companies) == 1 {
			totals.Currency = other.Currency
		}
	}
	return totals, err
}
