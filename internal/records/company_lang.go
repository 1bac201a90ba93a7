package records

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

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
}

// Companies lists the companies that the reader sees. They are part of who the user is, so they need no rule.
func (r *Reader) Companies(ctx context.Context) ([]Company, error) {
	ids := r.context.Companies
	if ids == nil {
		ids = r.caller.User.CompanyIDs
	}
	found, err := r.conn.SearchRead(ctx,
		odoo.Search{
			Model: "res.company", Where: odoo.In("id", ids), Order: "id", Context: r.context,
		}, []string{"name", "currency_id"})
	companies := make([]Company, len(found))
	for i, company := range found {
		companies[i] = Company{company.ID(), company.Text("name"), company.Link("currency_id").Name}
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
	var exact, partial []int64
	var choices []string
	for _, company := range companies {
		choices = append(choices, strconv.FormatInt(company.ID, 10)+" ("+company.Name+")")
		if strings.EqualFold(company.Name, wanted) {
			exact = append(exact, company.ID)
		} else if suggest.Matches(wanted, company.Name) && !isDigits(wanted) {
			partial = append(partial, company.ID)
		}
	}
	if exact == nil {
		exact = partial
	}
	if len(exact) != 1 {
		return fault.New(fault.Invalid, "records.unknown_company", wanted, strings.Join(choices, ", "))
	}
	r.context.Companies = exact
	return nil
}

func (r *Reader) seesSeveralCompanies() bool {
	return len(r.context.Companies) != 1 && len(r.caller.User.CompanyIDs) > 1
}
