package undo

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Odoo deletes a contact without a word, and leaves the leads that named it without a customer.
// So this file looks for links to the new records.

func (d *deletion) checkLinks(ctx context.Context, set recordset) error {
	schema, likely := set.model.Schema(), d.env.Caller.Grant.Models()
	for _, field := range schema.Fields {
		if field.Type.IsLink() {
			likely = append(likely, string(field.Relation))
		}
	}
	backlinks, err := d.env.Conn.Backlinks(ctx, d.env.SchemaKey(schema.Model), likely)
	if err != nil {
		return err
	}
	var searches parallel.Group
	searches.SetLimit(2) // all that Odoo gives one user; more would only keep the person's other calls waiting
	for model, links := range backlinks {
		searches.Go(func() error { return d.checkLinksFrom(ctx, set, model, links) })
	}
	for _, field := range schema.Fields {
		if field.Type.IsMany() && field.Stored && !orm.HasOwner(string(field.Relation)) {
			searches.Go(func() error { return d.checkUnseenMembers(ctx, set, field) })
		}
	}
	return searches.Wait()
}

// linking finds the other records of a model that link to the new ones, and that the undo does not set back.
func (d *deletion) linking(ctx context.Context, set recordset, model string, links []*odoo.Field) ([]int64, error) {
	where := domain.Or{}
	for _, link := range links {
		if !strings.HasPrefix(link.Name, "message_") { // Odoo picks a record's main attachment by itself
			where = append(where, odoo.In(link.Name, set.ids))
		}
	}
	found, err := d.search(ctx, model, where, "id")
	var ids []int64
	for _, record := range found {
		key := orm.Key{Model: model, ID: record.ID()}
		if !d.isMade(key) && !d.updates(key) && !set.linksTo(key, odoo.Many2many) {
			ids = append(ids, key.ID)
		}
	}
	return ids, err
}

// checkLinksFrom looks at the records of one model that link to the new ones.
// Those that came with them are checked in turn.
func (d *deletion) checkLinksFrom(ctx context.Context, set recordset, name string, links []*odoo.Field) error {
	ids, err := d.linking(ctx, set, name, links)
	if err != nil || ids == nil {
		return err
	}
	model, err := d.env.UncheckedModel(ctx, name)
	if err != nil {
		return err
	}
	fields := slices.DeleteFunc([]string{"display_name", "create_uid", "create_date"}, func(name string) bool {
		return model.Schema().Fields[name] == nil
	})
	found, err := d.search(ctx, name, odoo.In("id", ids), append(fields, odoo.Names(links)...)...)
	if err != nil {
		return err
	}
	// Odoo's dates go by the second, in which a script can also make a document.
	// So a document must be tied to the record as well.
	part := !model.HasChatter() || slices.ContainsFunc(links, func(link *odoo.Field) bool { return link.Required })
	var later []odoo.Record
	for _, record := range found {
		switch {
		case record["create_date"] == false: // a row of a many2many's table, such as a task's stage for one assignee
		case set.createdWith(record) && (part || set.linksTo(orm.Key{Model: name, ID: record.ID()}, odoo.Many2one)):
			d.include(change.NewRecord{Model: name, ID: record.ID()})
		default:
			later = append(later, record)
		}
	}
	label, err := d.env.Conn.ModelLabel(ctx, d.env.SchemaKey(name))
	if linked := set.linkedFrom(later, links); len(later) == 1 {
		d.later.add(locale.New("undo.links", label, describe.Name(later[0]), set.name()), set.model, linked...)
	} else if len(later) > 1 {
		finding := locale.New("undo.several_link", label, describe.Name(later[0]), len(later)-1, set.name())
		d.later.add(finding, set.model, linked...)
	}
	if len(found) < len(ids) {
		d.later.add(locale.New("undo.unreadable_links", set.name()), set.model)
	}
	return err
}

// linkedFrom returns those of the records that some others name in their links.
func (set recordset) linkedFrom(others []odoo.Record, links []*odoo.Field) (ids []int64) {
	for _, other := range others {
		for _, link := range links {
			ids = append(ids, other.IDs(link.Name)...) // of a many2one, the one id
		}
	}
	return slices.DeleteFunc(ids, func(id int64) bool { return set.now[id] == nil })
}

// linksTo reports whether one of the records itself names another, in a field of the type.
func (set recordset) linksTo(other orm.Key, fieldType odoo.FieldType) bool {
	for _, field := range set.model.Schema().Fields {
		names := func(id int64) bool { return slices.Contains(set.now[id].IDs(field.Name), other.ID) }
		if field.Type == fieldType && string(field.Relation) == other.Model && slices.ContainsFunc(set.ids, names) {
			return true
		}
	}
	return false
}

// checkUnseenMembers notices a list that holds only records which are closed to the person, such as a colleague's
// opportunity. A read leaves those out, but the search for an empty list counts them.
func (d *deletion) checkUnseenMembers(ctx context.Context, set recordset, list *odoo.Field) error {
	filled := domain.And{
		odoo.In("id", set.ids), domain.Condition{Path: list.Name, Operator: domain.NotEqual, Value: false},
	}
	found, err := d.search(ctx, set.model.Name(), filled, "id")
	if err != nil || len(found) == 0 {
		return err
	}
	seen, err := d.search(ctx, set.model.Name(), filled, list.Name)
	for _, record := range found {
		showsMembers := func(read odoo.Record) bool { return read.ID() == record.ID() && len(read.IDs(list.Name)) > 0 }
		if !slices.ContainsFunc(seen, showsMembers) {
			finding := locale.New("undo.unseen_members", describe.Name(set.now[record.ID()]), describe.Label(list))
			d.later.add(finding, set.model, record.ID())
		}
	}
	return err
}

func (d *deletion) checkPrivateLinks(ctx context.Context, set recordset) error {
	for _, link := range catalog.For(set.model.Name()).PrivateLinks {
		used, err := d.env.Conn.HasGroup(ctx, link.UsedBy)
		if err != nil {
			return err
		} else if !used {
			continue
		}
		if seen, err := d.env.Conn.HasGroup(ctx, link.SeenBy); err != nil {
			return err
		} else if !seen {
			d.later.add(locale.New("undo.private_links", link.Records, set.name()), set.model, set.ids...)
		}
	}
	return nil
}

// includeDelegates finds the records that Odoo made to hold the new ones' own fields, as it makes a template for a
// product.
func (d *deletion) includeDelegates(ctx context.Context, set recordset) error {
	for _, link := range set.model.Schema().Fields {
		if link.Type != odoo.Many2one || !orm.IsDelegate(set.model.Schema(), link) {
			continue
		}
		var ids []int64
		for _, record := range set.now {
			ids = append(ids, record.Link(link.Name).ID)
		}
		found, err := d.search(ctx, string(link.Relation), odoo.In("id", ids), orm.LogAccessFields...)
		if err != nil {
			return err
		}
		for _, record := range found {
			if set.createdWith(record) {
				d.include(change.NewRecord{Model: string(link.Relation), ID: record.ID()})
			}
		}
	}
	return nil
}
