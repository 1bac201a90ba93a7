package execute

import (
	"strings"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// maxResultBytes keeps a method's value well inside the size of a tool's result.
const maxResultBytes = 40_000

// asAction recognises what a method answers to tell the web client what to do next. That may hold portal tokens.
func asAction(answer any) (odoo.Record, bool) {
	object, _ := answer.(change.Values)
	record := odoo.Record(object)
	return record, strings.HasPrefix(record.Text("type"), "ir.actions.") ||
		record["res_model"] != nil && (record["views"] != nil || record["view_mode"] != nil)
}

func opensDialog(action odoo.Record) bool {
	return action["target"] == "new" && action["type"] != "ir.actions.act_url"
}

// opened is all that an app learns of an action.
type opened struct {
	Model string  `json:"model"`
	IDs   []int64 `json:"ids,omitempty"`
	URL   string  `json:"url,omitzero"`
}

// outcomeOf reads a method's answer. A plain value is passed on only if showsResult.
func (x *executor) outcomeOf(answer any, showsResult bool) change.Outcome {
	request := x.prepared.Request
	outcome, custom := x.applied(request.IDs), request.Kind == change.Custom
	action, isAction := asAction(answer)
	model := action.Text("res_model")
	var result any
	switch {
	case isAction && opensDialog(action):
		if outcome.Status = change.NeedsInput; len(request.IDs) > 0 {
			outcome.URL = x.env.Conn.RecordURL(request.Model, request.IDs[0])
		}
		if model != "" {
			result = opened{Model: model}
		}
	case isAction && model != "" && !policy.SecretModel(model):
		shown := opened{Model: model, IDs: openedIDs(action)}
		if len(shown.IDs) == 1 {
			shown.URL = x.env.Conn.RecordURL(model, shown.IDs[0])
		}
		result = shown
	case isAction && custom && action["tag"] == "display_notification":
		params, _ := action["params"].(change.Values)
		result = x.scrub(params["message"])
	case custom && answer == false: // a server action that sets no result
	case !isAction && showsResult:
		result = x.scrub(answer)
	}
	if result != nil {
		if outcome.Result = []byte(orm.JSON(result)); len(outcome.Result) > maxResultBytes {
			leftOut := locale.New("outcome.result_too_large", describe.Size(len(outcome.Result)))
			outcome.Result = []byte(orm.JSON(leftOut.String()))
		}
	}
	return outcome
}

// openedIDs are the records that an action opens, if it names them.
func openedIDs(action odoo.Record) []int64 {
	if id, _ := records.ParseID(action["res_id"]); id > 0 {
		return []int64{id}
	}
	terms, _ := action["domain"].([]any)
	for _, term := range terms {
		if parts, _ := term.([]any); len(parts) == 3 && parts[0] == "id" &&
			(parts[1] == string(domain.In) || parts[1] == string(domain.Equal)) {
			ids := odoo.IDsOf(parts[2])
			return ids[:min(len(ids), orm.MaxRecords)]
		}
	}
	return nil
}

// scrub takes out of a value what looks like a secret, a hidden field or an action.
func (x *executor) scrub(value any) any {
	grant, model := x.env.Caller.Grant, x.prepared.Request.Model
	return policy.Scrubbed(value, func(key string, member any) bool {
		_, isAction := asAction(member)
		return isAction ||
			key != "" && (policy.SecretName(key) || grant.Hides(model, key) || grant.HidesFigure(model, key))
	})
}

// Unasked is the outcome of a change that is not sent, since it is known to end in a question.
func Unasked(env *orm.Env, prepared *change.Prepared) change.Outcome {
	question, request := prepared.Question, prepared.Request
	outcome := change.Outcome{
		Status: change.NeedsInput, IDs: request.IDs,
		Problem:     locale.New("changes.would_ask", question.About, question.Hint),
		StaleReason: locale.New("outcome.would_ask", question.About),
	}
	if len(request.IDs) > 0 {
		outcome.URL = env.Conn.RecordURL(request.Model, request.IDs[0])
	}
	if question.Dialog != "" {
		outcome.Result = []byte(orm.JSON(opened{Model: question.Dialog}))
	}
	return outcome
}
