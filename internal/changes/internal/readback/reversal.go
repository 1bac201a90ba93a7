package readback

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

// offerUndo gives the outcome its reversal, if Odoo's rights allow it now, or else the reason why there is none.
func (r *reader) offerUndo(ctx context.Context) error {
	if r.interfered {
		r.outcome.NoUndo = locale.New("outcome.no_undo_interfered")
		return nil
	}
	reversal := &r.reversal
	model, err := r.env.UncheckedModel(ctx, reversal.Model)
	if err != nil {
		return err
	}
	prefetch, rights := r.env.NewPrefetch(), rightsToUndo(reversal)
	for right, ids := range rights {
		prefetch.May(right.model, right.op, ids)
	}
	if err := prefetch.Run(ctx); err != nil {
		return err
	}
	for right, ids := range rights {
		if allowed, err := r.env.May(ctx, right.model, right.op, ids); !allowed {
			r.outcome.NoUndo = locale.New("outcome.no_undo_rights")
			return err
		}
	}
	reversal.Complete, reversal.Company = true, r.env.CompanyID()
	reversal.Archivable = reversal.Created != nil && orm.ActiveField(model) != nil
	r.outcome.Undo = reversal
	return nil
}

type right struct {
	model string
	op    policy.Operation
}

// rightsToUndo lists the records on which Odoo must allow each operation.
func rightsToUndo(reversal *change.Reversal) map[right][]int64 {
	rights := map[right][]int64{}
	add := func(needed right, id int64) { rights[needed] = append(rights[needed], id) }
	for _, delta := range reversal.Updated {
		add(right{reversal.Model, policy.Write}, delta.ID)
	}
	for _, record := range reversal.New {
		if !record.Cascades {
			add(right{record.Model, policy.Delete}, record.ID)
		}
	}
	return rights
}
