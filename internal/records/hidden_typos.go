package records

import (
	"context"
	"maps"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
)

// The configuration is validated without Odoo, so a typo under `hide` can only be found here. A typo would leave the
// real field visible, so the grant allows nothing until it is corrected. A name that resembles no visible field is
// accepted: it may belong to another version of Odoo, or to an app that is not installed.

// checkedGrants holds the grants in which no typo was found.
var checkedGrants, _ = lru.New[visibilityKey, struct{}](5_000) // fails only for a size below one

func (r *Reader) checkHiddenNames(ctx context.Context) error {
	if !r.caller.Grant.HidesAnything() {
		return nil
	}
	key := r.visibilityKey(nil)
	if _, passed := checkedGrants.Get(key); passed {
		return nil
	}
	hidden := r.caller.Grant.Hidden()
	for _, model := range slices.Sorted(maps.Keys(hidden)) {
		if err := r.checkHiddenOn(ctx, model, hidden[model]); err != nil {
			return err
		}
	}
	checkedGrants.Add(key, struct{}{})
	return nil
}

func (r *Reader) checkHiddenOn(ctx context.Context, model string, names []string) error {
	missing, err := r.missing(ctx, model, names)
	if fault.Is(err, fault.NotFound) {
		return r.checkHidingModel(ctx, model, names)
	}
	if err != nil || missing == nil {
		return err
	}
	schema, err := r.schema(ctx, model)
	if err != nil {
		return err
	}
	m := &Model{reader: r, schema: schema}
	for _, name := range missing {
		similar := append(labelledAs(schema, schema.Names, name), suggest.Nearest(name, schema.Names)...)
		// If the most similar field is hidden too, the name does no harm.
		if visible, err := m.visibleAmong(ctx, similar[:min(1, len(similar))], 1); err != nil {
			return err
		} else if visible != nil && !alwaysVisible(visible[0].Name) {
			return errMisspelt("records.misspelt_hidden_field", name, model, visible[0].Name)
		}
	}
	return nil
}

// checkHidingModel handles a rule on a model that does not exist. It fails if a readable model with a similar name
// shows one of the fields that the rule hides.
func (r *Reader) checkHidingModel(ctx context.Context, model string, names []string) error {
	for _, near := range suggest.Nearest(model,
		slices.DeleteFunc(slices.Clone(r.caller.Grant.Readable()), func(name string) bool { return name == model })) {
		schema, err := r.schema(ctx, near)
		if fault.Is(err, fault.NotFound, fault.OdooDenied) {
			continue
		} else if err != nil {
			return err
		}
		for _, name := range names {
			if field := findField(schema, name); field != nil && !r.hidesDirectly(schema, field) {
				return errMisspelt("records.misspelt_hiding_model", name, model, near)
			}
		}
	}
	return nil
}

func errMisspelt(code locale.Code, name, model, meant string) error {
	return fault.New(fault.Denied, code, fault.Safe(name), fault.Safe(model), fault.Safe(meant))
}

// MissingFields returns those of a rule's hidden names that are no field of its model.
// It fails with fault.NotFound if Odoo lacks the model.
func MissingFields(ctx context.Context, caller *identity.Caller, model string, names []string) ([]string, error) {
	return newReader(connOf(caller), caller, odoo.Context{Lang: caller.User.Lang}).missing(ctx, model, names)
}

func (r *Reader) missing(ctx context.Context, model string, names []string) (missing []string, err error) {
	for _, name := range names {
		has, err := r.hasField(ctx, model, name)
		if twin := catalog.For(model).Twin; err == nil && !has && twin != "" {
			has, err = r.hasField(ctx, twin, name)
		}
		if err != nil && !fault.Is(err, fault.OdooDenied) {
			return nil, err
		}
		if !has && err == nil {
			missing = append(missing, name)
		}
	}
	return missing, nil
}

// hasField ignores letter case, as hiding does.
func (r *Reader) hasField(ctx context.Context, model, name string) (bool, error) {
	schema, err := r.schema(ctx, model)
	if err != nil || slices.ContainsFunc(schema.Names, func(own string) bool { return strings.EqualFold(own, name) }) {
		return err == nil, err
	}
	for _, spelling := range slices.Compact([]string{name, strings.ToLower(name)}) {
		if has, err := r.conn.HasField(ctx, model, spelling); has || err != nil {
			return has, err
		}
	}
	return false, nil
}
