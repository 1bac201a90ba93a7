package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/exactjson"
	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/filter"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// oneWritable opens the one business record that a message or a file is added to. alsoAsk, if set, is asked beside the rest.
func (p *plan) oneWritable(ctx context.Context, verb string, alsoAsk func(context.Context) error) (*records.Model, error) {
	model, err := p.allowed(ctx, p.request.Model, policy.Write)
	if err != nil {
		return nil, err
	}
	if _, owned := policy.OwnerField(model.Name()); owned || len(p.request.IDs) != 1 {
		return nil, fault.New(fault.Invalid, "Name one business record, such as an order or a contact.")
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
		return fault.New(fault.Invalid, "body: The message is empty.")
	}
	verb, label, post := "Log a note on", "Internal note", odoo.Post{HTML: given.Body, Subtype: "mail.mt_note"}
	if given.Public {
		verb, label, post.Subtype = "Send a message on", "Message", "mail.mt_comment"
	}
	post.PartnerIDs, post.AttachmentIDs = unique(given.PartnerIDs), unique(given.AttachmentIDs)
	model, err := p.oneWritable(ctx, verb, func(ctx context.Context) error {
		_, err := p.followers(ctx, post)
		return err
	})
	if err != nil {
		return err
	}
	if model.Schema().Fields["message_ids"] == nil {
		return fault.New(fault.Invalid, "Records of %s have no chatter. Post on the record that this one belongs to.", model.Name())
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
	recipients, err := p.recipients(ctx, model, post)
	if err != nil {
		return err
	}
	rows = append(rows, recipients)
	p.summary.Entries[0].Rows = rows
	p.send = func(ctx context.Context) (Outcome, error) {
		ids, err := p.caller.Odoo.Post(ctx, model.Name(), p.request.IDs[0], post, p.context)
		outcome := p.done()
		if len(ids) > 0 {
			outcome.Result, _ = exactjson.Encode(map[string]int64{"message_id": ids[0]}) // a number always encodes
		}
		return outcome, err
	}
	return nil
}

// listed names records, all of which must be in the caller's sight. If one of the fields changes, the proposal is stale.
func (p *plan) listed(ctx context.Context, name string, ids []int64, fields ...string) (names []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	} else if len(ids) > maxRecords {
		return nil, needsIDs()
	}
	model, err := p.reader.Naming(ctx, name)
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

// recipients tells the person and the app who gets a message. If they or their addresses are others by the time it is approved, it is stale.
func (p *plan) recipients(ctx context.Context, model *records.Model, post odoo.Post) (Row, error) {
	names, err := p.listed(ctx, contactModel, post.PartnerIDs)
	if err != nil {
		return Row{}, fault.Within("partner_ids", err)
	}
	followers, err := p.followers(ctx, post)
	if err != nil {
		return Row{}, err
	}
	ids := slices.Clone(post.PartnerIDs)
	p.summary.Notified = slices.Clone(names)
	for _, follower := range followers {
		ids, names = append(ids, follower.ID), append(names, linkName(follower))
		p.see(follower.ID)
	}
	if p.showsFollowers(ctx, model) {
		p.summary.Notified = names
	} else if len(followers) > 0 {
		p.summary.Notified = append(p.summary.Notified, fmt.Sprintf("%d of the record's followers", len(followers)))
	}
	if p.risky = len(names) > 0 || p.request.Post.Public; len(names) == 0 {
		p.warnFinal("A message cannot be taken back.")
		return Row{Label: "Sent to", New: new("Nobody")}, nil
	}
	p.warnFinal("Odoo mails or notifies these people at once. That cannot be undone.")
	addressed, err := p.withAddresses(ctx, ids, names)
	return Row{Label: "Sent to", New: new(strings.Join(addressed, "\n"))}, err
}

// withAddresses puts each contact's email after its name. A name alone says nothing: the app may have chosen both.
func (p *plan) withAddresses(ctx context.Context, ids []int64, names []string) ([]string, error) {
	contacts, err := p.reader.Changing(ctx, contactModel)
	if err != nil {
		return nil, err
	}
	_, hidden := contacts.Field(ctx, "email")
	found, err := p.held(ctx, contacts, ids, "email")
	addressed := slices.Clone(names)
	for _, contact := range found {
		email := contact.Text("email")
		if p.see(email); email != "" && hidden == nil {
			addressed[slices.Index(ids, contact.ID())] += " <" + email + ">"
		}
	}
	return addressed, err
}

func (p *plan) showsFollowers(ctx context.Context, model *records.Model) bool {
	_, err := model.Field(ctx, "message_partner_ids")
	return err == nil && p.caller.Grant.Allows(model.Name(), policy.Read)
}

// followers lists those who get a message without being named: not its author, and for a note no outsider.
func (p *plan) followers(ctx context.Context, post odoo.Post) ([]odoo.Link, error) {
	return once(p, "followers", func() ([]odoo.Link, error) { return p.findFollowers(ctx, post) })
}

func (p *plan) findFollowers(ctx context.Context, post odoo.Post) (followers []odoo.Link, err error) {
	subtype, err := p.caller.Odoo.Subtype(ctx, post.Subtype)
	if err != nil {
		return nil, err
	}
	is := func(path string, value any) filter.Node {
		return filter.Condition{Path: path, Operator: filter.Equal, Value: value}
	}
	where := filter.And{is("res_model", p.request.Model), is("res_id", p.request.IDs[0]), odoo.In("subtype_ids", []int64{subtype})}
	if !p.request.Post.Public {
		where = append(where, is("partner_id.partner_share", false))
	}
	found, err := p.caller.Odoo.SearchRead(ctx, odoo.Search{Model: "mail.followers", Where: where, Order: "id", Context: p.context}, []string{"partner_id"})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	author, err := p.caller.Odoo.Read(ctx, "res.users", []int64{p.caller.User.ID}, []string{"partner_id"}, p.context)
	for _, record := range found {
		contact := record.Link("partner_id")
		if len(author) == 1 && contact.ID != 0 && contact.ID != author[0].Link("partner_id").ID && !slices.Contains(post.PartnerIDs, contact.ID) {
			followers = append(followers, contact)
		}
	}
	return followers, err
}
