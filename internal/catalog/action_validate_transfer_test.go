package catalog

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// stockedMove starts a move of the product 1 out of the location 8.
const stockedMove = `{"product_id":[1,"Paint"],"product_id.is_storable":[true],"location_id":[8,"Stock"],
	"location_id.usage":["internal"],"location_dest_id":[5,"Customers"],"state":"confirmed",`

// inStock starts a quant that such a move can take.
const inStock = `{"product_id":[1,"Paint"],"location_id":[8,"Stock"],"location_id.parent_path":["7/8/"],`

func valuesIn(t *testing.T, text string) (all []Values) {
	t.Helper()
	for _, record := range decode(t, text) {
		all = append(all, record.Values)
	}
	return all
}

// summarize puts a validation's page in a few words: its refusal, or else its figures and notices.
func summarize(p Prediction) string {
	var words []string
	if !p.Refusal.IsZero() {
		return p.Refusal.String()
	}
	for _, row := range p.Entries[0].Rows {
		if row.Role == Notice {
			words = append(words, row.Name+"="+row.Value.String())
		}
		for _, line := range row.Lines {
			for _, column := range line.Rows[2:] {
				words = append(words, column.Name+"="+column.Value.String())
			}
		}
	}
	return strings.Join(words, " ")
}

func TestPredictValidateTransfer(t *testing.T) {
	const (
		five     = stockedMove + `"id":1,"product_uom_qty":5`
		reserved = `{"move_id":[1,""],"location_id":[8,""],"quantity":2,"product_uom_qty":2`
		plenty   = inStock + `"quantity":9,"available_quantity":7}`
		twoLots  = inStock + `"lot_id":[1,"Old"],"quantity":4,"available_quantity":4,"removal_date":"2031-01-01"},` +
			inStock + `"lot_id":[2,"New"],"quantity":4,"available_quantity":4,"removal_date":"2030-01-01"}`
		told = `"picking_type_code":"outgoing","partner_id":[3,"Ann"],"partner_id.email":["ann@example.com"],
			"partner_id.phone":["1"],"company_id.stock_move_email_validation":[true],
			"company_id.stock_move_sms_validation":[true],"company_id.has_received_warning_stock_sms":`
	)
	for name, test := range map[string]struct {
		major                                       int
		transfer, move, line, quants, form, removal string
		want                                        string
	}{
		"free stock tops up": {move: five, line: reserved + "}", quants: plenty, want: "moves=5"},
		"what is picked, only": {
			move: five, line: reserved + `,"picked":true}`, quants: plenty, want: "moves=2 backorder=3",
		},
		"what is done, only": {
			major: 14, move: five, line: reserved + `,"qty_done":1}`, want: "moves=1 backorder=4",
		},
		"a chained move waits": {
			move: five + `,"move_orig_ids":[4]`, line: reserved + "}", quants: plenty, want: "moves=2 backorder=3",
		},
		"the oldest lot first": {move: five, quants: twoLots, want: "moves=5 lots=Old: 4, New: 1"},
		"the first to expire":  {move: five, quants: twoLots, removal: "fefo", want: "moves=5 lots=New: 4, Old: 1"},
		"the type cancels": {
			transfer: `"picking_type_id.create_backorder":["never"]`, move: five, line: reserved + "}",
			want: "moves=2 cancelled=3",
		},
		"the type is not asked": {
			transfer: `"picking_type_id.create_backorder":["always"]`, move: five, line: reserved + "}",
			form: `{"backorder":false}`,
			want: "always keeps",
		},
		"mailed and texted": {
			transfer: told + "[true]", move: five, quants: plenty,
			want: "moves=5 mailed=Ann (ann@example.com) texted=Ann (1)",
		},
		"texts are not approved": {
			transfer: told + "[false]", move: five, quants: plenty, want: "moves=5 mailed=Ann (ann@example.com)",
		},
	} {
		v := newValidation(Action{Major: 19})
		if test.major != 0 {
			v.action.Major = test.major
		}
		if test.form != "" {
			v.action.Form = valuesIn(t, test.form)[0]
		}
		v.add(decode(t, fmt.Sprintf(`{"lines":[%s}]%s}`, test.move, strings.TrimSuffix(","+test.transfer, ",")))[0])
		v.transfers[0].moveLines, v.quants = valuesIn(t, test.line), valuesIn(t, test.quants)
		v.strategies.categories = []Values{{removalMethod: []any{test.removal}}}
		p := v.predict()
		if got := summarize(p); got != test.want && (p.Refusal.IsZero() || !strings.Contains(got, test.want)) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

// Whatever is asked for is taken, of the right lots, and the stock turns negative only for what is not there.
func TestGoodsAreTakenExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	upTo := func(n int) float64 { return float64(random.IntN(n + 1)) }
	for range 300 {
		v, transfer := newValidation(Action{Major: 19}), Record{}
		for range 1 + random.IntN(3) {
			transfer.Lines = append(transfer.Lines,
				valuesIn(t, fmt.Sprintf(`%s"product_uom_qty":%v}`, stockedMove, upTo(9)))...)
		}
		v.add(transfer)
		var requests []portion
		var lacking float64
		for id, name := range []string{"A", "B", "C"} {
			there, asked := upTo(9), upTo(9)
			v.quants = append(v.quants, valuesIn(t,
				fmt.Sprintf(`%s"lot_id":[%d,%q],"quantity":%v,"available_quantity":%v}`,
					inStock, id+1, name, there, upTo(int(there))))...)
			requests, lacking = append(requests, portion{lot: lot{name: name}, quantity: asked}),
				lacking+max(asked-there, 0)
		}
		v.gather()
		g, taken := v.transfers[0].goods[0], map[string]float64{}
		g.take(requests)
		for _, sum := range g.byLot() {
			taken[sum.lot.name] = sum.quantity
		}
		for _, request := range requests {
			same(t, taken[request.lot.name], request.quantity)
		}
		ordered, moved, rest, excess := g.balance()
		same(t, []float64{v.drawn(outOfStock), rest, excess},
			[]float64{lacking, math.Max(ordered-moved, 0), math.Max(moved-ordered, 0)})
	}
}
