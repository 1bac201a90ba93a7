package records

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/htmltext"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

const (
	contactModel = "res.partner"
	// companyLink leads from a person to their company, and from any other contact to itself.
	companyLink = "commercial_partner_id"
	// maxPeople bounds the contacts that a name may match, and those whose messages are looked at.
	maxPeople      = 200
	latestMessages = 3
)

var contactFacts = []string{"display_name", "email", "phone", "city", "country_id", "user_id", companyLink}

// Contact is what there is to know of a contact, together with the other people of their company.
type Contact struct {
	ID  int64
	URL string
	// Facts has one row, in which a link is only its name.
	Facts    Page
	Sections []Section
}

// Contact returns the overview of the contact with an id or a name.
func (r *Reader) Contact(ctx context.Context, wanted string) (*Contact, error) {
	m, err := r.Model(ctx, contactModel)
	if err != nil {
		return nil, err
	}
	facts, err := m.findContact(ctx, strings.TrimSpace(wanted))
	if err != nil {
		return nil, fault.Within("contact", err)
	}
	contact := &Contact{ID: facts.IDs[0], URL: m.URL(facts.IDs[0]), Facts: *facts}
	about := func(party string) domain.Node { return odoo.Equal(party, contact.ID) }
	if at := slices.Index(facts.Columns, companyLink); at >= 0 {
		company := odoo.LinkOf(facts.Rows[0][at]).ID
		about = func(party string) domain.Node {
			return odoo.Equal(strings.TrimPrefix(party+"."+companyLink, "id."), company)
		}
		contact.Facts.Columns = slices.Delete(slices.Clone(facts.Columns), at, at+1)
		contact.Facts.Rows = [][]any{slices.Delete(slices.Clone(facts.Rows[0]), at, at+1)}
	} else {
		r.note("overview.contact_alone")
	}
	for i, value := range contact.Facts.Rows[0] {
		if link := odoo.LinkOf(value); link.ID != 0 {
			contact.Facts.Rows[0][i] = link.Name
		}
	}
	var messages Section
	var reading parallel.Group
	reading.Go(func() (err error) {
		if messages, err = m.messagesOfContacts(ctx, about("id")); isRefusal(err) {
			return nil
		}
		return err
	})
	contact.Sections, err = r.sections(ctx, about)
	if err = cmp.Or(err, reading.Wait()); messages.Name != "" {
		contact.Sections = append(contact.Sections, messages)
	}
	return contact, err
}

// findContact takes a name that fits several contacts only if they are all of one company.
func (m *Model) findContact(ctx context.Context, wanted string) (*Page, error) {
	fields, err := m.visibleAmong(ctx, contactFacts, len(contactFacts))
	if err != nil {
		return nil, err
	}
	names := append(odoo.Names(fields), "id")
	if id, isID := numeralID(wanted); isID {
		return m.Get(ctx, id, names)
	}
	named := Selection{Domain: odoo.Equal("display_name", wanted), Limit: min(maxPeople, m.reader.caller.Config.MaxLimit)}
	page, err := m.Search(ctx, named, names, false)
	if named.Domain, named.Name = nil, wanted; err == nil && len(page.Rows) == 0 {
		page, err = m.Find(ctx, named, names, false)
	}
	if err != nil {
		return nil, err
	} else if len(page.Rows) == 0 {
		return nil, fault.New(fault.NotFound, "overview.no_contact", wanted)
	}
	companyOf := func(i int) int64 {
		if at := slices.Index(page.Columns, companyLink); at >= 0 {
			return odoo.LinkOf(page.Rows[i][at]).ID
		}
		return page.IDs[i]
	}
	for i := range page.Rows {
		if companyOf(i) != companyOf(0) || page.HasMore {
			return nil, fault.New(fault.Invalid, "overview.several_contacts", wanted, listContacts(page))
		}
	}
	at := max(slices.Index(page.IDs, companyOf(0)), 0)
	return &Page{Columns: page.Columns, Rows: page.Rows[at : at+1], IDs: page.IDs[at : at+1]}, nil
}

func listContacts(page *Page) locale.Message {
	var contacts []locale.Message
	for i, row := range paginate(page.Rows, 0, maxCandidates) {
		var facts []string
		for _, value := range row {
			if text, isText := value.(string); isText {
				facts = append(facts, text)
			}
		}
		contacts = append(contacts, locale.New("overview.candidate", page.IDs[i], strings.Join(facts, ", ")))
	}
	return locale.Join("; ", contacts...)
}

// messagesOfContacts reads the latest that people wrote on some contacts, and that those wrote or were sent on any
// record whose chatter the caller may read.
func (m *Model) messagesOfContacts(ctx context.Context, contacts domain.Node) (Section, error) {
	r := m.reader
	if _, err := m.Field(ctx, "message_ids"); err != nil {
		return Section{}, err
	} else if r.hidesAny(messageModel, "model", "res_id", "message_type") {
		return Section{}, nil
	}
	ids, err := m.MatchingIDs(ctx, Selection{Domain: contacts, Limit: maxPeople})
	if err != nil {
		return Section{}, err
	}
	related := domain.Or{domain.And{odoo.Equal("model", contactModel), odoo.In("res_id", ids)}}
	for _, link := range []string{"author_id", "partner_ids"} {
		if !r.hides(messageModel, link) {
			related = append(related, odoo.In(link, ids))
		}
	}
	found, err := r.readOwned(ctx, odoo.Search{
		Model: messageModel, Order: "id desc", Limit: latestMessages + 1, Where: domain.And{
			domain.Condition{Path: "message_type", Operator: domain.In, Value: personalTypes},
			domain.Condition{Path: "model", Operator: domain.In, Value: r.ownersOf(messageModel)},
			related,
		},
	}, "model", "res_id", "date", "author_id", "message_type", "subtype_id", "subject", "body", activityTypeField)
	if err != nil {
		return Section{}, err
	}
	section := Section{
		Name: "messages", Model: messageModel, URL: m.ownerURLPattern("model"),
		Page: Page{Columns: []string{"date", "author_id", "model", "res_id", "text"}},
	}
	rows, err := parallel.Map(ctx, maxParallel, found, func(message odoo.Record) ([]any, error) {
		row, err := r.messageRow(ctx, message)
		if isRefusal(err) {
			return nil, nil
		}
		return row, err
	})
	for i, row := range rows {
		if row != nil && len(section.Rows) == latestMessages {
			section.Note = locale.New("overview.more_messages").String()
		} else if row != nil {
			section.Rows, section.IDs = append(section.Rows, row), append(section.IDs, found[i].ID())
		}
	}
	section.Count = len(section.Rows)
	return section, err
}

// messageRow fails unless the caller may see the message's record. Odoo also shows a message to whom it was sent.
func (r *Reader) messageRow(ctx context.Context, message odoo.Record) ([]any, error) {
	owner, err := r.Model(ctx, message.Text("model"))
	if err != nil {
		return nil, err
	}
	number, _ := message["res_id"].(float64)
	id := int64(number)
	if _, err := owner.Field(ctx, "message_ids"); err != nil {
		return nil, err
	} else if _, err := owner.readOne(ctx, id); err != nil {
		return nil, err
	}
	redactor, err := owner.mailRedactor(ctx, id, []odoo.Record{message})
	if err != nil {
		return nil, err
	}
	subject, body := redactor.apply(message)
	text := linktoken.Redact(strings.Join(strings.Fields(cmp.Or(htmltext.Read(body), subject)), " "))
	date := r.Present(&odoo.Field{Type: odoo.Datetime}, message["date"])
	return []any{date, message.Link("author_id").Name, owner.Name(), id, text}, nil
}
