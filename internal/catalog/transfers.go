package catalog

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// This file predicts the validation of a delivery, a receipt or another transfer.

var validateButton = &Button{
	Title: "document.validate", Predict: predictValidation, Follows: mattersToValidation, Effects: validationEffects,
	Reads: list(`picking_type_id.create_backorder picking_type_id.use_create_lots picking_type_id.use_existing_lots
		company_id.stock_move_sms_validation company_id.stock_text_confirmation company_id.stock_confirmation_type
		company_id.has_received_warning_stock_sms company_id.stock_move_email_validation
		partner_id.phone partner_id.mobile`),
	LineReads: list(`state picked has_tracking
		move_line_ids.lot_id move_line_ids.lot_name move_line_ids.quantity move_line_ids.qty_done`),
}

var (
	askImmediate = Question{"catalog.asks_immediate", "stock.immediate.transfer", list("process")}
	askBackorder = Question{
		"catalog.asks_backorder", "stock.backorder.confirmation", list("process process_cancel_backorder"),
	}
	// Either answer holds for the whole company from then on, so it is left to a person.
	askSMS = Question{About: "catalog.asks_sms", Dialog: "confirm.stock.sms"}
)

func mattersToValidation(a Action, path string) bool {
	return slices.ContainsFunc(a.Records, func(transfer Record) bool {
		switch link, _, _ := strings.Cut(path, "."); link {
		case "company_id", "partner_id":
			return isDelivery(transfer)
		case "move_line_ids":
			return slices.ContainsFunc(transfer.Lines, func(move Values) bool {
				return isTracked(move.text("has_tracking"))
			})
		}
		return true
	})
}

func isDelivery(transfer Record) bool {
	return transfer.text("picking_type_code") == "outgoing" && transfer.has("partner_id")
}

func isTracked(tracking string) bool { return tracking == "lot" || tracking == "serial" }

func predictValidation(a Action) (p Prediction) {
	var questions []Question
	for _, transfer := range a.Records {
		moved := movementOf(transfer, a.Major)
		switch {
		case moved.nothing:
			return refusal("catalog.nothing_to_move")
		case moved.lacksLots:
			return refusal("catalog.lots_missing")
		case moved.isImmediate:
			questions = append(questions, askImmediate)
		}
		switch keeps, fixed := backorderSetting(transfer); {
		case !moved.isShort:
		case !fixed && a.Dialog != askBackorder.Dialog:
			questions = append(questions, askBackorder)
		case keeps && (fixed || a.Answer == "process"):
			p.Warnings = append(p.Warnings, locale.New("document.backorder"))
		default:
			p.Warnings = append(p.Warnings, locale.New("document.no_backorder"))
		}
		_, customer := transfer.link("partner_id")
		if isTexted(transfer) {
			p.RestsOn = list("partner_id.phone partner_id.mobile")
			p.Warnings = append(p.Warnings, locale.New("document.texts", customer))
			if asksAboutTexts(transfer) {
				p.Asks = askSMS
			}
		}
		if isMailed(transfer) {
			p.Warnings = append(p.Warnings, locale.New("document.mails", customer))
		}
	}
	return withQuestions(p, questions)
}

// withQuestions adds those that come before the one about text messages. A proposal can answer only one.
func withQuestions(p Prediction, questions []Question) Prediction {
	isOther := func(q Question) bool { return q.Dialog != questions[0].Dialog }
	switch {
	case p.Asks.About != "" || questions == nil:
	case slices.ContainsFunc(questions, isOther):
		return refusal("catalog.immediate_and_backorder")
	default:
		p.Asks = questions[0]
	}
	return p
}

// isTexted reports whether Odoo sends the customer a text message about a transfer.
func isTexted(transfer Record) bool {
	enabled := transfer.holds("company_id.stock_move_sms_validation", true) || // up to Odoo 18
		transfer.holds("company_id.stock_text_confirmation", true) &&
			transfer.holds("company_id.stock_confirmation_type", "sms")
	return enabled && isDelivery(transfer) &&
		slices.ContainsFunc(slices.Concat(transfer.all("partner_id.phone"), transfer.all("partner_id.mobile")), isSet)
}

// asksAboutTexts reports whether the company has yet to say that it wants its customers texted.
func asksAboutTexts(transfer Record) bool {
	return isTexted(transfer) && transfer.holds("company_id.has_received_warning_stock_sms", false)
}

func isMailed(transfer Record) bool {
	return isDelivery(transfer) && transfer.holds("company_id.stock_move_email_validation", true)
}

// backorderSetting reports whether a transfer's operation type keeps the rest open, and whether it does not even ask.
func backorderSetting(transfer Record) (keeps, fixed bool) {
	const setting = "picking_type_id.create_backorder"
	return !transfer.holds(setting, "never"), transfer.holds(setting, "never", "always")
}

func usesLots(transfer Record) bool {
	return transfer.holds("picking_type_id.use_create_lots", true) ||
		transfer.holds("picking_type_id.use_existing_lots", true)
}

// movement is what validating a transfer would move.
type movement struct {
	// quantities has what would move of each of the moves.
	moves      []Values
	quantities []float64

	nothing, isShort, lacksLots bool
	// isImmediate is true if nothing is marked as done, so that Odoo offers to move what is reserved.
	isImmediate bool
}

func movementOf(transfer Record, major int) movement {
	m := movement{nothing: true}
	m.moves = slices.DeleteFunc(slices.Clone(transfer.Lines), func(move Values) bool {
		return move.text("state") == "cancel"
	})
	anyPicked := slices.ContainsFunc(m.moves, func(move Values) bool { return move.has("picked") })
	m.isImmediate = major < 17 &&
		!slices.ContainsFunc(m.moves, func(move Values) bool { return move.number("quantity_done") != 0 })
	for _, move := range m.moves {
		quantity := move.number("quantity")
		switch {
		case m.isImmediate:
			quantity = move.number("reserved_availability")
		case major < 17:
			quantity = move.number("quantity_done")
		case anyPicked && !move.has("picked"):
			quantity = 0
		case transfer.text("state") == "draft" && quantity == 0:
			quantity = move.number("product_uom_qty")
		}
		m.quantities = append(m.quantities, quantity)
		m.nothing = m.nothing && quantity == 0
		m.isShort = m.isShort || quantity < move.number("product_uom_qty")
		m.lacksLots = m.lacksLots || usesLots(transfer) && quantity != 0 && lacksLot(move, m.isImmediate)
	}
	return m
}

// lacksLot reports whether some of a tracked product would move without a lot or a serial number.
func lacksLot(move Values, isImmediate bool) bool {
	names, quantities := move.all("move_line_ids.lot_name"), move.all("move_line_ids.quantity")
	if quantities == nil { // up to Odoo 16
		quantities = move.all("move_line_ids.qty_done")
	}
	for i, lot := range move.all("move_line_ids.lot_id") {
		if isTracked(move.text("has_tracking")) && !isSet(lot) && !isSet(names[i]) &&
			(isImmediate || quantities[i] != 0.0) {
			return true
		}
	}
	return false
}
