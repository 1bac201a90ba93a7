package undo

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Send deletes or restores the records that the change named.
func (u *Undo) Send(ctx context.Context) error {
	conn, model := u.env.Conn, u.reversal.Model
	if u.reversal.Created != nil {
		return conn.Unlink(ctx, model, u.reversal.Created, u.env.Context)
	}
	written, err := conn.WriteEach(ctx, model, u.writes, u.env.Context)
	if err != nil && written > 0 && !odoo.MayHaveActed(err) {
		return fault.New(fault.From(err).Kind, "changes.undo_partial", written, len(u.writes), fault.From(err))
	}
	return err
}

// Finish sets back what Odoo did not set back by itself after Send, such as the address that a company got from its
// first contact. It returns what still differs after that.
func (u *Undo) Finish(ctx context.Context) (remaining []change.Entry, err error) {
	isNew := map[orm.Key]bool{}
	for _, record := range u.reversal.New {
		model, err := u.env.UncheckedModel(ctx, record.Model)
		if err != nil {
			return nil, err
		}
		isNew[u.now.Add(model, record.ID, orm.ActiveField(model)...).Key()] = true
	}
	after, err := u.reread(ctx)
	if err != nil {
		return nil, err
	}
	sent, undeleted := u.correct(ctx, after, isNew)
	if sent {
		if after, err = u.reread(ctx); err != nil {
			return nil, err
		}
	}
	for i, r := range u.now.Records {
		read := after.Records[i].Values
		switch differing := u.differing(r, read); {
		// Odoo's own way to delete some records, such as a bank account, is to archive them.
		case read != nil && isNew[r.Key()] && (read["active"] != false || undeleted[r.Key()]):
			entry := describe.Entry(r.Model, read)
			entry.Effect = change.Added
			remaining = append(remaining, entry)
		case len(differing) > 0:
			visible, err := r.Model.Visible(ctx, odoo.Names(differing))
			if err != nil {
				return nil, err
			}
			entry, err := describe.Diff(ctx, u.env, r.Model, visible, r.Values, read)
			if err != nil {
				return nil, err
			}
			remaining = append(remaining, entry)
		}
	}
	return remaining, nil
}

func (u *Undo) reread(ctx context.Context) (*snapshot.Snapshot, error) {
	u.env.Invalidate()
	return u.now.Retake(ctx)
}

// correct deletes the new records that are left, and writes the values that differ. It reports whether it sent
// anything, and which records Odoo refused to delete.
func (u *Undo) correct(
	ctx context.Context, after *snapshot.Snapshot, isNew map[orm.Key]bool,
) (sent bool, undeleted map[orm.Key]bool) {
	conn, undeleted := u.env.Conn, map[orm.Key]bool{}
	for i, r := range u.now.Records {
		read, d := after.Records[i].Values, u.deltas[r.Key()]
		switch {
		case read == nil || d != nil && d.Follows:
		case isNew[r.Key()]:
			sent, undeleted[r.Key()] = true, conn.Unlink(ctx, r.Model.Name(), []int64{r.ID}, u.env.Context) != nil
		default:
			values := u.valuesFor(r, read, u.differing(r, read))
			if len(values) > 0 && u.translations.CheckLine(ctx, r.Model, r.ID, values) == nil {
				// Finish reports whatever a failure leaves undone.
				sent, _ = true, conn.Write(ctx, r.Model.Name(), []int64{r.ID}, values, u.env.Context)
			}
		}
	}
	return sent, undeleted
}
