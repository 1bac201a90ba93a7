package changes

import (
	"context"
	"regexp"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/records"
)

// Offer is a method that a caller may call on a model's records.
type Offer struct {
	Method string `json:"method"`
	Label  string `json:"label,omitzero"`
	// TakesArguments is true for a method that is no button, and so may need some.
	TakesArguments bool `json:"takes_arguments,omitzero"`
	// Dialog is the wizard that the method fills in, and Fields what keyword_arguments may set in it.
	Dialog string       `json:"dialog,omitzero"`
	Fields []OfferField `json:"fields,omitempty"`
}

// OfferField is a field of a dialog.
type OfferField struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"`
	Type     string   `json:"type"`
	Relation string   `json:"relation,omitzero"`
	Values   []string `json:"values,omitempty"`
}

// Offers lists what the caller may call on a model or, given the id of one, on a record as it is now.
func Offers(
	ctx context.Context, caller *identity.Caller, model string, id int64, view records.CompanyLang,
) ([]Offer, error) {
	p, err := openPlan(ctx, caller, Request{Kind: Action, Model: model, View: view})
	if err != nil {
		return nil, err
	}
	if model = p.request.Model; !slices.Contains(caller.Grant.Models(), model) {
		return nil, fault.New(fault.Denied, "changes.no_rule", model, suggest.Hint(model, caller.Grant.Models()))
	}
	methods, err := p.offered(ctx, model, id)
	if err != nil {
		return nil, err
	}
	offers := []Offer{}
	for _, m := range methods {
		offers = append(offers, Offer{Method: m.Method, Label: m.Label, TakesArguments: !m.onForm})
	}
	for _, w := range wizardsOn(caller.Grant, model) {
		fields, err := p.dialogFields(ctx, w)
		if err != nil && !fault.Is(err, fault.NotFound, fault.OdooDenied) {
			return nil, err
		} else if err == nil {
			offers = append(offers, Offer{Method: w.Method, Label: w.Label, Dialog: w.Model, Fields: fields})
		}
	}
	return offers, nil
}

// navigation matches the buttons that only lead to another page.
var navigation = regexp.MustCompile(`^(action_)?(view|open|preview)_`)

// offered lists the methods that are worth an approval, on a record if id is not 0.
func (p *plan) offered(ctx context.Context, name string, id int64) ([]method, error) {
	methods, err := p.methods(ctx, name)
	methods = slices.DeleteFunc(methods, func(m method) bool {
		opens := slices.ContainsFunc(wizardsOn(p.caller.Grant, name), func(w catalog.Dialog) bool {
			return w.Opener == m.Method
		})
		return opens || !m.named && navigation.MatchString(m.Method)
	})
	if err != nil || id == 0 || len(methods) == 0 {
		return methods, err
	}
	model, err := p.reader.Model(ctx, name)
	if err != nil {
		return nil, err
	}
	return p.shown(ctx, model, id, methods)
}

func (p *plan) dialogFields(ctx context.Context, w catalog.Dialog) (offered []OfferField, err error) {
	model, err := p.reader.ModelForWrite(ctx, w.Model)
	if err != nil {
		return nil, err
	}
	fields, err := model.Fields(ctx)
	for _, field := range fields {
		if field.Readonly || !field.Stored || field.Type.IsMany() {
			continue
		}
		described := OfferField{
			Name: field.Name, Label: labelOf(field), Type: string(field.Type), Relation: string(field.Relation),
		}
		for _, option := range field.Options {
			described.Values = append(described.Values, string(option[0]))
		}
		offered = append(offered, described)
	}
	return offered, err
}
