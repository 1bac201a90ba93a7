package records

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
)

// CompanyLang is all that a caller may choose of Odoo's context, apart from archived records.
type CompanyLang struct {
	// Company is an id or a name. If empty, the user sees all their companies, with their default one first.
	Company string
	// Lang is a code or a name. If empty, it is the user's language.
	Lang string
}

func (r *Reader) chooseLanguage(ctx context.Context, wanted string) error {
	if wanted == "" || wanted == r.context.Lang {
		return nil
	}
	names, err := r.conn.Languages(ctx)
	if err != nil {
		return err
	}
	codes := slices.Sorted(maps.Keys(names))
	code, ok := suggest.Match(wanted, codes)
	if !ok {
		near := slices.DeleteFunc(slices.Clone(codes), func(code string) bool {
			language, _, _ := strings.Cut(code, "_")
			return !strings.EqualFold(language, wanted) &&
				(len(wanted) <= 3 || !suggest.Matches(wanted, names[code]))
		})
		if len(near) != 1 {
			return fault.New(fault.Invalid, "records.unknown_language", wanted, strings.Join(codes, ", "))
		}
		code = near[0]
	}
	r.context.Lang = code
	return nil
}

// Company is one of the user's companies.
type Company struct {
	ID       int64  `json:"id"`
	Name     string `json:"name"`
	Currency string `json:"currency"`

	yearEnd dates.YearEnd
}

// Companies lists the companies that the reader sees. They are part of who the user is, so they need no rule.
func (r *Reader) Companies(ctx context.Context) ([]Company, error) { return r.companies(ctx) }

func (r *Reader) companies(ctx context.Context, more ...string) ([]Company, error) {
	ids := r.context.Companies
	if ids == nil {
		ids = r.caller.User.CompanyIDs
	}
	found, err := r.conn.SearchRead(ctx,
		odoo.Search{
			Model: "res.company", Where: odoo.In("id", ids), Order: "id", Context: r.context,
		}, append(more, "name", "currency_id"))
	companies := make([]Company, len(found))
	for i, company := range found {
		companies[i] = Company{company.ID(), company.Text("name"), company.Link("currency_id").Name, yearEndOf(company)}
	}
	return companies, err
}

func (r *Reader) chooseCompany(ctx context.Context, wanted string) error {
	if wanted == "" {
		return nil
	}
	if id, err := strconv.ParseInt(wanted, 10, 64); err == nil && slices.Contains(r.caller.User.CompanyIDs, id) {
		r.context.Companies = []int64{id}
		return nil
	}
	companies, err := r.Companies(ctx)
	if err != nil {
		return err
	}
	company, err := findCompany(companies, wanted)
	r.context.Companies = []int64{company.ID}
	return err
}

// keepToCompany narrows a reader of all companies to the one that is wanted, or else to the person's own.
func (r *Reader) keepToCompany(ctx context.Context, wanted string) (Company, error) {
	fields, err := r.fiscalYearFields(ctx)
	if err != nil {
		return Company{}, err
	}
	companies, err := r.companies(ctx, fields...)
	if err != nil {
		return Company{}, err
	}
	company, err := findCompany(companies, cmp.Or(wanted, strconv.FormatInt(r.caller.User.Company.ID, 10)))
	if wanted == "" && len(companies) > 1 {
		others := slices.DeleteFunc(companies, func(other Company) bool { return other.ID == company.ID })
		r.note("report.other_companies", listCompanies(others[:min(len(others), maxCandidates)]))
	}
	r.context.Companies = []int64{company.ID}
	return company, err
}

func findCompany(companies []Company, wanted string) (Company, error) {
	var exact, partial []Company
	for _, company := range companies {
		switch {
		case strconv.FormatInt(company.ID, 10) == wanted:
			return company, nil
		case strings.EqualFold(company.Name, wanted):
			exact = append(exact, company)
		case suggest.Matches(wanted, company.Name) && !isDigits(wanted):
			partial = append(partial, company)
		}
	}
	if exact == nil {
		exact = partial
	}
	if len(exact) != 1 {
		return Company{}, fault.New(fault.Invalid, "records.unknown_company", wanted, listCompanies(companies))
	}
	return exact[0], nil
}

func listCompanies(companies []Company) string {
	choices := make([]string, len(companies))
	for i, company := range companies {
		choices[i] = strconv.FormatInt(company.ID, 10) + " (" + company.Name + ")"
	}
	return strings.Join(choices, ", ")
}

func (r *Reader) seesSeveralCompanies() bool {
	return len(r.context.Companies) != 1 && len(r.caller.User.CompanyIDs) > 1
}
