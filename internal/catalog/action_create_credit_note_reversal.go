package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// reversal makes credit notes as a person does: Odoo's dialog copies a whole invoice, and the draft is then cut down.
type reversal struct {
	credits      []credit
	date, reason string
}

func (r reversal) send(ctx context.Context, sender Sender) (done Outcome, err error) {
	for _, c := range r.credits { // one dialog would put them all into one journal
		note, err := r.reverse(ctx, sender, c.invoice)
		if err != nil {
			if !c.isWhole() { // the answer may only have been lost
				done.Problem = locale.New("credit.may_be_whole")
			}
			return done, err
		}
		if err := c.editLines(ctx, sender, note); err != nil {
			return discardCreditNote(ctx, sender, note, done), err
		}
		done.Made = append(done.Made, note)
	}
	return done, nil
}

// reverse returns the id of the full credit note.
func (r reversal) reverse(ctx context.Context, sender Sender, invoice Record) (int64, error) {
	values := Values{"date": r.date, "journal_id": invoice.ref("journal_id")}
	if r.reason != "" {
		values["reason"] = r.reason
	}
	if sender.Has(ctx, reversalDialog, "refund_method") { // up to Odoo 16; the other methods post it
		values["refund_method"] = "refund"
	}
	button := Call{Model: reversalDialog, Method: "reverse_moves", Context: activeContext("account.move", invoice.id())}
	answer, err := runDialog(ctx, sender, button, values)
	if err != nil {
		return 0, err
	}
	action, _ := answer.(map[string]any)
	if note := int64(Values(action).number("res_id")); note != 0 && action["res_model"] == "account.move" {
		return note, nil
	}
	return 0, fault.New(fault.Invalid, "credit.not_named")
}

// editLines edits the draft in one call, so that it is either right or still whole.
func (c credit) editLines(ctx context.Context, sender Sender, note int64) error {
	if c.isWhole() {
		return nil
	}
	notes, err := sender.Read(ctx, "account.move", []int64{note}, "invoice_line_ids")
	var copies []Values
	if len(notes) > 0 {
		copies, err = sender.Read(ctx, "account.move.line", notes[0].ids("invoice_line_ids"),
			ProductField, PriceField, "quantity")
	}
	if err != nil {
		return err
	}
	commands, ok := c.edits(copies)
	if !ok {
		return fault.New(fault.Invalid, "credit.other_lines")
	}
	_, err = sender.Send(ctx, writeCall("account.move", note, nil, Values{"invoice_line_ids": commands}))
	return err
}

// discardCreditNote deletes a draft that could not be cut down or, failing that, announces it.
func discardCreditNote(ctx context.Context, sender Sender, note int64, done Outcome) Outcome {
	if _, err := sender.Send(ctx, Call{Model: "account.move", Method: "unlink", IDs: []int64{note}}); err != nil {
		done.Made, done.Problem = append(slices.Clip(done.Made), note), locale.New("credit.left_whole", note)
		return done
	}
	done.Problem, done.TakenBack = locale.New("credit.discarded"), done.Made == nil
	return done
}
