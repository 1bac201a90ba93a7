package changes

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// send deletes or restores the records that the change named.
func (u *undoing) send(ctx context.Context) error {
	if u.Created != nil {
		return u.conn.Unlink(ctx, u.Model, u.Created, u.context)
	}
	written, err := u.conn.WriteEach(ctx, u.Model, u.writes, u.context)
	if err != nil && written > 0 && !odoo.MayHaveActed(err) {
		return fault.New(
			fault.From(err).Kind, "changes.undo_partial", written,
			len(u.writes),
			fault.From(err),
		)
	}
	return err
}

// finish sets back what Odoo did not set back by itself, such as the address that a company got from its first contact.
// It returns what still differs after that.
func (u *undoing) finish(ctx context.Context) (remaining []Entry, err error) {
	for _, record := range u.New {
		model, err := u.reader.ModelForWrite(ctx, record.Model)
		if err != nil {
			return nil, err
		}
		u.now.add(model, record.ID, activeField(model)...)
	}
	u.forget()
	after, err := u.retake(ctx, u.now)
	if err != nil {
		return nil, err
	}
	if u.correct(ctx, after) {
		u.forget()
		if after, err = u.retake(ctx, u.now); err != nil {
			return nil, err
		}
	}
	for i, r := range u.now.records {
		held := after.records[i].values
		switch differing := u.differing(r, held); {
		// Odoo's Delete only archives some, such as a bank account
		case held != nil && u.creates(r.key()) && held["active"] != false:
			remaining = append(remaining, Entry{Name: nameOf(held), URL: r.model.URL(r.id), Effect: Added})
		case len(differing) > 0:
			visible, err := r.model.Visible(ctx, odoo.Names(differing))
			if err != nil {
				return nil, err
			}
			entry, err := u.compare(ctx, r.model, visible, r.values, held)
			if remaining = append(remaining, entry); err != nil {
				return nil, err
			}
		}
	}
	return remaining, nil
}

func (u *undoing) creates(key recordKey) bool {
	return slices.ContainsFunc(u.New, func(record NewRecord) bool { return key == recordKey{record.Model, record.ID} })
}

// differing lists the fields in which a record does not hold what is wanted.
func (u *undoing) differing(r *snapshotRecord, held odoo.Record) []*odoo.Field {
	values := u.differences(r, held)
	return slices.DeleteFunc(slices.Clone(r.fields), func(field *odoo.Field) bool { return values[field.Name] == nil })
}

// correct deletes the new records that are left, and writes the values that differ.
// It reports whether it sent anything.
// Its errors need no handling, since finish reports whatever they leave undone.
func (u *undoing) correct(ctx context.Context, after *snapshot) (sent bool) {
	for i, r := range u.now.records {
		held, trace := after.records[i].values, u.traced[r.key()]
		switch {
		case held == nil || trace != nil && trace.Follows:
		case u.creates(r.key()):
			sent, _ = true, u.conn.Unlink(ctx, r.model.Name(), []int64{r.id}, u.context)
		default:
			values := u.valuesFor(r, held, u.differing(r, held))
			if len(values) > 0 && u.checkLineTranslations(ctx, r.model, r.id, values, u.translates) == nil {
				sent, _ = true, u.conn.Write(ctx, r.model.Name(), []int64{r.id}, values, u.context)
			}
		}
	}
	return sent
}
