package predict

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxDetails bounds the values that tell a record from its namesakes.
const maxDetails = 2

// namedRecords lists by model the records that a change names or links to, of the models that can have namesakes.
func (p *predictor) namedRecords() map[string][]odoo.Link {
	named := map[string][]odoo.Link{}
	add := func(model string, link odoo.Link) {
		if link.ID > 0 && catalog.For(model).Namesakes != nil {
			named[model] = append(named[model], link)
		}
	}
	c := p.change
	for _, record := range c.Records {
		add(c.Model.Name(), odoo.Link{ID: record.ID(), Name: record.Text("display_name")})
	}
	for e := range c.AllEdits() {
		for _, a := range e.Assignments {
			add(string(a.Field.Relation), a.Link)
		}
	}
	return named
}

func (p *predictor) findNamesakes(ctx context.Context, named map[string][]odoo.Link) error {
	p.Namesakes = map[orm.Key]locale.Message{}
	for name, links := range named {
		model, err := p.env.UncheckedModel(ctx, name)
		if err == nil {
			err = p.tellApart(ctx, model, orm.Unique(links))
		}
		if orm.UnlessRefusal(err) != nil {
			return err
		}
	}
	return nil
}

func (p *predictor) tellApart(ctx context.Context, model *orm.Model, links []odoo.Link) error {
	known := catalog.For(model.Name()).Namesakes
	stored := slices.DeleteFunc(fieldsOf(model, known.NameFields), func(field *odoo.Field) bool {
		return !field.Stored
	})
	fields, err := model.Visible(ctx, known.By)
	if err != nil || len(stored) == 0 {
		return err
	}
	name, names := stored[0].Name, []any{}
	for _, link := range links {
		names = append(names, link.Name)
	}
	found, err := p.env.Conn.SearchRead(ctx, odoo.Search{
		Model: model.Name(), Where: domain.Condition{Path: name, Operator: domain.In, Value: orm.Unique(names)},
		Order: "id", Limit: len(links) + maxMatches, Context: p.env.Context,
	}, append(odoo.Names(fields), name))
	for _, link := range links {
		others := slices.DeleteFunc(slices.Clone(found), func(r odoo.Record) bool { return r.Text(name) != link.Name })
		if len(others) < 2 {
			continue
		}
		details, own := []locale.Message{}, recordWithID(others, link.ID)
		for _, field := range fields {
			differs := func(other odoo.Record) bool { return !orm.Equal(other[field.Name], own[field.Name]) }
			if len(details) < maxDetails && !orm.IsEmpty(own[field.Name]) && slices.ContainsFunc(others, differs) {
				details = append(details, *describe.Stored(field, own, p.env.Caller.User.Zone))
			}
		}
		details = append(details, describe.Link(odoo.Link{ID: link.ID}))
		p.Namesakes[orm.Key{Model: model.Name(), ID: link.ID}] = locale.New("summary.namesake", len(others),
			locale.Join(", ", details...))
	}
	return err
}
