package preview

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

func (p *previewer) message(ctx context.Context) error {
	c, given := p.change, p.change.Request.Post
	title, label, body := locale.Code("summary.log_note"), locale.New("summary.note"), given.Body
	if given.Public {
		title, label = "summary.send_message", locale.New("summary.message")
	}
	if given.HTML {
		body = describe.HTML(body)
	}
	rows := change.Rows{{Label: label, New: new(locale.Text(body))}}
	var files []locale.Message
	for _, attachment := range c.Attachments {
		files = append(files, describe.Name(attachment))
		for _, field := range resolve.AttachmentFields {
			p.dependOn(attachment[field])
		}
	}
	if files != nil {
		rows = append(rows, listRow("summary.files", files))
	}
	recipients, err := p.showRecipients(ctx)
	if err != nil {
		return err
	}
	p.prepared.Summary.Entries[0].Rows = slices.Concat(rows, recipients)
	p.addCall(change.Call{
		Op: change.OpPost, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context, Post: &c.Post,
	})
	return p.title(ctx, title)
}

func listRow(label locale.Code, items []locale.Message) change.Row {
	return change.Row{Label: locale.New(label), New: new(locale.Join("\n", items...))}
}

// showRecipients tells the person and the app who gets a message, and refuses one that would miss those it is meant
// for.
func (p *previewer) showRecipients(ctx context.Context) (change.Rows, error) {
	c, given := p.change, p.change.Request.Post
	all, err := p.recipients(ctx)
	if err != nil {
		return nil, err
	}
	mustReach := given.Public && !given.MayReachNobody
	var reached, missed []locale.Message
	for _, r := range all {
		switch {
		case r.Obstacle == "":
			reached = append(reached, r.Address())
		case r.Named && mustReach:
			return nil, fault.New(fault.Invalid, "changes.recipient_unreachable", r.ID, r.Obstacle.Message())
		default:
			missed = append(missed, locale.Join(" ", r.Name, r.Obstacle.Message()))
		}
	}
	p.tellNotified(ctx, all)
	if given.Public && catalog.For(c.Model.Name()).Channel {
		members := locale.New("summary.channel_members")
		reached, p.prepared.Summary.Notified = append(reached, members), append(p.prepared.Summary.Notified, members)
	}
	p.prepared.Risky = len(all) > 0 || given.Public
	switch {
	case reached != nil:
		p.warnIrreversible(locale.New("warning.notifies"))
	case mustReach:
		return nil, p.errNoRecipient(ctx)
	default:
		p.warnIrreversible(locale.New("warning.message"))
		reached = append(reached, locale.New("summary.nobody"))
	}
	rows := change.Rows{listRow("summary.sent_to", reached)}
	rows[0].Field, rows[0].Role, rows[0].Hidden = "recipients", change.Notice, true
	if missed != nil {
		rows = append(rows, listRow("summary.not_reached", missed))
	}
	return rows, nil
}

// tellNotified names to the app those who get the message. Followers that it may not read are only counted.
func (p *previewer) tellNotified(ctx context.Context, all []catalog.Recipient) {
	summary, unnamed := &p.prepared.Summary, 0
	followersShown := p.appMayRead(ctx, "message_partner_ids")
	for _, r := range all {
		switch {
		case r.Obstacle != "":
		case r.Named || followersShown:
			summary.Notified = append(summary.Notified, r.Name)
		default:
			unnamed++
		}
	}
	if unnamed > 0 {
		summary.Notified = append(summary.Notified, locale.New("summary.followers", unnamed))
	}
}

func (p *previewer) appMayRead(ctx context.Context, field string) bool {
	_, err := p.change.Model.Field(ctx, field)
	return err == nil && p.env.Caller.Grant.Allows(p.change.Model.Name(), policy.Read)
}

// errNoRecipient names the record's contact, who is most likely meant.
func (p *previewer) errNoRecipient(ctx context.Context) error {
	c := p.change
	var contact int64
	if c.Model.Name() == orm.ContactModel {
		contact = c.Request.IDs[0]
	} else if field, err := c.Model.Field(ctx, "partner_id"); err == nil && p.appMayRead(ctx, field.Name) {
		found, err := p.env.Find(ctx, c.Model, c.Request.IDs, field.Name)
		if err != nil {
			return err
		}
		contact = found[0].Link(field.Name).ID
	}
	var hint locale.Message
	if contact != 0 {
		hint = locale.New("changes.hint_record_contact", contact)
	}
	return fault.New(fault.Invalid, "changes.no_recipient", hint)
}
