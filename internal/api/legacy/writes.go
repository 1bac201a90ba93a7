package legacy

import (
	"context"
	"strconv"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
)

// change proposes a change, and returns what has come of it so far.
func (e *execution) change(ctx context.Context, request change.Request) (change.Outcome, error) {
	if e.args.err != nil {
		return change.Outcome{}, e.args.err
	}
	request.Model, request.OdooShaped, request.View = e.Model, true, records.CompanyLang{Lang: e.context.Lang}
	if len(e.context.Companies) > 0 {
		request.View.Company = strconv.FormatInt(e.context.Companies[0], 10)
	}
	e.RecordIDs = request.IDs
	proposal, err := e.handler.Changes.Propose(ctx, e.Caller, request)
	if err != nil {
		return change.Outcome{}, err
	}
	_, e.RecordIDs, e.Detail = proposal.Audit()
	e.proposed = proposal
	return proposal.Steps[0].Outcome, nil
}

// faultUnlessApplied is the fault for a proposal that has not taken effect: XML-RPC has no other way to say "later".
func (h *handler) faultUnlessApplied(proposal *changes.Proposal) error {
	switch link := h.Changes.URL(proposal.ID); proposal.Status {
	case change.Applied:
		return nil
	case change.Pending, change.Applying:
		return fault.New(fault.OdooRefused, "legacy.change_waits", link)
	default:
		return fault.New(fault.OdooFailed, "legacy.change_not_applied", proposal.Status, proposal.Steps[0].Outcome.Problem, link)
	}
}

func create(ctx context.Context, e *execution) (any, error) {
	outcome, err := e.change(ctx, change.Request{
		Kind: change.Create, Values: listOf[map[string]any](e.args, "vals", "legacy.not_structs"),
	})
	_, list := e.args.values["vals"].([]any)
	return idsAs(list, outcome.IDs), err
}

func write(ctx context.Context, e *execution) (any, error) {
	values := []change.Values{optional[map[string]any](e.args, "vals", "legacy.not_struct")}
	_, err := e.change(ctx, change.Request{Kind: change.Update, IDs: e.args.ids("ids"), Values: values})
	return true, err
}

func unlink(ctx context.Context, e *execution) (any, error) {
	_, err := e.change(ctx, change.Request{Kind: change.Delete, IDs: e.args.ids("ids")})
	return true, err
}

func messagePost(ctx context.Context, e *execution) (any, error) {
	a, version := e.args, e.OdooVersion()
	post := &change.Post{
		Body: a.text("body"), HTML: a.flag("body_is_html", false) || version.MessagesAreHTML(),
		PartnerIDs: a.ids("partner_ids"), AttachmentIDs: a.ids("attachment_ids"),
	}
	switch subtype := a.text("subtype_xmlid"); subtype {
	case "", "mail.mt_note":
	case "mail.mt_comment":
		post.Public, post.MayReachNobody = true, true // scripts also use a comment just to put a text in the chatter
	default:
		a.fail("legacy.bad_subtype")
	}
	if kind := a.text("message_type"); kind != "" && kind != "comment" && kind != "notification" {
		a.fail("legacy.bad_message_type")
	}
	outcome, err := e.change(ctx, change.Request{Kind: change.Message, IDs: a.ids("ids"), Post: post})
	var posted struct {
		ID int64 `json:"message_id"`
	}
	if json.Unmarshal(outcome.Result, &posted) != nil {
		return false, err
	}
	return idsAs(version.PostReturnsList(), []int64{posted.ID}), err
}

// idsAs gives ids as a list, or the one id alone.
func idsAs(list bool, ids []int64) any {
	if !list && len(ids) == 1 {
		return ids[0]
	}
	items := make([]any, len(ids))
	for i, id := range ids {
		items[i] = id
	}
	return items
}
