package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

// ChangeTools gives the tools that propose changes, and those that go with them.
func ChangeTools(service *changes.Service) Set {
	all := []*Tool{
		createRecord(service), updateRecord(service), deleteRecord(service), callModelMethod(service),
		postMessage(service),
		getProposal(service), listActions,
	}
	return func(*settings.Config) []*Tool { return all }
}

// changeArguments are the last arguments of every tool that proposes a change.
type changeArguments struct {
	Company        string `arg:"company" aliases:"company_id" help:"Id or name"`
	Lang           string `arg:"lang" aliases:"language"`
	IdempotencyKey string `arg:"idempotency_key" help:"Makes a retry safe"`
}

// recordArguments name one record or several.
type recordArguments struct {
	RecordID  int64   `arg:"record_id" aliases:"id"`
	RecordIDs []int64 `arg:"record_ids" aliases:"ids"`
}

func (a recordArguments) ids() []int64 {
	if a.RecordID == 0 {
		return a.RecordIDs
	}
	return append([]int64{a.RecordID}, a.RecordIDs...)
}

// needsRule withholds a tool from those who may do an operation on no model.
func needsRule(capability policy.Capability, op policy.Operation) func(*identity.Caller) error {
	return func(caller *identity.Caller) error {
		if err := checkCapability(caller, capability); err != nil {
			return err
		}
		allows := func(model string) bool { return caller.Grant.Allows(model, op) }
		if !slices.ContainsFunc(caller.Grant.Models(), allows) {
			return fault.New(fault.Denied, "tools.no_model_allows", fault.Safe(op))
		}
		return nil
	}
}

func checkCapability(caller *identity.Caller, capability policy.Capability) error {
	if caller.Grant.Has(capability) {
		return nil
	}
	return fault.New(fault.Denied, "tools.lacks_capability", fault.Safe(capability))
}

// propose hands a request to the service, and answers with the change.
func (c *Call) propose(
	ctx context.Context, service *changes.Service, request change.Request, args changeArguments,
) (Result, error) {
	request.View, request.IdempotencyKey = records.CompanyLang{
		Company: args.Company, Lang: args.Lang,
	}, args.IdempotencyKey
	c.Model, c.RecordIDs = request.Model, request.IDs
	proposal, err := service.Propose(ctx, c.Caller, request)
	if err != nil {
		return Result{}, err
	}
	c.Model, c.RecordIDs, c.Detail = proposal.Request.Model, proposal.RecordIDs(), proposal.AuditDetail()
	answer := changeOf(service, proposal)
	result, err := resultOf(answer)
	result.ApproveURL = answer.ApproveURL
	return result, err
}

// changeResult is a proposal as an app sees it. It holds no value of any record: those are for the person's page.
type changeResult struct {
	Status     change.Status `json:"status"`
	ProposalID string        `json:"proposal_id"`
	ApproveURL string        `json:"approve_url,omitzero"`
	// What and Model tell the items of a list apart.
	What   string   `json:"what,omitzero"`
	Model  string   `json:"model,omitzero"`
	IDs    []int64  `json:"ids,omitempty"`
	Names  []string `json:"names,omitempty"`
	States []string `json:"states,omitempty"`
	// Unwritten are the records that an update which stopped halfway has surely not changed.
	Unwritten []int64  `json:"not_written,omitempty"`
	URL       string   `json:"url,omitzero"`
	Differing []string `json:"stored_differently,omitempty"`
	Note      string   `json:"note,omitzero"`
	// UndoURL is the page on which the person can take the change back.
	UndoURL  string         `json:"undo_url,omitzero"`
	Result   jsontext.Value `json:"result,omitzero"`
	Notifies *[]string      `json:"notifies,omitzero"`
	Error    string         `json:"error,omitzero"`
	Next     string         `json:"next,omitzero"`
}

// maxNotified keeps a result small however many follow a record.
const maxNotified = 50

func changeOf(service *changes.Service, proposal *changes.Proposal) changeResult {
	outcome := proposal.Outcome
	c := changeResult{
		Status: proposal.Status, ProposalID: proposal.ID, IDs: outcome.IDs, Names: outcome.Names,
		States: outcome.States, Unwritten: outcome.Unwritten,
		Differing: inWords(outcome.Differing), Note: proposal.Summary.Note.String(),
		URL: outcome.URL, Result: outcome.Result, Error: outcome.Problem.String(), Next: advice[proposal.Status],
	}
	switch proposal.Status {
	case change.Pending:
		c.ApproveURL = service.URL(proposal.ID)
	case change.Applying:
		c.Status = change.Pending
	case change.Undoing:
		c.Status = change.Applied
	case change.Unknown:
		if c.Next = fmt.Sprintf(c.Next, howToCheck(proposal.Request)); outcome.Undo != nil {
			c.Next = "It was applied. The person then pressed Undo, which may or may not have happened. " +
				"Do not propose it again unless they ask."
		}
	}
	switch {
	case !outcome.UndoProblem.IsZero():
		c.Error, c.Next = outcome.UndoProblem.String(),
			"The person has undone it, but perhaps not all of it. Read the records again."
	case proposal.Archived():
		c.Next = "The person has since archived these records."
	case proposal.Undoable():
		c.UndoURL = service.URL(proposal.ID)
	}
	if proposal.Partial() {
		c.Status, c.Next = change.Failed, "Only the records in ids were changed. "+
			"Tell the person, and propose those in not_written again, corrected."
	}
	if names := inWords(proposal.Summary.Notified); proposal.Request.Kind == change.Message {
		if len(names) > maxNotified {
			names = append(names[:maxNotified:maxNotified], fmt.Sprintf("%d more", len(names)-maxNotified))
		}
		c.Notifies = &names
	}
	return c
}

func inWords(messages []locale.Message) []string {
	words := make([]string, len(messages))
	for i, message := range messages {
		words[i] = message.String()
	}
	return words
}

// advice tells the model what to say or do next.
var advice = map[change.Status]string{
	change.Pending:  "Nothing has changed yet. Give the person approve_url, then call get_proposal with wait_seconds.",
	change.Applying: "It is approved, and Odoo is working on it. Call get_proposal again.",
	change.NeedsInput: "Not done: Odoo asks a question in a dialog. Give the person url to answer it there, " +
		"unless list_actions offers a method that fills in this dialog.",
	change.Rejected: "The person rejected it. Do not propose it again unless they ask.",
	change.Expired:  "It was not approved in time, and nothing changed. Propose it again if it is still wanted.",
	change.Stale:    "Nothing was changed. Read the records again, and propose anew if it still makes sense.",
	change.Failed:   "It was refused. Tell the person why, or correct it and propose again.",
	change.Unknown: "It may or may not have happened. It will never be sent again. To check, %s. " +
		"Only if it has not happened, propose it again with a new idempotency_key.",
	change.Undone: "The person has undone it.",
}

func howToCheck(request change.Request) string {
	switch {
	case request.Kind == change.Create:
		return "look with search_records for the newest records of " + request.Model
	case len(request.IDs) == 0:
		return "ask the person to look in Odoo"
	case request.Kind == change.Message || request.Kind == change.Attach:
		return fmt.Sprintf("look at the messages and attachments of %s %d", request.Model, request.IDs[0])
	case len(request.IDs) > 1:
		return fmt.Sprintf("read these records of %s with search_records", request.Model)
	}
	return fmt.Sprintf("read %s %d with get_record", request.Model, request.IDs[0])
}
