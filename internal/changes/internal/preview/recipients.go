package preview

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// recipients lists the contacts that a message names, and then the followers that it is addressed to.
// If they or their addresses are others on approval, the proposal is stale.
func (p *previewer) recipients(ctx context.Context) (all []catalog.Recipient, err error) {
	for _, contact := range p.change.Recipients {
		all = append(all, catalog.Recipient{ID: contact.ID(), Name: describe.Name(contact), Named: true})
	}
	audience, err := loadAudience(ctx, p.env, p.change)
	if err != nil {
		return nil, err
	}
	for _, follower := range audience.followers {
		if follower.ID != audience.author && !slices.Contains(p.change.Post.PartnerIDs, follower.ID) {
			all = append(all, catalog.Recipient{ID: follower.ID, Name: describe.Link(follower)})
			p.dependOn(follower.ID)
		}
	}
	if all == nil {
		return nil, nil
	}
	return all, p.findAddresses(ctx, all, audience)
}

// findAddresses fills in where each recipient gets the message, or why they do not.
func (p *previewer) findAddresses(ctx context.Context, all []catalog.Recipient, audience audience) error {
	contacts, err := p.env.UncheckedModel(ctx, orm.ContactModel)
	if err != nil {
		return err
	}
	ids, fields := make([]int64, len(all)), []string{"email", "active"}
	for i, r := range all {
		ids[i] = r.ID
	}
	visible, err := contacts.Visible(ctx, fields)
	if err != nil {
		return err
	}
	found, err := p.env.Read(ctx, contacts, ids, fields...)
	for _, contact := range found {
		r, email := &all[slices.Index(ids, contact.ID())], contact.Text("email")
		switch r.Obstacle = catalog.ObstacleOf(catalog.Values(contact), slices.Contains(audience.withInbox, r.ID)); {
		case r.ID == audience.author:
			r.Obstacle = catalog.IsAuthor
		case r.Obstacle != "" && len(visible) < len(fields):
			r.Obstacle = catalog.Undisclosed
		case r.Obstacle == "" && slices.Contains(odoo.Names(visible), "email"):
			r.Email = email
		}
		if p.dependOn(email); r.Obstacle != "" {
			p.dependOn(r.Obstacle)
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

func loadAudience(ctx context.Context, env *orm.Env, c *resolve.Change) (audience, error) {
	return orm.Memoize(env, "audience", func() (a audience, err error) {
		if a.followers, err = followers(ctx, env, c); err != nil {
			return a, err
		}
		contacts := slices.Clone(c.Post.PartnerIDs)
		for _, follower := range a.followers {
			contacts = append(contacts, follower.ID)
		}
		if len(contacts) == 0 {
			return a, nil
		}
		search := odoo.Search{Model: "res.users", Where: odoo.In("partner_id", contacts), Context: env.Context}
		users, err := env.Conn.SearchRead(ctx, search, []string{"partner_id", "notification_type"})
		for _, user := range users {
			if contact := user.Link("partner_id").ID; user.ID() == env.Caller.User.ID {
				a.author = contact
			} else if user.Text("notification_type") == "inbox" {
				a.withInbox = append(a.withInbox, contact)
			}
		}
		return a, err
	})
}

func followers(ctx context.Context, env *orm.Env, c *resolve.Change) (followers []odoo.Link, err error) {
	subtype, err := env.Conn.Subtype(ctx, c.Post.Subtype)
	if err != nil {
		return nil, err
	}
	where := domain.And{
		odoo.Equal("res_model", c.Request.Model),
		odoo.Equal("res_id", c.Request.IDs[0]),
		odoo.In("subtype_ids", []int64{subtype}),
	}
	if !c.Request.Post.Public {
		where = append(where, odoo.Equal("partner_id.partner_share", false))
	}
	search := odoo.Search{Model: "mail.followers", Where: where, Order: "id", Context: env.Context}
	found, err := env.Conn.SearchRead(ctx, search, []string{"partner_id"})
	for _, record := range found {
		if contact := record.Link("partner_id"); contact.ID != 0 {
			followers = append(followers, contact)
		}
	}
	return followers, err
}
