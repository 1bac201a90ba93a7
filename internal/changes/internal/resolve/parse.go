package resolve

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// Draft is a change whose records have not been looked up yet.
type Draft struct {
	Change

	env      *orm.Env
	resolver *records.Resolver
	refs     []pendingRef
	// counted has the refs that are in touched, which counts the change's records, lines and links.
	counted   map[records.Ref]bool
	touched   int
	written   map[orm.Key]bool
	arguments arguments
}

// Normalize spells a request's model, ids, company and language as they are stored. It asks Odoo nothing.
func Normalize(env *orm.Env, request change.Request) (change.Request, error) {
	updates := request.Kind == change.Update || request.Kind == change.Import
	if updates && request.View.Lang != "" && !request.OdooShaped && !request.InBulk {
		request.Translate = true
	}
	request.View = records.CompanyLang{Lang: env.Context.Lang}
	if len(env.Context.Companies) > 0 {
		request.View.Company = strconv.FormatInt(env.CompanyID(), 10)
	}
	if spelt, ok := suggest.Match(request.Model, env.Caller.Grant.Models()); ok {
		request.Model = spelt
	}
	request, err := expandIDs(env.Plan, request)
	if err != nil {
		return request, err
	}
	request.IDs = orm.Unique(request.IDs)
	return request, checkCount(env.Plan, request)
}

func errIDs() error { return fault.New(fault.Invalid, "changes.ids_needed", orm.MaxRecords) }

// Parse reads a request that has been normalized, and refuses whatever is wrong with it as it is written.
func Parse(ctx context.Context, env *orm.Env, request change.Request) (*Draft, error) {
	d := &Draft{
		Change: Change{Request: request, OdooShaped: request.OdooShaped, Context: env.Context},
		env:    env, resolver: env.Reader.NewResolver(),
		counted: map[records.Ref]bool{}, written: map[orm.Key]bool{},
	}
	d.Request.OdooShaped, d.Request.AsForm = true, request.AsForm || !request.OdooShaped
	parse, known := map[change.Kind]func(context.Context) error{
		change.Create: d.parseCreate, change.Update: d.parseUpdate, change.Delete: d.parseDelete,
		change.Message: d.parseMessage, change.Attach: d.parseAttach,
		change.Action: d.parseAction, change.Custom: d.parseCustom,
	}[request.Kind]
	if !known {
		return nil, fmt.Errorf("changes: unknown kind %q", request.Kind)
	}
	if request.InBulk {
		if err := d.parseChunk(); err != nil {
			return nil, err
		}
	}
	if err := parse(ctx); err != nil {
		return nil, err
	}
	if d.Model != nil {
		env.Involve(d.Model.Name(), request.IDs...)
	}
	return d, nil
}

func (d *Draft) parseCreate(ctx context.Context) (err error) {
	if d.Model, err = d.env.Allowed(ctx, d.Request.Model, policy.Create); err != nil {
		return err
	}
	given := d.Request.Values
	if len(given) == 0 || len(given) > orm.MaxRecords {
		return fault.New(fault.Invalid, "changes.values_count", orm.MaxRecords)
	}
	for i := range given {
		e := &Edit{Model: d.Model}
		if len(given) > 1 {
			e.Path = Path{locale.New("changes.place_record", i+1)}
		}
		d.Edits = append(d.Edits, e)
	}
	return d.parseEdits(ctx, given)
}

// parseUpdate pairs the records with their values: one object for all of them, or one for each.
func (d *Draft) parseUpdate(ctx context.Context) (err error) {
	if d.Model, err = d.env.Allowed(ctx, d.Request.Model, policy.Write); err != nil {
		return err
	}
	ids, given := d.Request.IDs, d.Request.Values
	if file := d.Request.File; file != nil {
		given = []change.Values{{file.Field: file}}
	} else if len(given) == 1 && len(ids) > 1 && mayCalculate(ctx, d.Model, given[0]) {
		if err := CheckVolume(ids, given); err != nil {
			return err
		}
		given = slices.Repeat(given, len(ids))
	}
	switch {
	case len(ids) == 0:
		return errIDs()
	case len(given) == 0:
		return errNoValues()
	case len(given) == 1:
		d.Edits = []*Edit{{Model: d.Model, IDs: ids}}
	case len(given) != len(ids):
		return fault.New(fault.Invalid, "changes.values_ids_mismatch", len(given), len(ids))
	default:
		for _, id := range ids {
			path := Path{locale.New("changes.place_id", id)}
			d.Edits = append(d.Edits, &Edit{Path: path, Model: d.Model, IDs: []int64{id}})
		}
	}
	return d.parseEdits(ctx, given)
}

func (d *Draft) parseEdits(ctx context.Context, given []change.Values) error {
	d.Request.Values = nil
	for i, e := range d.Edits {
		if err := d.parseEdit(ctx, e, given[i], 0); err != nil {
			return err
		}
		d.Request.Values = append(d.Request.Values, e.Values)
	}
	return nil
}

func (d *Draft) parseDelete(ctx context.Context) (err error) {
	if d.Model, err = d.env.Allowed(ctx, d.Request.Model, policy.Delete); err == nil && len(d.Request.IDs) == 0 {
		return errIDs()
	}
	return err
}

// parseBusinessRecord finds the model of the one record that a message or a file is added to. Those follow that
// record's rule, and need none of their own.
func (d *Draft) parseBusinessRecord(ctx context.Context) (err error) {
	if d.Model, err = d.env.Allowed(ctx, d.Request.Model, policy.Write); err != nil {
		return err
	}
	if orm.HasOwner(d.Model.Name()) || len(d.Request.IDs) != 1 {
		return fault.New(fault.Invalid, "changes.one_record_needed")
	}
	return nil
}

func (d *Draft) parseAttach(ctx context.Context) error {
	if err := d.parseBusinessRecord(ctx); err != nil {
		return err
	}
	if file := d.Request.File; file == nil || strings.TrimSpace(file.Name) == "" {
		return fault.New(fault.Invalid, "changes.file_name_missing")
	}
	return nil
}

func (d *Draft) parseMessage(ctx context.Context) error {
	given := d.Request.Post
	if given == nil || strings.TrimSpace(given.Body) == "" {
		return fault.New(fault.Invalid, "changes.empty_message")
	}
	if err := d.parseBusinessRecord(ctx); err != nil {
		return err
	}
	d.Post = odoo.Post{
		HTML: given.Body, Subtype: "mail.mt_note",
		PartnerIDs: orm.Unique(given.PartnerIDs), AttachmentIDs: orm.Unique(given.AttachmentIDs),
	}
	if !given.HTML {
		d.Post.HTML = orm.TextToHTML(given.Body)
	}
	if given.Public {
		d.Post.Subtype = "mail.mt_comment"
	}
	switch {
	case !d.Model.HasChatter():
		return fault.New(fault.Invalid, "changes.no_chatter", d.Model.Name())
	case len(d.Post.AttachmentIDs) > orm.MaxRecords:
		return fault.Within("attachment_ids", errIDs())
	case len(d.Post.PartnerIDs) > orm.MaxRecords:
		return fault.Within("partner_ids", errIDs())
	}
	return nil
}
