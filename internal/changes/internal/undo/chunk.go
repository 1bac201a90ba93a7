package undo

import (
	"context"
	"maps"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Chunk takes back the records of a chunk one by one, in effect: it leaves those that later work rests on, and undoes
// the others together. To run it again does no harm, since it finds what is back already.
type Chunk struct {
	Env      *orm.Env
	Request  change.Request
	Reversal *change.Reversal

	// Undone are the records that are back, and Kept says why each of the others is not.
	Undone []int64
	Kept   map[int64]locale.Message
	// Remaining is as Finish returns it. Unread is true if Odoo did not say.
	Remaining []change.Entry
	Unread    bool

	standing []int64
}

// Run undoes the records that stand. After an error, those that are neither undone nor kept have not been reached.
func (c *Chunk) Run(ctx context.Context, standing []int64) error {
	c.standing, c.Kept = standing, map[int64]locale.Message{}
	return c.undo(ctx, standing)
}

func (c *Chunk) undo(ctx context.Context, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	c.Env.Invalidate()
	u := newUndo(c.Env, c.Request, c.Reversal.Only(ids, orm.Without(c.standing, slices.Concat(ids, c.Undone))))
	err := u.prepare(ctx, time.Time{})
	if err == nil {
		if !c.Env.Conn.WritesAtOnce(u.writes) {
			u.writes = joinEqual(u.writes)
		}
		err = u.Send(ctx)
	}
	switch {
	case err == nil:
		remaining, err := u.Finish(ctx)
		c.Undone, c.Remaining = append(c.Undone, ids...), append(c.Remaining, remaining...)
		c.Unread = c.Unread || err != nil
		return nil
	case !fault.IsRefusal(err):
		return err
	}
	if rest := c.setApart(u, ids); len(rest) < len(ids) {
		return c.undo(ctx, rest)
	} else if len(ids) == 1 {
		c.Kept[ids[0]] = fault.From(err).Message
		return nil
	}
	// The refusal does not say which record it is about.
	if err := c.undo(ctx, ids[:len(ids)/2]); err != nil {
		return err
	}
	return c.undo(ctx, ids[len(ids)/2:])
}

// joinEqual makes one write of those with the same values, where each would take a call.
func joinEqual(writes []odoo.Write) (joined []odoo.Write) {
	places := map[string]int{}
	for _, write := range writes {
		values := orm.JSON(write.Values)
		if at, seen := places[values]; seen && write.Terms == nil {
			joined[at].IDs = slices.Concat(joined[at].IDs, write.IDs)
			continue
		} else if write.Terms == nil {
			places[values] = len(joined)
		}
		joined = append(joined, write)
	}
	return joined
}

// setApart keeps the records that an undo has found later work on, counts the new ones that are gone as undone, and
// returns the others.
func (c *Chunk) setApart(u *Undo, ids []int64) []int64 {
	blame := func(key orm.Key, of []int64) {
		finding, found := u.later.about[key]
		if len(of) == 0 {
			of = ids
		}
		for _, id := range of {
			if found && slices.Contains(ids, id) {
				c.Kept[id] = finding
			}
		}
	}
	for _, delta := range u.reversal.Affected {
		blame(orm.Key{Model: delta.Model, ID: delta.ID}, delta.Of)
	}
	for _, record := range u.reversal.New {
		blame(orm.Key{Model: record.Model, ID: record.ID}, record.Of)
	}
	for _, id := range ids {
		key := orm.Key{Model: c.Reversal.Model, ID: id}
		if blame(key, []int64{id}); u.missing[key] {
			c.Undone = append(c.Undone, id)
			delete(c.Kept, id)
		}
	}
	return orm.Without(ids, slices.AppendSeq(slices.Clone(c.Undone), maps.Keys(c.Kept)))
}
