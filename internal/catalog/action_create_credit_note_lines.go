package catalog

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This file decides which lines a credit note has.

// credit is what is credited of one invoice.
type credit struct {
	invoice Record
	// quantities has those of the lines that the credit note keeps, by id. It is nil if it keeps all as they are.
	quantities map[int64]float64
}

func (c credit) isWhole() bool { return c.quantities == nil }

func (c credit) lines() (lines []Values) {
	for _, line := range c.invoice.Lines {
		if quantity, kept := c.quantities[line.id()]; kept {
			line = maps.Clone(line)
			line["quantity"] = quantity
		} else if !c.isWhole() {
			continue
		}
		lines = append(lines, line)
	}
	return lines
}

// total is the credit note's, to within tolerance.
func (c credit) total() (sum float64) {
	if c.isWhole() {
		return c.invoice.number(TotalField)
	}
	for _, line := range c.invoice.Lines {
		if quantity := c.quantities[line.id()]; quantity != 0 {
			sum += line.number("price_total") * quantity / line.number("quantity")
		}
	}
	return locale.RoundAmount(sum, c.invoice.currency())
}

// tolerance is how far the credit notes for the parts of an invoice may add up to more than it, by rounding alone.
func (c credit) tolerance() float64 { return 0.01*float64(len(c.invoice.Lines)) + 0.005 }

func (c credit) amount(value float64) locale.Message {
	return roundedAmount(value, c.invoice.currency())
}

// roundQuantities rounds them as saving will, since Odoo 14 prices a line with its quantity as it is given.
func roundQuantities(ctx context.Context, env Env, lines []Values) error {
	isFraction := func(line Values) bool { return line.number("quantity") != math.Trunc(line.number("quantity")) }
	if !slices.ContainsFunc(lines, isFraction) {
		return nil
	}
	answer, err := env.Ask(ctx, Call{
		Model: "account.move.line", Method: "fields_get",
		Args: []Arg{{"allfields", list("quantity")}, {"attributes", list("digits")}},
	})
	fields, _ := answer.(map[string]any)
	field, _ := fields["quantity"].(map[string]any)
	for _, line := range lines {
		if digits := Values(field).ids("digits"); len(digits) == 2 && isFraction(line) {
			scale := math.Pow10(int(digits[1]))
			line["quantity"] = math.Round(line.number("quantity")*scale*(1+1e-12)) / scale
		}
	}
	return err
}

// creditsOf shares out among some invoices the lines that are asked for, or else returns why it cannot.
func creditsOf(invoices []Record, asked []Values) (credits []credit, refused locale.Message) {
	left := map[int64]Values{}
	for _, line := range asked {
		if left[line.id()] != nil {
			return nil, locale.New("credit.line_twice", line.id())
		}
		left[line.id()] = line
	}
	for _, invoice := range invoices {
		c := credit{invoice: invoice}
		if len(asked) > 0 {
			if c.quantities, refused = takeQuantities(invoice.Lines, left); !refused.IsZero() {
				return nil, refused
			}
		}
		credits = append(credits, c)
	}
	if len(left) > 0 {
		return nil, locale.New("credit.other_line", slices.Min(slices.Collect(maps.Keys(left))))
	}
	for i := range credits {
		if refused = credits[i].complete(); !refused.IsZero() {
			return nil, refused
		}
	}
	return credits, refused
}

// takeQuantities takes one invoice's lines out of those that are asked for.
func takeQuantities(lines []Values, asked map[int64]Values) (map[int64]float64, locale.Message) {
	quantities := map[int64]float64{}
	for _, line := range lines {
		request, invoiced := asked[line.id()], line.number("quantity")
		if request == nil {
			continue
		}
		delete(asked, line.id())
		quantity, given := request["quantity"].(float64)
		switch {
		case !given || IsHeading(line):
			quantity = invoiced
		case quantity == 0 || quantity < 0 && invoiced >= 0:
			return nil, locale.New("credit.quantity_not_positive", line.id())
		case math.Abs(quantity) > math.Abs(invoiced)+1e-9:
			return nil, locale.New("credit.quantity_above", line.id())
		}
		quantities[line.id()] = math.Copysign(quantity, invoiced) // a deducted down payment has a negative one
	}
	return quantities, locale.Message{}
}

// complete adds the sections that the kept lines stand in, since a section can keep its lines' prices off the print.
func (c *credit) complete() locale.Message {
	if c.isWhole() {
		return locale.Message{}
	}
	lines := slices.SortedFunc(slices.Values(c.invoice.Lines), func(a, b Values) int {
		return cmp.Or(cmp.Compare(a.number("sequence"), b.number("sequence")), cmp.Compare(a.id(), b.id()))
	})
	var section, subsection Values
	isEmpty, isWhole := true, true
	for _, line := range lines {
		quantity, kept := c.quantities[line.id()]
		switch kind := line.text(SectionField); {
		case kind == "line_section":
			section, subsection = line, nil
		case kind == "line_subsection":
			subsection = line
		case IsHeading(line):
		case kept:
			isEmpty, isWhole = false, isWhole && quantity == line.number("quantity")
			c.keep(section, subsection)
		default:
			isWhole = false
		}
	}
	if isEmpty {
		return locale.New("credit.no_line", c.invoice.name())
	}
	if isWhole {
		c.quantities = nil
	}
	return locale.Message{}
}

func (c *credit) keep(headings ...Values) {
	for _, heading := range headings {
		if heading != nil {
			c.quantities[heading.id()] = heading.number("quantity")
		}
	}
}

// edits returns the commands that cut the lines of a full credit note down to what is credited.
// It returns false if those are not the copies of the invoice's lines, which Odoo makes in the order of their ids.
func (c credit) edits(copies []Values) (commands []any, ok bool) {
	byID := func(a, b Values) int { return cmp.Compare(a.id(), b.id()) }
	lines := slices.SortedFunc(slices.Values(c.invoice.Lines), byID)
	copies = slices.SortedFunc(slices.Values(copies), byID)
	if !slices.EqualFunc(lines, copies, isSameLine) {
		return nil, false
	}
	const update, remove = 1, 2
	for i, line := range lines {
		if quantity, kept := c.quantities[line.id()]; !kept {
			commands = append(commands, []any{remove, copies[i].id(), 0})
		} else if quantity != line.number("quantity") {
			commands = append(commands, []any{update, copies[i].id(), map[string]any{"quantity": quantity}})
		}
	}
	return commands, true
}

func isSameLine(a, b Values) bool {
	return a.ref(ProductField) == b.ref(ProductField) && a.number("quantity") == b.number("quantity") &&
		a.number(PriceField) == b.number(PriceField)
}
