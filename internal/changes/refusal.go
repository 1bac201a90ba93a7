package changes

import (
	"context"

	"odoo-mcpd/internal/kit/fault"
)

// withoutHidden blanks the hidden values that Odoo's refusal quotes,
// of the change's records and of those that it links them to.
func (p *plan) withoutHidden(ctx context.Context, refusal error) error {
	if !fault.Is(refusal, fault.OdooRefused, fault.OdooFailed) || !p.caller.Grant.HidesAnything() {
		return refusal
	}
	involved := map[string][]int64{}
	for ref, link := range p.links {
		involved[ref.Model] = append(involved[ref.Model], link.ID)
	}
	for key := range p.written {
		involved[key.model] = append(involved[key.model], key.id)
	}
	if p.request.Model != "" { // a custom tool may have none
		involved[p.request.Model] = append(involved[p.request.Model], p.request.IDs...)
	}
	failure := fault.From(refusal)
	message := failure.Error()
	for name, ids := range involved {
		model, err := p.reader.ModelForWrite(ctx, name)
		if err == nil {
			message, err = model.RedactHidden(ctx, unique(ids), message)
		}
		if err != nil {
			return fault.New(failure.Kind, "changes.refusal_withheld").Because(err)
		}
	}
	return fault.New(failure.Kind, "fault.verbatim", message).Because(failure.Cause)
}
