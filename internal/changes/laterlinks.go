package changes

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// Odoo deletes a contact without a word, and leaves the leads that named it without a customer.
// So an undo first looks for links.

func (d *deletion) checkLinks(ctx context.Context, all deleted) error {
	schema, likely := all.model.Schema(), d.caller.Grant.Models()
	for _, field := range schema.Fields {
		if field.Type.IsLink() {
			likely = append(likely, string(field.Relation))
		}
	}
	backlinks, err := d.conn.Backlinks(ctx, d.schemaKey(schema.Model), likely)
	if err != nil {
		return err
	}
	var searches parallel.Group
	searches.SetLimit(2) // all that Odoo gives one user; more would only keep the person's other calls waiting
	for model, links := range backlinks {
		searches.Go(func() error { return d.checkLinksFrom(ctx, all, model, links) })
	}
	for _, field := range schema.Fields {
		_, chatter := policy.OwnerField(string(field.Relation))
		if field.Type.IsMany() && field.Stored && !chatter {
			searches.Go(func() error { return d.checkUnseenMembers(ctx, all, field) })
		}
	}
	return searches.Wait()
}

// checkLinksFrom looks at the records of one model that link to the new ones.
// Those that came with them are checked in turn.
func (d *deletion) checkLinksFrom(ctx context.Context, all deleted, name string, links []*odoo.Field) error {
	linking := domain.Or{}
	for _, link := range links {
		if !strings.HasPrefix(link.Name, "message_") { // Odoo picks a record's main attachment by itself
			linking = append(linking, odoo.In(link.Name, all.ids))
		}
	}
	found, err := d.search(ctx, name, linking, "id")
	var others []int64
	for _, record := range found {
		if !d.isMade(name, record.ID()) && !d.updates(name, record.ID()) &&
			!all.linksTo(name, record.ID(), odoo.Many2many) {
			others = append(others, record.ID())
		}
	}
	if err != nil || others == nil {
		return err
	}
	model, err := d.reader.ModelForWrite(ctx, name)
	if err != nil {
		return err
	}
	fields := slices.DeleteFunc(
		[]string{"display_name", "create_uid", "create_date"},
		func(name string) bool { return model.Schema().Fields[name] == nil },
	)
	if found, err = d.search(ctx, name, odoo.In("id", others), fields...); err != nil {
		return err
	}
	label, err := d.conn.ModelLabel(ctx, d.schemaKey(name))
	// Odoo's stamps go by the second, in which a script can also make a document.
	// So a document must be tied to the record as well.
	part := !model.HasChatter() || slices.ContainsFunc(links, func(link *odoo.Field) bool { return link.Required })
	var later []odoo.Record
	for _, record := range found {
		switch {
		// a row of a many2many's table, such as a task's stage for one of its assignees
		case record["create_date"] == false:
		case all.bornWith(record) && (part || all.linksTo(name, record.ID(), odoo.Many2one)):
			d.include(NewRecord{Model: name, ID: record.ID()})
		default:
			later = append(later, record)
		}
	}
	if len(later) == 1 {
		d.later.add("%s “%.80s” links to %.80s.", label, nameOf(later[0]), all.name())
	} else if len(later) > 1 {
		d.later.add("%s “%.80s” and %d more link to %.80s.", label, nameOf(later[0]), len(later)-1, all.name())
	}
	if len(found) < len(others) {
		d.later.add("A record that you cannot read links to %.80s.", all.name())
	}
	return err
}

// linksTo reports whether one of the records itself names another, in a field of the type.
func (all deleted) linksTo(model string, id int64, fieldType odoo.FieldType) bool {
	for _, field := range all.model.Schema().Fields {
		if field.Type == fieldType && string(field.Relation) == model &&
			slices.ContainsFunc(all.ids, func(own int64) bool {
				return slices.Contains(all.now[own].IDs(field.Name), id)
			}) {
			return true
		}
	}
	return false
}

// checkUnseenMembers notices a list that holds only records which are closed to the person, such as a colleague's
// opportunity. A read leaves those out, but the search for an empty list counts them.
func (d *deletion) checkUnseenMembers(ctx context.Context, all deleted, list *odoo.Field) error {
	filled := domain.And{
		odoo.In("id", all.ids), domain.Condition{Path: list.Name, Operator: domain.NotEqual, Value: false},
	}
	found, err := d.search(ctx, all.model.Name(), filled, "id")
	if err != nil || len(found) == 0 {
		return err
	}
	seen, err := d.search(ctx, all.model.Name(), filled, list.Name)
	for _, record := range found {
		if !slices.ContainsFunc(
			seen,
			func(read odoo.Record) bool { return read.ID() == record.ID() && len(read.IDs(list.Name)) > 0 },
		) {
			d.later.add("%.80s has “%s” that you cannot see.", nameOf(all.now[record.ID()]), labelOf(list))
		}
	}
	return err
}

func (d *deletion) checkPrivateLinks(ctx context.Context, all deleted) error {
	for _, link := range catalog.For(all.model.Name()).PrivateLinks {
		used, err := d.conn.HasGroup(ctx, link.UsedBy)
		if err != nil || !used {
			return err
		}
		if seen, err := d.conn.HasGroup(ctx, link.SeenBy); err != nil {
			return err
		} else if !seen {
			d.later.add("%s that Odoo does not show you may link to %.80s.", link.Records, all.name())
		}
	}
	return nil
}

// includeDelegates finds the records that Odoo made to hold the new ones' own fields,
// as it makes a template for a product.
func (d *deletion) includeDelegates(ctx context.Context, all deleted) error {
	for _, link := range all.model.Schema().Fields {
		if link.Type != odoo.Many2one || !isDelegate(all.model.Schema(), link) {
			continue
		}
		var ids []int64
		for _, record := range all.now {
			ids = append(ids, record.Link(link.Name).ID)
		}
		found, err := d.search(ctx, string(link.Relation), odoo.In("id", ids), birthFields...)
		if err != nil {
			return err
		}
		for _, record := range found {
			if all.bornWith(record) {
				d.include(NewRecord{Model: string(link.Relation), ID: record.ID()})
			}
		}
	}
	return nil
}
