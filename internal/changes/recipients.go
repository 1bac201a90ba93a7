package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// recipient is a contact whom a message names, or who follows its record.
type recipient struct {
	odoo.Link
	named bool
	// email is empty if the contact has none, or if it is hidden.
	email string
	// obstacle says why Odoo would not deliver the message, if it would not.
	obstacle string
}

// showRecipients tells the person and the app who gets a message,
// and refuses one that would miss those it is meant for.
// If the recipients or their addresses are others by the time it is approved, it is stale.
func (p *plan) showRecipients(ctx context.Context, model *records.UnfilteredModel, post odoo.Post) ([]Row, error) {
	all, err := p.recipients(ctx, post)
	if err != nil {
		return nil, err
	}
	var reached, missed []string
	unnamed, showsFollowers := 0, p.showsFollowers(ctx, model)
	for _, r := range all {
		if r.obstacle != "" {
			missed = append(missed, r.Name+" "+r.obstacle)
			continue
		}
		// A name alone says nothing: the app may have chosen both it and the address.
		reached = append(reached, strings.TrimSuffix(r.Name+" <"+r.email+">", " <>"))
		if r.named || showsFollowers {
			p.summary.Notified = append(p.summary.Notified, r.Name)
		} else {
			unnamed++
		}
	}
	if unnamed > 0 {
		p.summary.Notified = append(p.summary.Notified, fmt.Sprintf("%d of the record's followers", unnamed))
	}
	public := p.request.Post.Public
	if public && catalog.For(model.Name()).Channel {
		const members = "The channel's members"
		reached, p.summary.Notified = append(reached, members), append(p.summary.Notified, members)
	}
	if public && !p.request.Post.MayReachNobody {
		if at := slices.IndexFunc(all, func(r recipient) bool { return r.named && r.obstacle != "" }); at >= 0 {
			return nil, fault.New(fault.Invalid, "changes.recipient_unreachable", all[at].ID, all[at].obstacle)
		}
		if reached == nil {
			return nil, p.reachesNobody(ctx, model)
		}
	}
	rows := []Row{{Label: "Sent to", New: new("Nobody")}}
	if p.risky = len(all) > 0 || public; reached == nil {
		p.warnFinal("A message cannot be taken back.")
	} else {
		p.warnFinal("Odoo mails or notifies these people at once. That cannot be undone.")
		rows[0].New = new(strings.Join(reached, "\n"))
	}
	if missed != nil {
		rows = append(rows, Row{Label: "Not reached", New: new(strings.Join(missed, "\n"))})
	}
	return rows, nil
}

// reachesNobody is the refusal of a message without recipients.
// It names the record's contact, who is most likely meant.
func (p *plan) reachesNobody(ctx context.Context, model *records.UnfilteredModel) error {
	var contact int64
	if model.Name() == contactModel {
		contact = p.request.IDs[0]
	} else if field, err := model.Field(ctx, "partner_id"); err == nil &&
		p.caller.Grant.Allows(model.Name(), policy.Read) {
		found, err := p.held(ctx, model, p.request.IDs, field.Name)
		if err != nil {
			return err
		}
		for _, record := range found {
			contact = record.Link(field.Name).ID
		}
	}
	example := ""
	if contact != 0 {
		example = fmt.Sprintf(", such as [%d] for this record's contact", contact)
	}
	return fault.New(
		fault.Invalid, "changes.no_recipient", example,
	)
}

func (p *plan) showsFollowers(ctx context.Context, model *records.UnfilteredModel) bool {
	_, err := model.Field(ctx, "message_partner_ids")
	return err == nil && p.caller.Grant.Allows(model.Name(), policy.Read)
}

