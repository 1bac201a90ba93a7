package catalog

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file reads the payments and credit notes that some invoices could be matched with.

// ledger holds those, with their receivable and payable journal items.
type ledger struct {
	env    Env
	action Action
	// named is how the caller named the payment. payments are those that it may mean, or else all that are open.
	named    string
	payments []*payment
	items    []*journalItem
	// unknown is true if an earlier step is yet to make the payment, and its amount cannot be told.
	unknown bool
}

// journalItem is a receivable or payable one. What is open of it is in its own currency, and positive for a debit.
type journalItem struct {
	Values
	open float64
}

// payment is whatever can settle an invoice: a payment, a credit note, or another journal entry.
type payment struct {
	Ref
	// move is the id of its journal entry, if it has one yet.
	move  int64
	items []*journalItem
}

var journalItemFields = list(`move_id move_name payment_id partner_id company_id account_id parent_state date
	currency_id company_currency_id balance amount_residual amount_residual_currency matched_debit_ids
	matched_credit_ids`)

func openLedger(ctx context.Context, env Env, a Action) (l *ledger, err error) {
	l = &ledger{env: env, action: a, named: strings.TrimSpace(a.Form.text("payment"))}
	steps := []func(context.Context) error{l.findNamed, l.findPartners, l.readItems, l.addPlanned}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return l, err
		}
	}
	return l, nil
}

// findNamed lists the records that the caller may mean or, if it named none, those of the plan's earlier steps.
func (l *ledger) findNamed(ctx context.Context) error {
	for _, model := range list("account.payment account.move") {
		found, err := l.lookUp(ctx, model)
		if err != nil {
			return err
		}
		for _, record := range found {
			p := &payment{Ref: Ref{model, record.id()}, move: record.ref("move_id")}
			if model == "account.move" {
				p.move = record.id()
			}
			if p.move == 0 || l.paymentOf(p.move) == nil { // a payment and its entry have the same number
				l.payments = append(l.payments, p)
			}
		}
	}
	return nil
}

func (l *ledger) lookUp(ctx context.Context, model string) ([]Values, error) {
	var ids []int64
	id, err := strconv.ParseInt(strings.TrimPrefix(l.named, model+","), 10, 32)
	switch {
	case l.named == "":
		for _, earlier := range l.action.Earlier {
			if earlier.Model == model && !slices.Contains(ids, earlier.ID) {
				ids = append(ids, earlier.ID)
			}
		}
	case strings.HasPrefix(l.named, "account."):
		if err == nil {
			ids = []int64{id}
		}
	default: // digits may be a number as well as an id
		where := domain.Or{fieldIn("name", l.named, strings.ToUpper(l.named))}
		if err == nil {
			where = append(where, fieldIn("id", id))
		}
		return l.env.Search(ctx, Search{Model: model, Where: where, Order: "id"}, "move_id")
	}
	if ids == nil {
		return nil, nil
	}
	return l.env.Read(ctx, model, ids, "move_id")
}

func (l *ledger) paymentOf(move int64) *payment {
	if at := slices.IndexFunc(l.payments, func(p *payment) bool { return p.move == move }); at >= 0 {
		return l.payments[at]
	}
	return nil
}

func (l *ledger) findPartners(ctx context.Context) error {
	for _, invoice := range l.action.Records {
		if err := l.findPartner(ctx, invoice.Values); err != nil {
			return err
		}
	}
	return nil
}

// findPartner gives a planned record the contact whose account it will be booked on: a person's company.
func (l *ledger) findPartner(ctx context.Context, record Values) error {
	if record.has("commercial_partner_id") || !record.has("partner_id") {
		return nil
	}
	found, err := l.env.Read(ctx, contactModel, []int64{record.ref("partner_id")}, "commercial_partner_id")
	if record["commercial_partner_id"] = record["partner_id"]; len(found) > 0 && found[0].has("commercial_partner_id") {
		record["commercial_partner_id"] = found[0]["commercial_partner_id"]
	}
	return err
}

func (l *ledger) readItems(ctx context.Context) error {
	found, err := l.env.Search(ctx, Search{Model: "account.move.line", Where: l.wanted(ctx), Order: "date, id"},
		journalItemFields...)
	if err == nil && len(found) > 0 && l.action.Earlier != nil { // only a read knows what earlier steps use up
		found, err = l.env.Read(ctx, "account.move.line", recordIDs(found), journalItemFields...)
	}
	for _, values := range found {
		item, move := &journalItem{values, values.number("amount_residual_currency")}, values.ref("move_id")
		l.items = append(l.items, item)
		if l.named == "" && l.paymentOf(move) == nil {
			p := &payment{Ref: Ref{"account.move", move}, move: move}
			if values.has("payment_id") {
				p.Ref = Ref{"account.payment", values.ref("payment_id")}
			}
			l.payments = append(l.payments, p)
		}
		if p := l.paymentOf(move); p != nil {
			p.items = append(p.items, item)
		}
	}
	return err
}

