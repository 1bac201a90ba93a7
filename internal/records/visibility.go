package records

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// alwaysVisible reports whether a field identifies its record, and so shows wherever the record does.
func alwaysVisible(field string) bool { return field == "id" || field == "display_name" }

// secret reports whether a field holds a secret, is computed from one, or links to a model of secrets.
func secret(schema *odoo.Schema, field *odoo.Field) bool {
	if field.Type.IsLink() {
		return policy.SecretModel(string(field.Relation))
	}
	return holdsSecret(schema, field, maxPathSteps)
}

func holdsSecret(schema *odoo.Schema, field *odoo.Field, depth int) bool {
	if field == nil || depth == 0 || alwaysVisible(field.Name) || !field.Type.IsText() && field.Type != odoo.Binary && field.Type != odoo.JSON {
		return false
	}
	return policy.SecretName(field.Name) || slices.ContainsFunc(field.Sources(), func(source string) bool {
		if source == trackingField { // a text made of tracked changes tells of every field of every model
			return true
		}
		if own, ok := schema.Fields[source]; ok {
			return holdsSecret(schema, own, depth-1)
		}
		// A field of another model, or one that Odoo does not show to this user, is known only by its name.
		last := source[strings.LastIndexByte(source, '.')+1:]
		return !strings.HasSuffix(last, "_id") && !strings.HasSuffix(last, "_ids") && policy.SecretName(last)
	})
}

// withheld is the part of a field's visibility that needs no other schema.
func (r *Reader) withheld(schema *odoo.Schema, field *odoo.Field) bool {
	return secret(schema, field) || r.hides(schema.Model, field.Name)
}

func (r *Reader) hides(model, field string) bool {
	return !alwaysVisible(field) && r.caller.Grant.Hides(model, field)
}

// undeclaredSources are what some of Odoo's own fields draw on without saying so, by field or by model and field.
var undeclaredSources = map[string][]string{
	"phone_mobile_search": {"phone", "mobile", "partner_phone", "partner_mobile", "work_phone", "mobile_phone"},
	"parent_path":         {"parent_id", "location_id"},
	"duration_tracking":   {"stage_id"},
	// An attachment's content, in four forms.
	"datas": {"raw"}, "raw": {"datas"}, "db_datas": {"datas", "raw"}, "index_content": {"datas", "raw"},
	// These restate amounts that are computed beside them.
	"tax_totals": totals, "tax_totals_json": totals, "amount_by_group": totals, "amount_undiscounted": totals, "string_to_hash": totals,
	"technical_price_unit": {"price_unit"},

	"product.product code": {"default_code"}, "product.product partner_ref": {"default_code"},
	"mail.message email_from": {"author_id.email"}, "mail.message description": {"subject", "body"},
}

var (
	totals = []string{"amount_untaxed", "amount_tax", "amount_total"}
	// restated matches an amount with another sign or in another currency, such as amount_total_signed.
	restated = regexp.MustCompile(`^(amount_\w+?)(?:_in_currency)?_(?:signed|cc)$`)
)

func sourcesOf(model string, field *odoo.Field) []string {
	sources := slices.Concat(field.Sources(), undeclaredSources[field.Name], undeclaredSources[model+" "+field.Name])
	if amount := restated.FindStringSubmatch(field.Name); amount != nil {
		sources = append(sources, amount[1])
	}
	return sources
}

// sourceTrace is one search through the fields that a field draws on, which may run in circles.
type sourceTrace struct {
	reader *Reader
	seen   map[*odoo.Field]bool
}

func (t sourceTrace) reachesHidden(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (bool, error) {
	r := t.reader
	if t.seen[field] || alwaysVisible(field.Name) {
		return false, nil
	}
	// A secret's verdict does not say what it draws on.
	if verdict, known := sights.Get(r.sightKey(field)); known && verdict != secretField {
		return verdict == hiddenField, nil
	}
	t.seen[field] = true
	// A one2many tells what its inverse holds.
	if r.hides(schema.Model, field.Name) || r.hides(string(field.Relation), string(field.Inverse)) {
		return true, nil
	}
	if mirrored, err := r.mirrorsHidden(ctx, schema, field); mirrored || err != nil {
		return mirrored, err
	}
	for _, source := range sourcesOf(schema.Model, field) {
		if hidden, err := t.passesHidden(ctx, schema, source); hidden || err != nil {
			return hidden, err
		}
	}
	return false, nil
}

// mirrorsHidden reports whether a many2many may be the other side of a hidden one, as a tag's
// contacts are of a contact's tags. Odoo does not say which two share a table, so any that points back counts.
func (r *Reader) mirrorsHidden(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (bool, error) {
	other := string(field.Relation)
	if field.Type != odoo.Many2many || !field.Stored || !r.caller.Grant.HidesOn(other) {
		return false, nil
	}
	linked, err := r.schema(ctx, other)
	if err != nil {
		return true, err
	}
	return slices.ContainsFunc(linked.Names, func(name string) bool {
		back := linked.Fields[name]
		return back.Type == odoo.Many2many && back.Stored && string(back.Relation) == schema.Model && r.hides(other, name)
	}), nil
}

func (t sourceTrace) passesHidden(ctx context.Context, schema *odoo.Schema, source string) (bool, error) {
	name, rest, goesOn := strings.Cut(source, ".")
	field := schema.Fields[name]
	if field == nil {
		return t.reader.hides(schema.Model, name) || t.mayPassHidden(rest), nil
	}
	if hidden, err := t.reachesHidden(ctx, schema, field); hidden || err != nil || !goesOn || !field.Type.IsLink() {
		return hidden, err
	}
	next, err := t.reader.schema(ctx, string(field.Relation))
	if fault.Is(err, fault.OdooDenied, fault.NotFound) {
		return t.mayPassHidden(rest), nil
	} else if err != nil {
		return false, err
	}
	return t.passesHidden(ctx, next, rest)
}

// mayPassHidden judges by names alone the rest of a path that Odoo does not let this user follow.
func (t sourceTrace) mayPassHidden(rest string) bool {
	return slices.ContainsFunc(strings.Split(rest, "."), t.reader.caller.Grant.HidesAnywhere)
}
