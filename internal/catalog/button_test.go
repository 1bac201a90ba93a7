package catalog

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// decode reads records as JSON, in which each may have "lines".
func decode(t *testing.T, text string) (records []Record) {
	t.Helper()
	var all []Values
	if err := json.Unmarshal([]byte("["+text+"]"), &all); err != nil {
		t.Fatal(err)
	}
	for _, values := range all {
		record := Record{Values: values}
		for _, line := range values.all("lines") {
			record.Lines = append(record.Lines, line.(map[string]any))
		}
		records = append(records, record)
	}
	return records
}

// outline puts a prediction in a few words. Of a record that is made, it has the total or else the quantities.
func outline(p Prediction) string {
	var words []string
	messages, _ := json.Marshal([]any{p.Refusal, p.Asks.About, p.Warnings})
	for _, code := range regexp.MustCompile(`"(?:catalog|document|presets)\.(\w+)"`).FindAllSubmatch(messages, -1) {
		words = append(words, string(code[1]))
	}
	if p.Unknown {
		words = append(words, "unknown")
	}
	for _, row := range p.Rows {
		words = append(words, row.Name+"="+row.Value.String())
	}
	for _, made := range p.Made {
		var quantities []float64
		for _, line := range made.Lines {
			quantities = append(quantities, line.number("product_uom_qty"))
		}
		if made.has(TotalField) {
			words = append(words, fmt.Sprint(made.Values[TotalField]))
		} else {
			words = append(words, fmt.Sprint(quantities))
		}
	}
	return strings.Join(words, "; ")
}

// prediction is a case for a button. Its form serves as Odoo's own answer too, unless there is a second one.
type prediction struct {
	major                       int
	records, form, answer, want string
}

