package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// maxResultBytes keeps a method's value well inside the size of a tool's result.
const maxResultBytes = 40_000

// actionOf recognises what a method answers to tell the web client what to do next. That may hold portal tokens.
func actionOf(answer any) (odoo.Record, bool) {
	object, _ := answer.(Values)
	record := odoo.Record(object)
	return record, strings.HasPrefix(record.Text("type"), "ir.actions.") ||
		record["res_model"] != nil && (record["views"] != nil || record["view_mode"] != nil)
}

// asks reports whether an action opens a dialog.
func asks(action odoo.Record) bool {
	return action["target"] == "new" && action["type"] != "ir.actions.act_url"
}

// opened is all that an app learns of an action.
type opened struct {
	Model string  `json:"model"`
	IDs   []int64 `json:"ids,omitempty"`
	URL   string  `json:"url,omitzero"`
}

// outcomeOf reads a method's answer. A plain value is passed on only if withValue.
func (p *plan) outcomeOf(answer any, withValue bool) Outcome {
	outcome := p.done()
	action, isAction := actionOf(answer)
	model := action.Text("res_model")
	var result any
	switch {
	case isAction && asks(action):
		outcome.Status = NeedsInput
		if len(outcome.IDs) > 0 {
			outcome.URL = p.conn.RecordURL(p.request.Model, outcome.IDs[0])
		}
		if model != "" {
			result = opened{Model: model}
		}
	case isAction && model != "" && !policy.SecretModel(model):
		shown := opened{Model: model, IDs: idsShown(action)}
		if len(shown.IDs) == 1 {
			shown.URL = p.conn.RecordURL(model, shown.IDs[0])
		}
		result = shown
	case isAction && p.request.Kind == Custom && action["tag"] == "display_notification":
		params, _ := action["params"].(Values)
		result = p.cleaned(params["message"])
	case !isAction && withValue:
		result = p.cleaned(answer)
	}
	if result != nil {
		if outcome.Result = []byte(spell(result)); len(outcome.Result) > maxResultBytes {
			outcome.Result = []byte(
				spell(fmt.Sprintf("The value is left out: at %s, it is too large.", Size(len(outcome.Result)))),
			)
		}
	}
	return outcome
}

// maxIntroduced keeps a result small.
const maxIntroduced = 20

// introduce tells the app the names and states that the records were just read back with, which spares it a call.
func (p *plan) introduce(ctx context.Context, model *records.UnfilteredModel, outcome *Outcome) {
	found := p.known.recall(model.Name(), outcome.IDs)
	if len(found) != len(outcome.IDs) || len(found) > maxIntroduced ||
		!p.caller.Grant.Allows(model.Name(), policy.Read) {
		return
	}
	state, _ := model.Visible(ctx, []string{"state"}) // only a convenience is lost
	for _, record := range found {
		outcome.Names = append(outcome.Names, fmt.Sprintf("%.80s", linktoken.Redact(nameOf(record))))
		if _, read := record["state"]; read && len(state) == 1 && state[0].Type == odoo.Selection {
			outcome.States = append(outcome.States, record.Text("state"))
		}
	}
}

// verify names the plain values that the records were just read back without: Odoo has rounded,
// recomputed or overwritten them.
func (p *plan) verify(model *records.UnfilteredModel, outcome *Outcome) {
	for i, id := range outcome.IDs {
		sent := p.request.Values[min(i, len(p.request.Values)-1)]
		for _, record := range p.known.recall(model.Name(), []int64{id}) {
			for _, name := range slices.Sorted(maps.Keys(sent)) {
				if field := model.Schema().Fields[name]; field != nil && differs(field, sent[name], record[name]) &&
					len(outcome.Differing) < maxIntroduced {
					outcome.Differing = append(outcome.Differing, fmt.Sprintf("%s of %d", name, id))
				}
			}
		}
	}
}

func differs(field *odoo.Field, sent, held any) bool {
	switch {
	case held == nil || isEmpty(sent) && isEmpty(held):
		return false
	case field.Type == odoo.Many2one:
		return sent != substance(field.Type, held)
	case field.Type.IsNumber() || field.Type.IsTime() ||
		slices.Contains([]odoo.FieldType{odoo.Char, odoo.LongText, odoo.Selection, odoo.Boolean}, field.Type):
		return show(field, sent, time.UTC) != show(field, held, time.UTC)
	}
	return false
}

// idsShown are the records that an action opens, if it names them.
func idsShown(action odoo.Record) []int64 {
	if id, _ := idOf(action["res_id"]); id > 0 {
		return []int64{id}
	}
	filter, _ := action["domain"].([]any)
	for _, term := range filter {
		if parts, _ := term.([]any); len(parts) == 3 && parts[0] == "id" &&
			(parts[1] == string(domain.In) || parts[1] == string(domain.Equal)) {
			ids := odoo.IDsOf(parts[2])
			return ids[:min(len(ids), maxRecords)]
		}
	}
	return nil
}

// cleaned takes out of a value what looks like a secret, a hidden field or an action.
func (p *plan) cleaned(value any) any {
	grant, model := p.caller.Grant, p.request.Model
	return policy.Scrubbed(value, func(key string, member any) bool {
		_, isAction := actionOf(member)
		return isAction ||
			key != "" && (policy.SecretName(key) || grant.Hides(model, key) || grant.HidesFigure(model, key))
	})
}
