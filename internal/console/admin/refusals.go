package admin

import (
	"cmp"
	"slices"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/policy"
)

const refusalsShown = 5

// remedy is what is left to tick for a call that policy refused. Path, below Root, leads to where.
type remedy struct {
	Group, Steps, Path string
	Calls              int64
}

// remedyOf goes by the group as it is now. It returns nil if the group is gone, or allows the call meanwhile.
func (r *request) remedyOf(need policy.Need) *remedy {
	if need.Group == "" {
		return &remedy{Steps: "add the people who are in no access group to one", Path: "/groups"}
	}
	group, err := findGroup(r.config, need.Group)
	if err != nil {
		return nil
	}
	steps := need.Steps(*group)
	if steps.IsZero() {
		return nil
	}
	path := groupPath("access", group.Name)
	if _, listed := group.Models[need.Model]; listed && need.OnModelPage() {
		path = rulePath(group.Name, need.Model)
	}
	return &remedy{Group: group.Name, Steps: steps.String(), Path: path}
}

// commonestRefusals leaves out the models that Odoo does not know, since apps guess names.
func (r *request) commonestRefusals(since time.Time) ([]remedy, error) {
	refusals, err := r.Audit.Refusals(r.ctx(), since)
	if err != nil || len(refusals) == 0 {
		return nil, err
	}
	known, err := r.odoo.Models(r.ctx())
	if _, err = refusalAsNote(err); err != nil {
		return nil, err
	}
	refusals = slices.DeleteFunc(refusals, func(refusal audit.Refusal) bool {
		return refusal.Need.Model != "" && len(known) > 0 && !odoosetup.Has(known, refusal.Need.Model)
	})
	var remedies []remedy
	for _, refusal := range refusals {
		found := r.remedyOf(refusal.Need)
		if found == nil {
			continue
		}
		at := slices.IndexFunc(remedies, func(m remedy) bool {
			return m.Group == found.Group && m.Steps == found.Steps
		})
		if at < 0 {
			at, remedies = len(remedies), append(remedies, *found)
		}
		remedies[at].Calls += refusal.Calls
	}
	slices.SortStableFunc(remedies, func(a, b remedy) int { return cmp.Compare(b.Calls, a.Calls) })
	return remedies[:min(len(remedies), refusalsShown)], nil
}