func expect(t *testing.T, button *Button, cases map[string]prediction) {
	t.Helper()
	for name, test := range cases {
		a := Action{Records: decode(t, test.records), Major: test.major, Today: "2026-05-01"}
		if forms := decode(t, test.form); forms != nil {
			a.Form, a.Computed = forms[0].Values, forms[len(forms)-1].Values
		}
		a.Dialog, a.Answer, _ = strings.Cut(test.answer, " ")
		if got := outline(button.Predict(a)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestPredictPayment(t *testing.T) {
	const (
		posted  = `{"state":"posted","currency_id":[1,"USD"],`
		invoice = posted + `"move_type":"out_invoice","amount_residual":100}`
		bill    = posted + `"move_type":"in_invoice","amount_residual":30}`
		one     = `{"can_edit_wizard":true,"group_payment":true,"currency_id":[1,"USD"],`
		inFull  = one + `"amount":10,"payment_difference":90,"payment_difference_handling":"reconcile"`
	)
	expect(t, registerPaymentButton, map[string]prediction{
		"a part": {
			records: invoice, form: one + `"amount":40,"payment_difference":60}`,
			want: "due=100.00 USD; money_in=40.00 USD; remains=60.00 USD",
		},
		"too much": {
			records: bill, form: one + `"amount":50,"payment_difference":-20}`,
			want: "overpays; due=30.00 USD; money_out=50.00 USD; excess=20.00 USD; remains=0.00 USD",
		},
		"a write-off": {
			records: invoice, form: inFull + `,"writeoff_account_id":[6,"Losses"]}`,
			want: "writes_off; due=100.00 USD; money_in=10.00 USD; written_off=90.00 USD to Losses; remains=0.00 USD",
		},
		"a write-off to nowhere": {records: invoice, form: inFull + "}", want: "write_off_account"},
		"each in full": {
			records: bill + "," + invoice + "," + bill, form: "{}",
			want: "money_out_usd=60.00 USD; money_in_usd=100.00 USD",
		},
		"paid already": {records: posted + `"move_type":"out_invoice"}`, form: "{}", want: "nothing_to_pay"},
	})
}

func TestPredictInvoices(t *testing.T) {
	const (
		order = `{"partner_invoice_id":[1,"A"],"amount_total":3220,"lines":[{"qty_to_invoice":-1,"is_downpayment":true},
			{"display_type":"line_section"},{"qty_to_invoice":2},{"qty_to_invoice":0}]}`
		other = `{"partner_invoice_id":[2,"B"],"lines":[{"qty_to_invoice":5}]}`
		share = `{"advance_payment_method":"percentage","amount":30}`
	)
	expect(t, createInvoiceButton, map[string]prediction{
		"the final one":      {records: order, want: "[2 -1]"},
		"without deducting":  {records: order, form: `{"deduct_down_payments":false}`, want: "[2]"},
		"one for each party": {records: other + "," + order + "," + other, want: "[5 5]; [2 -1]"},
		"one for each order": {
			records: other + "," + other, form: `{"consolidated_billing":false}`, want: "[5]; [5]",
		},
		"nothing due":          {records: `{"lines":[{"qty_to_invoice":0}]}`, want: "nothing_to_invoice"},
		"a share":              {major: 19, records: order, form: share, want: "966"},
		"a share of several":   {major: 19, records: order + "," + other, form: share, want: "down_payment_of_several"},
		"a share with no rule": {major: 15, records: order, form: share, want: "unknown"},
		"no amount": {
			major: 19, records: order, form: `{"advance_payment_method":"fixed"}`, want: "down_payment",
		},
	})
}

func TestNegativeInvoiceBecomesACreditNote(t *testing.T) {
	made := createInvoiceButton.Becomes(decode(t, `{"amount_total":-5,"lines":[{"product_uom_qty":-1}]}`)[0])
	same(t, []any{made.Values[KindField], made.Values[TotalField], made.Lines[0]["quantity"]},
		[]any{"out_refund", 5.0, 1.0})
}

func TestPredictPosting(t *testing.T) {
	const (
		draft = `{"state":"draft","partner_id":[1,"A"],`
		bill  = draft + `"move_type":"in_invoice","lines":[{}]`
	)
	expect(t, moveButtons["action_post"], map[string]prediction{
		"a bill":      {records: bill + `,"invoice_date":"2026-01-01"}`},
		"no date":     {records: bill + "}", want: "post_without_date"},
		"negative":    {records: bill + `,"amount_total":-1}`, want: "post_negative"},
		"posted":      {records: `{"state":"posted"}`, want: "posted_already"},
		"no customer": {records: `{"state":"draft","move_type":"out_invoice"}`, want: "post_without_partner"},
		"only a heading": {
			records: draft + `"move_type":"out_invoice","lines":[{"display_type":"line_note"}]}`,
			want:    "post_without_lines",
		},
		"unusual": {
			records: bill + `,"invoice_date":"2026-01-01","abnormal_date_warning":"Early"}`,
			want:    "asks_abnormal; abnormal",
		},
	})
}

func TestPredictCancelling(t *testing.T) {
	expect(t, saleOrderButtons["action_cancel"], map[string]prediction{
		"sent, on 14":      {major: 14, records: `{"state":"sent"}`},
		"delivered, on 14": {major: 14, records: `{"state":"sale","picking_ids.state":["done"]}`, want: "asks_cancel"},
		"sent, on 17":      {major: 17, records: `{"state":"sent"}`, want: "asks_cancel"},
		"sent, on 19":      {major: 19, records: `{"state":"sent"}`},
	})
	for _, cancel := range []*Button{saleOrderButtons["action_cancel"], purchaseOrderButtons["button_cancel"]} {
		expect(t, cancel, map[string]prediction{
			"locked": {major: 14, records: `{"state":"done"}`, want: "cancel_locked"},
		})
	}
}

func TestPredictValidation(t *testing.T) {
	const (
		short  = `"lines":[{"product_uom_qty":9,"quantity":5}]}`
		texted = `{"picking_type_code":"outgoing","partner_id":[1,"A"],"partner_id.phone":["1"],
			"company_id.stock_move_sms_validation":[true],"lines":[{"quantity":1}],
			"company_id.has_received_warning_stock_sms":`
		tracked = `{"picking_type_id.use_create_lots":[true],"lines":[{"quantity":1,"has_tracking":"lot",
			"move_line_ids.quantity":[1],"move_line_ids.lot_id":[false],"move_line_ids.lot_name":`
	)
	expect(t, validateButton, map[string]prediction{
		"short": {major: 19, records: "{" + short, want: "asks_backorder"},
		"a backorder": {
			major: 19, records: "{" + short, answer: "stock.backorder.confirmation process", want: "backorder",
		},
		"never a backorder": {
			major: 19, records: `{"picking_type_id.create_backorder":["never"],` + short, want: "no_backorder",
		},
		"a draft":          {major: 19, records: `{"state":"draft","lines":[{"product_uom_qty":9}]}`},
		"nothing reserved": {major: 19, records: `{"lines":[{"product_uom_qty":9}]}`, want: "nothing_to_move"},
		"one is not picked": {
			major: 19, records: `{"lines":[{"quantity":1,"picked":true},{"product_uom_qty":1,"quantity":1}]}`,
			want: "asks_backorder",
		},
		"all reserved": {
			major: 14, records: `{"lines":[{"product_uom_qty":9,"reserved_availability":9}]}`, want: "asks_immediate",
		},
		"some reserved": {
			major: 14, records: `{"lines":[{"product_uom_qty":9,"reserved_availability":5}]}`,
			want: "immediate_and_backorder",
		},
		"the first text": {major: 18, records: texted + "[false]}", want: "asks_sms; texts"},
		"a later text":   {major: 18, records: texted + "[true]}", want: "texts"},
		"no lot":         {major: 19, records: tracked + "[false]}]}", want: "lots_missing"},
		"a new lot":      {major: 19, records: tracked + `["L1"]}]}`},
	})
}
