package resolve

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// AttachmentFields tell whether a file that goes with a message is still the one that was shown.
var AttachmentFields = []string{"checksum", "url"}

// Prefetch collects what Resolve will ask Odoo.
func (d *Draft) Prefetch(p *orm.Prefetch) {
	if d.hasRecords() {
		p.Read(d.Model, d.Request.IDs, companyField(d.Model)...)
	}
	if d.needsContents() {
		p.Ask("contents", func(ctx context.Context) error {
			_, err := d.env.Contents(ctx, d.Model, d.Request.IDs)
			return err
		})
	}
	if len(d.refs) > 0 {
		p.Ask("refs", d.loadRefs)
	}
	for e := range d.AllEdits() {
		p.Read(e.Model, e.IDs, odoo.Names(e.Fields())...)
	}
}

func (d *Draft) hasRecords() bool {
	return d.Model != nil && d.Request.Kind != change.Create && len(d.Request.IDs) > 0
}

func (d *Draft) needsContents() bool {
	kind := d.Request.Kind
	return d.hasRecords() &&
		(kind == change.Delete || kind == change.Action || kind == change.Custom && !d.Tool.ReadOnly)
}

// companyField names the field that says whose a model's records are. It is empty if there is none.
func companyField(model *orm.Model) []string {
	if company := model.Schema().Fields["company_id"]; company != nil && company.Relation == "res.company" {
		return []string{company.Name}
	}
	return nil
}

// Resolve looks up every record that the draft names, and so completes its Change.
func (d *Draft) Resolve(ctx context.Context) error {
	for _, resolve := range []func(context.Context) error{
		d.resolveCompany, d.resolveRecords, d.resolveRefs, d.resolveEdits, d.resolveArithmetic,
		d.resolvePost, d.resolveArguments,
	} {
		if err := resolve(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) resolveCompany(ctx context.Context) error {
	if d.Company = d.env.Caller.User.Company; d.Company.ID == d.env.CompanyID() {
		return nil
	}
	companies, err := d.env.Reader.Companies(ctx)
	if len(companies) > 0 {
		d.Company = odoo.Link{ID: companies[0].ID, Name: companies[0].Name}
	}
	return err
}

func (d *Draft) resolveRecords(ctx context.Context) (err error) {
	if !d.hasRecords() {
		return nil
	}
	d.Records, err = d.env.Find(ctx, d.Model, d.Request.IDs, companyField(d.Model)...)
	if err == nil && d.needsContents() {
		d.Contents, err = d.env.Contents(ctx, d.Model, d.Request.IDs)
	}
	if d.Request.Kind == change.Action || d.Request.Kind == change.Custom {
		return fault.Within("record_ids", err)
	}
	return err
}

func (d *Draft) resolveEdits(ctx context.Context) (err error) {
	for e := range d.AllEdits() {
		if e.Before = []odoo.Record{{}}; !e.IsNew() {
			if e.Before, err = d.env.Find(ctx, e.Model, e.IDs, odoo.Names(e.Fields())...); err != nil {
				return e.Path.Wrap(err)
			}
		}
		for _, a := range e.Assignments {
			switch {
			case a.List != nil:
				if err := d.resolveList(e, a); err != nil {
					return err
				}
			case a.Field.Type == odoo.Many2one && a.Value != false:
				a.Value = a.Link.ID
			default:
				continue
			}
			e.Values[a.Field.Name] = a.Value
		}
	}
	return nil
}

func (d *Draft) resolvePost(ctx context.Context) (err error) {
	if d.Attachments, err = d.find(ctx, orm.AttachmentModel, d.Post.AttachmentIDs, AttachmentFields...); err != nil {
		return fault.Within("attachment_ids", err)
	}
	d.Recipients, err = d.find(ctx, orm.ContactModel, d.Post.PartnerIDs)
	return fault.Within("partner_ids", err)
}

// find reads records of a model that needs no rule, since they are only named.
func (d *Draft) find(ctx context.Context, name string, ids []int64, fields ...string) ([]odoo.Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	model, err := d.env.Reader.ModelForLookup(ctx, name)
	if err != nil {
		return nil, err
	}
	d.env.Involve(name, ids...)
	return d.env.Find(ctx, model, ids, fields...)
}
