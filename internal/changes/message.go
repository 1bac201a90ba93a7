package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// oneWritable opens the one business record that a message or a file is added to.
// alsoAsk, if set, is asked beside the rest.
func (p *plan) oneWritable(
	ctx context.Context, verb string, alsoAsk func(context.Context) error,
) (*records.UnfilteredModel, error) {
	model, err := p.allowed(ctx, p.request.Model, policy.Write)
	if err != nil {
		return nil, err
	}
	if _, owned := policy.OwnerField(model.Name()); owned || len(p.request.IDs) != 1 {
		return nil, fault.New(fault.Invalid, "changes.one_record_needed")
	}
	ahead := p.targetsAhead(model)
	if ahead.right(model, policy.Write, p.request.IDs); alsoAsk != nil {
		ahead.asks["also"] = alsoAsk
	}
	if err := ahead.run(ctx); err != nil {
		return nil, err
	}
	if err := p.targets(ctx, model, verb); err != nil {
		return nil, err
	}
	return model, p.entitled(ctx, model, policy.Write, p.request.IDs)
}

func (p *plan) message(ctx context.Context) error {
	given := p.request.Post
	if given == nil || strings.TrimSpace(given.Body) == "" {
		return fault.New(fault.Invalid, "changes.empty_message")
	}
	verb, label, post := "Log a note on", "Internal note", odoo.Post{HTML: given.Body, Subtype: "mail.mt_note"}
	if given.Public {
		verb, label, post.Subtype = "Send a message on", "Message", "mail.mt_comment"
	}
	post.PartnerIDs, post.AttachmentIDs = unique(given.PartnerIDs), unique(given.AttachmentIDs)
	model, err := p.oneWritable(ctx, verb, func(ctx context.Context) error {
		_, err := p.audience(ctx, post)
		return err
	})
	if err != nil {
		return err
	}
	if !model.HasChatter() {
		return fault.New(fault.Invalid, "changes.no_chatter", model.Name())
	}
	shown := showHTML(given.Body)
	if !given.HTML {
		shown, post.HTML = given.Body, asHTML(given.Body)
	}
	rows := []Row{{Label: label, New: &shown}}
	files, err := p.listed(ctx, "ir.attachment", post.AttachmentIDs, "checksum", "url")
	if err != nil {
		return fault.Within("attachment_ids", err)
	} else if files != nil {
		rows = append(rows, Row{Label: "Files", New: new(strings.Join(files, "\n"))})
	}
	recipients, err := p.showRecipients(ctx, model, post)
	if err != nil {
		return err
	}
	p.summary.Entries[0].Rows = slices.Concat(rows, recipients)
	p.send = func(ctx context.Context) (Outcome, error) {
		ids, err := p.conn.Post(ctx, model.Name(), p.request.IDs[0], post, p.context)
		outcome := p.done()
		if len(ids) > 0 {
			outcome.Result, _ = exactjson.Encode(map[string]int64{"message_id": ids[0]}) // a number always encodes
		}
		return outcome, err
	}
	return nil
}

// listed names records, all of which must be in the caller's sight.
// If one of the fields changes, the proposal is stale.
func (p *plan) listed(ctx context.Context, name string, ids []int64, fields ...string) (names []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	} else if len(ids) > maxRecords {
		return nil, needsIDs()
	}
	model, err := p.reader.ModelForLookup(ctx, name)
	if err != nil {
		return nil, err
	}
	found, err := p.find(ctx, model, ids, fields...)
	for _, record := range found {
		names = append(names, nameOf(record))
		for _, field := range fields {
			p.see(record[field])
		}
	}
	return names, err
}
