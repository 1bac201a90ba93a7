package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// Recipient is a contact whom a message names, or who follows its record.
type Recipient struct {
	ID    int64
	Name  locale.Message
	Email string
	// Named is false for a follower, and Colleague is true for an internal user.
	Named, Colleague bool
	Obstacle         Obstacle
}

// Address is the name with the email address. A name alone says nothing: an app may have chosen both.
func (r Recipient) Address() locale.Message {
	if r.Email == "" {
		return r.Name
	}
	return locale.Text(r.Name.String() + " <" + r.Email + ">")
}

// Obstacle is why Odoo would not deliver a message. Its values are part of fingerprints, so they must not change.
type Obstacle string

// The obstacles.
const (
	IsAuthor   Obstacle = "is the author"
	IsArchived Obstacle = "is archived"
	HasNoEmail Obstacle = "has no email address"
	// Undisclosed stands for one that a hidden field would tell.
	Undisclosed Obstacle = "cannot get messages"
)

// ObstacleOf looks at a contact's email and active. One who is notified inside Odoo needs no address.
func ObstacleOf(contact Values, hasInbox bool) Obstacle {
	switch {
	case contact["active"] == false:
		return IsArchived
	case !strings.Contains(contact.text("email"), "@") && !hasInbox:
		return HasNoEmail
	}
	return ""
}

// Message follows the contact's name.
func (o Obstacle) Message() locale.Message {
	return locale.New(map[Obstacle]locale.Code{
		IsAuthor: "summary.is_author", IsArchived: "summary.is_archived", HasNoEmail: "summary.has_no_email",
		Undisclosed: "summary.unreachable",
	}[o])
}

// addressMails finds the recipients of some mails about records of one model: the contacts that each names, and then
// the followers of its record, apart from the person who sends it.
func addressMails(ctx context.Context, env Env, user int64, mails []*outgoingMail) error {
	followers, err := readFollowers(ctx, env, mails[0].model, mailedDocuments(mails))
	if err != nil {
		return err
	}
	var ids []int64
	for _, m := range mails {
		ids = append(ids, m.to...)
	}
	for _, follower := range followers {
		if follower.has("partner_id") {
			ids = append(ids, follower.ref("partner_id"))
		}
	}
	book, err := readAddressBook(ctx, env, user, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return err
	}
	hidden := env.HidesFromPage(ctx, Field{contactModel, "email"})
	for _, m := range mails {
		m.hidesAddresses = hidden
		for _, id := range m.to {
			r := book.recipient(id, Values{})
			r.Named = true
			m.recipients = append(m.recipients, r)
		}
		for _, follower := range followers {
			id := follower.ref("partner_id")
			if int64(follower.number("res_id")) == m.document.id() && id != book.author && !slices.Contains(m.to, id) {
				m.recipients = append(m.recipients, book.recipient(id, follower))
			}
		}
	}
	return nil
}

// hiddenAddresses bind an approval in place of those that its page may not show.
func (m *outgoingMail) hiddenAddresses() (addresses []any) {
	for _, r := range m.recipients {
		if m.hidesAddresses && !r.Colleague {
			addresses = append(addresses, r.Email)
		}
	}
	return addresses
}

// readFollowers returns those who are subscribed to the discussions of some records.
func readFollowers(ctx context.Context, env Env, model string, ids []int64) ([]Values, error) {
	discussions, err := externalID(ctx, env, "mail.mt_comment")
	if err != nil {
		return nil, err
	}
	return env.Search(ctx, Search{Model: "mail.followers", Order: "id", Where: domain.And{
		fieldIs("res_model", model), fieldIn("res_id", ids...), fieldIn("subtype_ids", discussions),
	}}, list("res_id partner_id channel_id name email")...)
}

// addressBook is what Odoo knows of some contacts. Its ids are all those of contacts.
type addressBook struct {
	contacts map[int64]Values
	// author is set if the person is among them.
	author    int64
	withInbox []int64
}

func readAddressBook(ctx context.Context, env Env, user int64, ids []int64) (addressBook, error) {
	book := addressBook{contacts: map[int64]Values{}, author: -1}
	contacts, err := env.Read(ctx, contactModel, ids, list("name email active partner_share")...)
	if err != nil {
		return book, err
	}
	for _, contact := range contacts {
		book.contacts[contact.id()] = contact
	}
	users, err := env.Search(ctx, Search{Model: "res.users", Where: fieldIn("partner_id", ids...)},
		"partner_id", "notification_type")
	for _, found := range users {
		if found.id() == user {
			book.author = found.ref("partner_id")
		}
		if found.text("notification_type") == "inbox" {
			book.withInbox = append(book.withInbox, found.ref("partner_id"))
		}
	}
	return book, err
}

// recipient falls back on what a follower's own record says, for a contact of another company or, in Odoo 14, for a
// whole channel.
func (b addressBook) recipient(id int64, follower Values) Recipient {
	contact, known := b.contacts[id]
	if !known {
		contact = follower
	}
	if _, channel := follower.link("channel_id"); channel != "" {
		return Recipient{Name: locale.New("send.channel", channel)}
	}
	hasInbox := slices.Contains(b.withInbox, id)
	r := Recipient{
		ID: id, Name: locale.Text(cmp.Or(contact.text("name"), contact.text("display_name"))),
		Email: strings.TrimSpace(contact.text("email")), Colleague: contact["partner_share"] == false,
		Obstacle: ObstacleOf(contact, hasInbox),
	}
	if hasInbox {
		r.Name, r.Email = locale.New("send.in_inbox", r.Name), ""
	}
	return r
}

// recipientRows keep colleagues apart. Which of them will follow a document is not known before it exists, and is no
// reason to ask again.
func (m *outgoingMail) recipientRows() []Row {
	var named, outsiders, colleagues, missed []locale.Message
	for _, r := range m.recipients {
		if m.hidesAddresses {
			r.Email = ""
		}
		switch {
		case r.Obstacle != "" && m.hidesAddresses:
			missed = append(missed, locale.Join(" ", r.Name, Undisclosed.Message()))
		case r.Obstacle != "":
			missed = append(missed, locale.Join(" ", r.Name, r.Obstacle.Message()))
		case r.Named:
			named = append(named, r.Address())
		case r.Colleague:
			colleagues = append(colleagues, r.Address())
		default:
			outsiders = append(outsiders, r.Address())
		}
	}
	rows := slices.Concat(listedRow("recipients", "summary.sent_to", Notice, named),
		listedRow("followers", "send.followers", Notice, outsiders),
		listedRow("colleagues", "send.colleagues", Plain, colleagues),
		listedRow("not_reached", "summary.not_reached", Remark, missed))
	for i := range rows {
		rows[i].From = append(fieldsOf(contactModel, "name email active"), Field{m.model, "partner_id"})
		if i > 0 {
			rows[i].From = append(rows[i].From, Field{m.model, "message_partner_ids"})
		}
	}
	if m.document.id() < 0 {
		rows = append(rows, mailRemark("send.colleagues", "send.future_colleagues"))
	}
	return rows
}
