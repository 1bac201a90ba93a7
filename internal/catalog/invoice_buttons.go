package catalog

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// This file predicts what posting, cancelling and reversing an invoice will do.

var moveButtons = map[string]*Button{
	"action_post": {
		Title: "document.post", Predict: predictPosting, Reads: abnormalities, Contained: true, WarnsOfDuplicates: true,
	},
	"button_draft":          {Predict: resetToDraft, Contained: true},
	"button_cancel":         {Title: "document.cancel", Predict: predictCancellingMove},
	"action_invoice_sent":   {Asks: writeMail},
	"action_send_and_print": {Asks: writeMail},
	"action_register_payment": {
		Asks: Question{"catalog.asks_payment", "account.payment.register", list("action_create_payments")},
	},
	"action_reverse": {Asks: Question{"catalog.asks_reversal", "account.move.reversal", list("reverse_moves")}},
}

// predictCancellingMove stands in for the form. Early versions cancel a posted entry without the checks of resetting
// it to draft, and leave it matched with its payments.
func predictCancellingMove(a Action) Prediction {
	isPosted := func(move Record) bool { return move.text("state") == "posted" }
	if a.Major <= 17 && slices.ContainsFunc(a.Records, isPosted) {
		return refusal("presets.cancel_posted")
	}
	return Prediction{}
}

// abnormalities are set if a bill's amount or date is unlike those of its vendor's earlier ones.
var abnormalities = list("abnormal_amount_warning abnormal_date_warning")

func predictPosting(a Action) (p Prediction) {
	for _, move := range a.Records {
		if refused := checkPosting(move); !refused.Refusal.IsZero() {
			return refused
		}
		sets := Values{"state": "posted", "amount_residual": move.Values[TotalField]}
		switch p.Sets = append(p.Sets, sets); {
		case !isInvoice(move.Values):
		case !move.has("invoice_date"):
			sets["invoice_date"] = a.Today
		case move.has("invoice_payment_term_id") && a.Major >= 16: // posting applies the terms once more
			sets["invoice_date"] = move.Values["invoice_date"]
		}
		if slices.ContainsFunc(abnormalities, move.has) {
			p.Asks = Question{"catalog.asks_abnormal", "validate.account.move", list("validate_move")}
			p.Warnings, p.RestsOn = []locale.Message{locale.New("document.abnormal")}, list("amount_total invoice_date")
		}
	}
	return p
}

func checkPosting(move Record) Prediction {
	isEmpty := !slices.ContainsFunc(move.Lines, func(line Values) bool { return !IsHeading(line) })
	switch kind := move.text(KindField); {
	case move.text("state") != "draft":
		return refusal("catalog.posted_already")
	case !isInvoice(move.Values):
	case !move.has("partner_id") && !strings.HasSuffix(kind, "receipt"):
		return refusal("catalog.post_without_partner", "partner_id")
	case isEmpty && move.number(TotalField) == 0: // of a planned down payment only the total is known
		return refusal("catalog.post_without_lines")
	case move.number(TotalField) < 0:
		return refusal("catalog.post_negative", TotalField)
	case !move.has("invoice_date") && moveTerms[kind].FromParty:
		return refusal("catalog.post_without_date", "invoice_date")
	}
	return Prediction{}
}

var reverseButton = &Button{
	Title: "document.reverse", Makes: "account.move",
	Predict: func(a Action) (p Prediction) {
		opposite := map[string]string{
			"out_invoice": "out_refund", "out_refund": "out_invoice", "out_receipt": "out_refund",
			"in_invoice": "in_refund", "in_refund": "in_invoice", "in_receipt": "in_refund", "entry": "entry",
		}
		for _, move := range a.Records {
			reversal := Record{maps.Clone(move.Values), move.Lines}
			maps.Copy(reversal.Values, Values{
				KindField: opposite[move.text(KindField)], "state": "draft", "name": false, "ref": false,
				"invoice_date": a.Form["date"], "invoice_date_due": nil, "invoice_payment_term_id": false,
			})
			p.Made = append(p.Made, reversal)
		}
		return p
	},
}
