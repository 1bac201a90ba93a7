package readback

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// maxListed keeps the result for an app small.
const maxListed = 20

// tellNames gives the app the names and states that the records were just read with, which spares it a call.
func (r *reader) tellNames(ctx context.Context) { r.tellNamesOf(ctx, r.change.Model) }

func (r *reader) tellNamesOf(ctx context.Context, model *orm.Model) {
	outcome := r.outcome
	found := r.env.Cached(model.Name(), outcome.IDs...)
	if len(found) != len(outcome.IDs) || len(found) > maxListed ||
		!r.env.Caller.Grant.Allows(model.Name(), policy.Read) {
		return
	}
	state, _ := model.Visible(ctx, []string{"state"}) // only a convenience is lost
	for _, record := range found {
		name := linktoken.Redact(describe.Name(record).String())
		outcome.Names = append(outcome.Names, fmt.Sprintf("%.80s", name))
		if _, read := record["state"]; read && len(state) == 1 && state[0].Type == odoo.Selection {
			outcome.States = append(outcome.States, record.Text("state"))
		}
	}
}

// tellDifferences names the plain values that the records were just read without: Odoo has rounded, recomputed or
// overwritten them.
func (r *reader) tellDifferences() {
	c, outcome := r.change, r.outcome
	for i, id := range outcome.IDs {
		sent := c.Edits[min(i, len(c.Edits)-1)].Values
		for _, record := range r.env.Cached(c.Model.Name(), id) {
			for _, name := range slices.Sorted(maps.Keys(sent)) {
				if differs(c.Model.Schema().Fields[name], sent[name], record) && len(outcome.Differing) < maxListed {
					outcome.Differing = append(outcome.Differing, locale.New("outcome.field_of", name, id))
				}
			}
		}
	}
}

func differs(field *odoo.Field, sent any, record odoo.Record) bool {
	switch stored := record[field.Name]; {
	case stored == nil || orm.IsEmpty(sent) && orm.IsEmpty(stored):
		return false
	case field.Type == odoo.Many2one:
		return sent != orm.Comparable(field, record)
	case field.Type.IsNumber() || field.Type.IsTime() ||
		slices.Contains([]odoo.FieldType{odoo.Char, odoo.LongText, odoo.Selection, odoo.Boolean}, field.Type):
		return !describe.Value(field, sent, time.UTC).Equal(describe.Value(field, stored, time.UTC))
	}
	return false
}
