package catalog

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// This file is what sales orders and purchase orders have in common when they are confirmed and invoiced, and what the
// business actions on their invoices have.

// confirmsAs returns the Predict of a button that takes an order to a state.
func confirmsAs(state string) func(Action) Prediction {
	return func(a Action) Prediction {
		for _, order := range a.Records {
			if !slices.Contains(list("draft sent"), order.text("state")) {
				return refusal("catalog.confirmed_already")
			}
			if a.Major >= 19 && slices.ContainsFunc(order.Lines, lacksProduct) {
				return refusal("catalog.line_without_product")
			}
		}
		return setAll(a, Values{"state": state})
	}
}

// isLockedOrder goes by the state that early versions have for it. Only their form keeps it from being cancelled.
func isLockedOrder(order Record) bool { return order.text("state") == "done" }

func lacksProduct(line Values) bool {
	return !IsHeading(line) && line["is_downpayment"] == false && !line.has(ProductField)
}

// dueOn returns an order with only what is to be invoiced, as the quantities of its lines.
// A final invoice also takes back what has been invoiced too much, and deducts the down payments.
func dueOn(order Record, quantity string, final bool) Record {
	due := Record{Values: maps.Clone(order.Values)}
	delete(due.Values, TotalField)
	var downPayments []Values
	for _, line := range order.Lines {
		toInvoice := line.number("qty_to_invoice")
		if IsHeading(line) || toInvoice == 0 || toInvoice < 0 && !final {
			continue
		}
		line = maps.Clone(line)
		if line[quantity] = toInvoice; line["is_downpayment"] != true {
			due.Lines = append(due.Lines, line)
			continue
		}
		if line.has("extra_tax_data") {
			line["extra_tax_data"] = negated(line["extra_tax_data"], false)
		}
		downPayments = append(downPayments, line)
	}
	due.Lines = append(due.Lines, downPayments...)
	return due
}

// negated reverses the exact amounts that Odoo 19 keeps with a down payment, so that it is deducted to the cent.
func negated(value any, isAmount bool) any {
	switch value := value.(type) {
	case float64:
		if isAmount {
			return -value
		}
	case map[string]any:
		reversed := map[string]any{}
		for key, inner := range value {
			reversed[key] = negated(inner, isAmount || key == "quantity" || strings.HasPrefix(key, "manual_"))
		}
		return reversed
	}
	return value
}

// invoicesOf predicts one invoice for the orders that agree in some fields, or without those for each order.
func invoicesOf(orders []Record, quantity string, final bool, groupedBy []string) Prediction {
	var invoices []Record
	for _, order := range orders {
		due := dueOn(order, quantity, final)
		at := slices.IndexFunc(invoices, func(invoice Record) bool {
			return groupedBy != nil && !slices.ContainsFunc(groupedBy, func(field string) bool {
				return !reflect.DeepEqual(invoice.Values[field], due.Values[field])
			})
		})
		if at >= 0 {
			invoices[at].Lines = append(invoices[at].Lines, due.Lines...)
		} else if due.Lines != nil {
			invoices = append(invoices, due)
		}
	}
	if invoices == nil {
		return refusal("catalog.nothing_to_invoice")
	}
	return Prediction{Made: invoices}
}

// asInvoice returns the Becomes of a button that invoices orders. Odoo makes a negative invoice a credit note.
func asInvoice(kind, refund string) func(Record) Record {
	return func(order Record) Record {
		invoice := Record{Values: order.renamed(map[string]string{
			"partner_invoice_id": "partner_id", "payment_term_id": "invoice_payment_term_id", "partner_ref": "ref",
		})}
		for _, line := range order.Lines {
			invoice.Lines = append(invoice.Lines, line.renamed(map[string]string{
				"product_uom_qty": "quantity", "product_qty": "quantity", "product_uom": "product_uom_id",
				"tax_id": TaxesField, "taxes_id": TaxesField,
			}))
		}
		maps.Copy(invoice.Values, Values{KindField: kind, "state": "draft", "name": false, "invoice_date": false})
		if invoice.number(TotalField) >= 0 {
			return invoice
		}
		invoice.Values[KindField] = refund
		for _, values := range append(invoice.Lines, invoice.Values) {
			for _, field := range list(totals + " quantity price_subtotal") {
				if values[field] != nil {
					values[field] = -values.number(field)
				}
			}
		}
		return invoice
	}
}

func moveEntry(move Record, rows ...Row) Entry {
	return Entry{Name: move.name(), Record: Ref{"account.move", move.id()}, Rows: rows}
}

// unknownFor is the prediction for invoices whose amounts rest on what a plan's earlier steps turn out to do.
func unknownFor(a Action) Prediction {
	p := Prediction{Unknown: true}
	for _, move := range a.Records {
		p.Entries = append(p.Entries, moveEntry(move))
	}
	return p
}
