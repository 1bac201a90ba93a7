package resolve

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// pendingRef is a record that a value names, and the place for its id and name once it has been found.
type pendingRef struct {
	records.Ref
	path Path
	into *odoo.Link
}

// parseRef reads how a record is given, and leaves it to resolveRefs to fill in the link.
func (d *Draft) parseRef(model *orm.Model, given any, path Path, into *odoo.Link) (records.Ref, error) {
	if planned, isPlanned := given.(plannedID); isPlanned {
		id := int64(planned)
		d.env.Involve(model.Name(), id)
		*into = odoo.Link{ID: id, Name: d.env.Plan.Planned(model.Name(), id).Values.Text("display_name")}
		return records.Ref{Model: model.Name(), ID: id}, d.touch(1)
	}
	ref, err := records.ParseRef(model.Name(), given)
	if err != nil {
		return ref, err
	}
	into.ID = ref.ID // unchecked, but enough to prefetch with
	if d.refs = append(d.refs, pendingRef{ref, path, into}); d.counted[ref] {
		return ref, nil
	}
	d.counted[ref] = true
	return ref, d.touch(1)
}

func (d *Draft) loadRefs(ctx context.Context) error {
	return d.resolver.Load(ctx, slices.Collect(maps.Keys(d.counted))...)
}

// resolveRefs fills in the links of all the refs so far.
func (d *Draft) resolveRefs(ctx context.Context) error {
	if err := d.loadRefs(ctx); err != nil {
		return err
	}
	for _, ref := range d.refs {
		link, err := d.resolver.Link(ctx, ref.Ref)
		if err != nil {
			return ref.path.Wrap(err)
		}
		if planned := d.env.Plan.Planned(ref.Model, link.ID); planned != nil { // an earlier step may rename it
			link.Name = cmp.Or(planned.Values.Text("display_name"), link.Name)
		}
		*ref.into = link
		d.env.Involve(ref.Model, link.ID)
		d.env.Store(ref.Model, []int64{link.ID}, []odoo.Record{{"id": float64(link.ID), "display_name": link.Name}})
	}
	d.refs = nil
	return nil
}