// recipients lists the contacts that a message names, and then the followers that it is addressed to.
func (p *plan) recipients(ctx context.Context, post odoo.Post) (all []recipient, err error) {
	names, err := p.listed(ctx, contactModel, post.PartnerIDs)
	if err != nil {
		return nil, fault.Within("partner_ids", err)
	}
	for i, id := range post.PartnerIDs {
		all = append(all, recipient{Link: odoo.Link{ID: id, Name: names[i]}, named: true})
	}
	audience, err := p.audience(ctx, post)
	if err != nil {
		return nil, err
	}
	for _, follower := range audience.followers {
		if follower.ID != audience.author && !slices.Contains(post.PartnerIDs, follower.ID) {
			all = append(all, recipient{Link: odoo.Link{ID: follower.ID, Name: linkName(follower)}})
			p.see(follower.ID)
		}
	}
	if all == nil {
		return nil, nil
	}
	return all, p.address(ctx, all, audience)
}

// address fills in where each recipient gets the message, or why they do not.
func (p *plan) address(ctx context.Context, all []recipient, audience audience) error {
	contacts, err := p.reader.ModelForWrite(ctx, contactModel)
	if err != nil {
		return err
	}
	ids := make([]int64, len(all))
	for i, r := range all {
		ids[i] = r.ID
	}
	visible, err := contacts.Visible(ctx, []string{"email", "active"})
	if err != nil {
		return err
	}
	found, err := p.held(ctx, contacts, ids, "email", "active")
	for _, contact := range found {
		r, email := &all[slices.Index(ids, contact.ID())], contact.Text("email")
		switch unreachable := !strings.Contains(email, "@") && !slices.Contains(audience.withInbox, r.ID); {
		case r.ID == audience.author:
			r.obstacle = "is the author"
		case len(visible) < 2 && (contact["active"] == false || unreachable):
			r.obstacle = "cannot get messages"
		case contact["active"] == false:
			r.obstacle = "is archived"
		case unreachable:
			r.obstacle = "has no email address"
		case slices.Contains(odoo.Names(visible), "email"):
			r.email = email
		}
		if p.see(email); r.obstacle != "" {
			p.see(r.obstacle)
		}
	}
	return err
}

// audience is what Odoo knows of those who may get a message. Its ids are those of contacts.
type audience struct {
	// followers are subscribed to the message's subtype. For a note, none is an outsider.
	followers []odoo.Link
	// author is set if the author is among the followers or the named contacts.
	author int64
	// withInbox are notified inside Odoo, so they need no email address.
	withInbox []int64
}

func (p *plan) audience(ctx context.Context, post odoo.Post) (audience, error) {
	return once(p, "audience", func() (a audience, err error) {
		if a.followers, err = p.followers(ctx, post); err != nil {
			return a, err
		}
		contacts := slices.Clone(post.PartnerIDs)
		for _, follower := range a.followers {
			contacts = append(contacts, follower.ID)
		}
		if len(contacts) == 0 {
			return a, nil
		}
		users, err := p.conn.SearchRead(
			ctx,
			odoo.Search{Model: "res.users", Where: odoo.In("partner_id", contacts), Context: p.context},
			[]string{"partner_id", "notification_type"},
		)
		for _, user := range users {
			if contact := user.Link("partner_id").ID; user.ID() == p.caller.User.ID {
				a.author = contact
			} else if user.Text("notification_type") == "inbox" {
				a.withInbox = append(a.withInbox, contact)
			}
		}
		return a, err
	})
}

func (p *plan) followers(ctx context.Context, post odoo.Post) (followers []odoo.Link, err error) {
	subtype, err := p.conn.Subtype(ctx, post.Subtype)
	if err != nil {
		return nil, err
	}
	where := domain.And{
		odoo.Equal("res_model", p.request.Model),
		odoo.Equal("res_id", p.request.IDs[0]),
		odoo.In("subtype_ids", []int64{subtype}),
	}
	if !p.request.Post.Public {
		where = append(where, odoo.Equal("partner_id.partner_share", false))
	}
	found, err := p.conn.SearchRead(
		ctx,
		odoo.Search{Model: "mail.followers", Where: where, Order: "id", Context: p.context},
		[]string{"partner_id"},
	)
	for _, record := range found {
		if contact := record.Link("partner_id"); contact.ID != 0 {
			followers = append(followers, contact)
		}
	}
	return followers, err
}
