package records

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// maxFileOwners bounds the models whose records are checked for the attachments of one search.
const maxFileOwners = 10

// searchFiles finds attachments by their names. Like Attachment, it needs no rule of their own, and shows only those of
// records that the caller may read.
func (r *Reader) searchFiles(ctx context.Context, t *target, limit int) (found modelHits, err error) {
	if r.caller.User.Portal || r.hidesAttachments() {
		return found, nil
	}
	m, err := r.open(ctx, attachmentModel)
	if err != nil {
		return found, err
	}
	read := m.termsOf(ctx, t)
	if t.loose && read.parts() == nil {
		return found, nil
	}
	search, err := m.Select(ctx, Selection{Domain: read.where([]string{"name"}, t.loose)})
	if err != nil {
		return found, err
	}
	search.Order = "id desc"
	ids, err := m.accessibleIDs(ctx, search)
	if err != nil || len(ids) == 0 {
		return found, err
	}
	search = m.byIDs(paginate(ids, 0, limit))
	search.Order = "id desc"
	files, err := r.conn.SearchRead(ctx, search, []string{"name", "res_model", "res_id"})
	if err != nil {
		return found, err
	}
	owners, complete, err := r.fileOwners(ctx, files)
	found.hasMore = len(ids) > limit || !complete
	for _, file := range files {
		if owner, readable := owners[ownerOf(file)]; readable {
			name := linktoken.Redact(file.Text("name"))
			found.hits = append(found.hits, Hit{
				Model: attachmentModel, ID: file.ID(), Kind: t.Label, Name: name, Facts: []string{owner},
				URL: r.URL(ownerOf(file)), Partial: t.loose, score: t.score(read.words, []string{name}, nil),
			})
		}
	}
	return found, err
}

func ownerOf(file odoo.Record) Ref {
	id, _ := ParseID(file["res_id"])
	return Ref{Model: file.Text("res_model"), ID: id}
}

// fileOwners names the readable ones among the records that files belong to. Odoo itself shows a public file to anyone.
func (r *Reader) fileOwners(ctx context.Context, files []odoo.Record) (names map[Ref]string, complete bool, _ error) {
	names, ids := map[Ref]string{}, map[string][]int64{}
	for _, file := range files {
		owner := ownerOf(file)
		ids[owner.Model] = append(ids[owner.Model], owner.ID)
	}
	for _, model := range paginate(slices.Sorted(maps.Keys(ids)), 0, maxFileOwners) {
		m, err := r.Model(ctx, model)
		var owners []odoo.Record
		if err == nil {
			owners, err = r.conn.SearchRead(ctx, m.byIDs(ids[model]), []string{"display_name"})
		}
		if err != nil && !fault.Is(err, fault.OdooDenied, fault.NotFound) {
			return nil, false, err
		}
		for _, owner := range owners {
			names[Ref{Model: model, ID: owner.ID()}] = linktoken.Redact(owner.Text("display_name"))
		}
	}
	return names, len(ids) <= maxFileOwners, nil
}
