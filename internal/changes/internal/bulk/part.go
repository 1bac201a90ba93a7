package bulk

import (
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// Part is the next records of a chunk, which are sent together. It is the whole chunk unless that was refused.
type Part struct {
	chunk change.Chunk
	// from is the place in the chunk of the first of Outcomes. Those without a status are still to be sent.
	from     int
	Outcomes []change.ItemOutcome
	// ids has the new record of each row that the items link to.
	ids map[int]int64
}

// NewPart takes up to size records of a chunk, from a place on. ids has the new record of each row that has one.
func NewPart(chunk change.Chunk, from, size int, ids map[int]int64) *Part {
	p := &Part{chunk: chunk, from: from, Outcomes: make([]change.ItemOutcome, min(size, len(chunk.Items)-from)), ids: ids}
	for i := range p.Outcomes {
		if chunk.Request.Kind == change.Update {
			p.Outcomes[i].ID = chunk.Request.IDs[from+i]
		}
		for _, row := range chunk.Items[from+i].Links {
			if ids[row] == 0 {
				p.Outcomes[i].Status, p.Outcomes[i].Reason = change.Failed, fault.From(errNoTarget(row)).Message
			}
		}
	}
	return p
}

// open returns the places in Outcomes of the records that are still to be sent.
func (p *Part) open() (places []int) {
	for i, outcome := range p.Outcomes {
		if outcome.Status == "" {
			places = append(places, i)
		}
	}
	return places
}

// Len counts the records that are still to be sent.
func (p *Part) Len() int { return len(p.open()) }

// Request is that of the records that are still to be sent.
func (p *Part) Request() change.Request {
	whole, request := p.chunk.Request, p.chunk.Request
	request.IDs, request.Values, request.ExternalIDs = nil, nil, nil
	hasLinks := slices.ContainsFunc(p.chunk.Items, func(item change.Item) bool { return len(item.Links) > 0 })
	for _, i := range p.open() {
		n := p.from + i
		values := orm.Merged(whole.Values[min(n, len(whole.Values)-1)])
		for field, row := range p.chunk.Items[n].Links {
			values[field] = p.ids[row]
		}
		if request.Values == nil || len(whole.Values) > 1 || hasLinks {
			request.Values = append(request.Values, values)
		}
		if whole.Kind == change.Update {
			request.IDs = append(request.IDs, whole.IDs[n])
		}
		if len(whole.ExternalIDs) > 0 {
			request.ExternalIDs = append(request.ExternalIDs, whole.ExternalIDs[n])
		}
	}
	return request
}

// LeaveChanged leaves out the records that have changed since they were proposed, going by Request as it was resolved
// now. It reports whether there were any.
func (p *Part) LeaveChanged(now *resolve.Change) (found bool) {
	for n, i := range p.open() {
		if field := changedField(now, n, p.chunk.Items[p.from+i]); field != nil {
			found = true
			p.Outcomes[i].Status, p.Outcomes[i].Reason = change.Stale, locale.New("bulk.changed", describe.Label(field))
		}
	}
	return found
}

// With returns the outcomes, with one status and reason for all the records that are still to be sent.
func (p *Part) With(status change.Status, reason locale.Message) []change.ItemOutcome {
	outcomes := slices.Clone(p.Outcomes)
	for _, i := range p.open() {
		outcomes[i].Status, outcomes[i].Reason = status, reason
	}
	return outcomes
}

// After returns the outcomes of the records that a sent Request has reached. Those that an update did not write when
// it stopped halfway are still to come.
func (p *Part) After(sent change.Outcome) []change.ItemOutcome {
	outcomes, open := slices.Clone(p.Outcomes), p.open()
	for n, i := range open {
		switch {
		case n < len(sent.IDs):
			outcomes[i].ID, outcomes[i].Status = sent.IDs[n], change.Applied
		case n < len(open)-len(sent.Unwritten):
			outcomes[i].Status = change.Unknown
		default:
			return outcomes[:i]
		}
	}
	return outcomes
}