// wanted selects the items of the invoices and of the payments or, if none is named, those that Odoo would offer.
func (l *ledger) wanted(ctx context.Context) domain.Node {
	var moves []int64
	var offered domain.Or
	for _, p := range l.payments {
		moves = append(moves, p.move)
	}
	for _, invoice := range l.action.Records {
		moves = append(moves, invoice.id())
		sign := domain.Condition{Path: "balance", Operator: domain.Greater, Value: 0.0}
		if isOwedToUs(invoice.Values) {
			sign.Operator = domain.Less
		}
		if l.named == "" {
			offered = append(offered, domain.And{
				fieldIn("partner_id", invoice.ref("commercial_partner_id")), sign, unset("reconciled"),
				fieldIs("parent_state", "posted"),
			})
		}
	}
	kind := fieldIn("account_id.account_type", "asset_receivable", "liability_payable")
	if !l.env.Has(ctx, "account.account", "account_type") { // up to Odoo 15
		kind = fieldIn("account_id.internal_type", "receivable", "payable")
	}
	return domain.And{kind, append(offered, fieldIn("move_id", moves...))}
}

// addPlanned gives the payments that an earlier step is yet to post the one item that they will have.
func (l *ledger) addPlanned(ctx context.Context) error {
	for _, p := range l.payments {
		planned, unsettled := l.env.Planned(p.Ref)
		if !planned || p.isPosted() {
			continue
		}
		found, err := l.env.Read(ctx, p.Model, []int64{p.ID}, list(`state move_type payment_type amount amount_residual
			partner_id commercial_partner_id company_id currency_id reversed_entry_id`)...)
		if err != nil || len(found) == 0 {
			return err
		}
		record := found[0]
		if !unsettled && !slices.Contains(list("posted in_process paid"), record.text("state")) {
			continue
		}
		open, err := l.plannedAmount(ctx, record)
		if l.unknown = l.unknown || open == 0 && unsettled || !record.has(CurrencyField); err == nil {
			err = l.findPartner(ctx, record)
		}
		if err != nil {
			return err
		}
		p.items = []*journalItem{{open: open, Values: Values{
			"partner_id": record["commercial_partner_id"], "company_id": record["company_id"], "parent_state": "posted",
			CurrencyField: record[CurrencyField], "balance": open, "amount_residual_currency": open,
		}}}
	}
	return nil
}

// plannedAmount is what will be open of a payment or a credit note once it is posted.
func (l *ledger) plannedAmount(ctx context.Context, record Values) (float64, error) {
	switch record.text("payment_type") {
	case "inbound":
		return -record.number("amount"), nil
	case "outbound":
		return record.number("amount"), nil
	}
	open, origin := dueOf(Record{Values: record}), record.ref("reversed_entry_id")
	if origin == 0 || l.action.Major < 16 ||
		slices.ContainsFunc(l.action.Records, func(invoice Record) bool { return invoice.id() == origin }) {
		return open, nil
	}
	// Posting a credit note matches it with its own invoice first.
	found, err := l.env.Read(ctx, "account.move", []int64{origin}, "amount_residual")
	for _, invoice := range found {
		open = math.Copysign(max(math.Abs(open)-invoice.number("amount_residual"), 0), open)
	}
	return open, err
}

// convert returns what is open of an item in an invoice's currency, at the rate of the item's date.
// That is the amount which the invoice's form offers.
func (l *ledger) convert(ctx context.Context, item *journalItem, invoice Record) (float64, error) {
	worth := math.Abs(item.number("amount_residual") * item.open / item.number("amount_residual_currency"))
	from, to := item.ref("company_currency_id"), invoice.ref(CurrencyField)
	if from == to {
		return locale.RoundAmount(worth, invoice.currency()), nil
	}
	onDate := l.env.With(Values{"date": item.text("date"), "company_id": item.ref("company_id")})
	rates, err := onDate.Read(ctx, "res.currency", []int64{from, to}, "rate")
	if len(rates) < 2 {
		return 0, err
	}
	return locale.RoundAmount(worth*rates[1].number("rate")/cmp.Or(rates[0].number("rate"), 1), invoice.currency()), err
}

func (p *payment) isPosted() bool {
	return len(p.items) > 0 && p.items[0].text("parent_state") == "posted"
}

func (p *payment) isPlanned() bool { return p.items[0].id() == 0 }

func (p *payment) currency() string { return p.items[0].currency() }

func (p *payment) name() string { return p.items[0].text("move_name") }

func (p *payment) open() (sum float64) {
	for _, item := range p.items {
		sum += item.open
	}
	return math.Abs(sum)
}

func (p *payment) row() Row {
	if p.isPlanned() { // it gets its number when it is posted
		return Row{Name: "planned", Label: locale.New("match.with"), Value: locale.New("match.planned"), Role: Remark}
	}
	return Row{
		Name: "payment", Label: locale.New("match.with"), Value: locale.Text(p.name()), Record: p.Ref,
		From: fieldsOf("account.move", "name"),
	}
}

// increases tells a plan's later steps how much is used up, in place of what an earlier list says of the payment.
func (p *payment) increases(earlier []Increase) (increases []Increase) {
	var used float64
	for _, item := range p.items {
		held := item.number("amount_residual_currency")
		if used += math.Abs(held - item.open); item.open != held && !p.isPlanned() {
			increases = append(increases,
				Increase{"account.move.line", item.id(), list("amount_residual_currency"), item.open - held},
				Increase{
					"account.move.line", item.id(), list("amount_residual"),
					item.number("amount_residual") * (item.open/held - 1),
				})
		}
	}
	if p.Model == "account.move" && used != 0 {
		increases = append(increases, Increase{p.Model, p.ID, list("amount_residual"), -used})
	}
	return append(slices.DeleteFunc(earlier, func(old Increase) bool {
		return slices.ContainsFunc(increases, func(i Increase) bool { return i.Model == old.Model && i.ID == old.ID })
	}), increases...)
}
