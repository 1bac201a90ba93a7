package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// stamps are set by Odoo alone.
var stamps = []string{
	"id", "display_name", "create_uid", "create_date", "write_uid", "write_date", "parent_path", "__last_update",
}

// checkWritable refuses a field that only Odoo may set. Odoo's own write would take it, and skip the logic behind it.
func (p *plan) checkWritable(ctx context.Context, s subject, field *odoo.Field) error {
	if reason, closed := catalog.For(s.model.Name()).Closed[field.Name]; closed {
		return fault.New(fault.Denied, reason)
	}
	if slices.Contains(stamps, field.Name) {
		return fault.New(fault.Invalid, "changes.field_automatic")
	}
	if slices.Contains(catalog.For(s.model.Name()).ActionFields, field.Name) {
		return p.readOnly(s, field)
	}
	if s.isNew() {
		return p.checkInitial(ctx, s, field)
	}
	if field.Readonly && !field.DependsOnState() {
		return p.readOnly(s, field)
	}
	return nil
}

// checkInitial lets a new record have the read-only fields that say what it is, such as move_type,
// but none that Odoo works out.
func (p *plan) checkInitial(ctx context.Context, s subject, field *odoo.Field) error {
	if field.Name == s.inverse {
		return fault.New(fault.Invalid, "changes.field_inverse")
	}
	if owner, _ := policy.OwnerField(s.model.Name()); !field.Readonly || field.Name == owner {
		return nil
	}
	own := field
	if link := delegation(s.model.Schema(), field); link != nil {
		parent, err := p.reader.ModelForLookup(ctx, string(link.Relation))
		if err != nil {
			return err
		}
		if inherited := parent.Schema().Fields[field.Name]; inherited != nil {
			own = inherited
		}
	}
	if field.Name == "state" || !own.DependsOnState() && (!own.Stored || len(own.Sources()) > 0) {
		return p.readOnly(s, field)
	}
	return nil
}

func (p *plan) readOnly(s subject, field *odoo.Field) error {
	if field.Name != "state" && len(field.Sources()) > 0 {
		return fault.New(fault.Invalid, "changes.field_computed")
	}
	return fault.New(fault.Invalid, "changes.field_set_by_action", p.actionHint(s))
}

func (p *plan) actionHint(s subject) string {
	methods := p.caller.Grant.Methods(s.model.Name())
	named := slices.DeleteFunc(unique(methods), func(method string) bool { return !policy.CallableMethod(method) })
	switch {
	case len(named) > 0:
		return "Use call_model_method, which may call " + strings.Join(named, ", ") + "; list_actions shows all."
	case len(methods) > 0:
		return "Use call_model_method; list_actions shows the buttons."
	}
	return "That takes call_model_method, for which no action of " + s.model.Name() +
		" is allowed to you. The person can press the button in Odoo."
}

// delegation returns the link through which a model has a field as its own, as a product has its template's price,
// or nil.
// Odoo does not say which fields those are: they are the related ones that keep their name, behind a required link.
func delegation(schema *odoo.Schema, field *odoo.Field) *odoo.Field {
	name, rest, _ := strings.Cut(string(field.Related), ".")
	if link := schema.Fields[name]; link != nil && rest == field.Name && link.Type == odoo.Many2one && link.Required {
		return link
	}
	return nil
}

// checkRequired refuses a new record that surely lacks a value. Where Odoo might fill one in, it is left to Odoo.
func (p *plan) checkRequired(ctx context.Context, s subject, done *edited) error {
	if !s.isNew() || s.wizard {
		return nil
	}
	if err := p.checkPriced(s.model.Schema(), done.values); err != nil {
		return err
	}
	missing := missingValues(s, done.values)
	if len(missing) == 0 {
		return nil
	}
	defaults, err := p.defaults(ctx, s.model.Name(), missing)
	if missing = slices.DeleteFunc(missing, func(name string) bool {
		return !isEmpty(defaults[name])
	}); err != nil || len(missing) == 0 {
		return err
	}
	return fault.New(fault.Invalid, "changes.required_missing", s.model.Name(), strings.Join(missing, ", "))
}

// missingValues names the fields that a new record must have a default for.
func missingValues(s subject, values Values) (missing []string) {
	schema := s.model.Schema()
	for _, name := range schema.Names {
		if _, given := values[name]; !given && name != s.inverse && needsValue(schema, schema.Fields[name], values) {
			missing = append(missing, name)
		}
	}
	return missing
}

// checkPriced keeps a product from being billed at 0.
// Up to Odoo 15, only the form takes an invoice line's price and taxes from it.
func (p *plan) checkPriced(schema *odoo.Schema, given Values) error {
	known, price := catalog.For(schema.Model), schema.Fields[catalog.PriceField]
	if _, hasProduct := given[catalog.ProductField].(int64); !hasProduct || price == nil ||
		sendsAny(given, known.PriceSubstitutes) {
		return nil
	}
	if !known.PricedByForm || p.odooShaped || len(price.Sources()) > 0 {
		if given[price.Name] == nil && strings.HasSuffix(schema.Model, ".line") {
			p.warn("Where a line shows no price, Odoo fills it in when it saves the line.")
		}
		return nil
	}
	if given[price.Name] == nil {
		return fault.New(fault.Invalid, "changes.price_needed")
	}
	if given[catalog.TaxesField] == nil {
		p.warn("A line that shows no taxes gets none: this Odoo does not take them from the product.")
	}
	return nil
}

func needsValue(schema *odoo.Schema, field *odoo.Field, given Values) bool {
	known := catalog.For(schema.Model)
	switch required := known.RequiredIf[field.Name]; {
	case required != nil:
		return required(given)
	case !field.Required || len(field.Sources()) > 0 && delegation(schema, field) == nil:
		return false
	case field.Type == odoo.Many2one:
		return slices.Contains(known.ChosenLinks, field.Name) && given[catalog.SectionField] == nil &&
			!isDelegate(schema, field)
	}
	return (field.Type.IsText() || field.Type.IsTime()) && !sendsAny(given, known.FilledFrom)
}

// isDelegate reports whether a link leads to the record that holds the model's own name,
// which Odoo creates along with it.
func isDelegate(schema *odoo.Schema, link *odoo.Field) bool {
	name := schema.Fields["name"]
	return name != nil && delegation(schema, name) == link
}
