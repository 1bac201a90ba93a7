package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

var validateTransfer = &BusinessAction{
	Method: "validate_transfer", Label: "Validate a transfer",
	Help: "Delivers, receives or moves the goods, all that is available or a part, and settles the backorder.",
	Phrases: phrases("validate transfer, validate delivery, validate receipt, ^deliver|ship|receive, receive goods, " +
		"partial delivery, partial receipt, backorder"),
	Parameters: validationParameters, Rights: validationRights, Summarizes: true,
	Fits:   isOpenTransfer,
	Button: Button{Title: "document.validate", Makes: transferModel, Effects: preparedEffects},
	Prepare: func(ctx context.Context, env Env, a Action) (Prediction, error) {
		v := newValidation(a)
		for _, record := range a.Records {
			if !isOpenTransfer(record.Values) && !a.Unsettled {
				return Prediction{Refusal: locale.New("warehouse.not_open", record.name())}, nil
			}
			v.add(record)
		}
		return v.prepare(ctx, env)
	},
}

var validationParameters = []Parameter{
	{
		Name: "quantities", Aliases: list("lines products moves"), Type: Lines,
		Help: "What moves, in the transfer's unit. Without it, all that is available. Name a product once for each lot",
		Members: []Parameter{
			{
				Name: ProductField, Aliases: list("product"), Type: Link, Relations: []string{variantModel},
				Required: true,
			},
			{Name: "quantity", Aliases: list("qty qty_done quantity_done"), Type: Float, Required: true},
			{Name: "lot", Aliases: lotAliases, Type: Char, Help: "A lot or serial number. On a receipt it may be new"},
		},
	},
	{
		Name: "backorder", Aliases: list("create_backorder"), Type: Boolean,
		Help: "False cancels what does not move. By default it stays open, unless the operation type says otherwise",
	},
}

var validationRights = []Right{{transferModel, "write"}, inventoryUser}

// preparedEffects are those of an action whose prediction has the increases.
var preparedEffects = &Effects{Settled: validationEffects.Settled}

func isOpenTransfer(transfer Values) bool {
	return !slices.Contains(list("done cancel"), transfer.text("state"))
}

// validation is some transfers that are about to be validated together.
type validation struct {
	action    Action
	transfers []*transfer
	units     map[int64]unit
	// quants are what lies in and under the source locations, oldest first.
	quants     []Values
	strategies removalStrategies
	// lots are those that the caller may have named, and expired those that are past their date.
	lots, expired []Values
	// assumesStock is true if an earlier step of a plan is trusted to bring the goods.
	assumesStock bool
	// hidesStock is true if the app may not know what is on hand, and hidesAddresses if no page may show those.
	hidesStock, hidesAddresses bool
}

// transfer has its open moves as its lines. One that an earlier step is yet to make has no id.
type transfer struct {
	Record
	// moveLines include those of the other transfers, and following are the followers who get its mails.
	moveLines, following []Values
	goods                []*goods
}

func newValidation(a Action) *validation { return &validation{action: a} }

func (v *validation) add(record Record) {
	v.transfers = append(v.transfers, &transfer{Record: record})
}

func (v *validation) prepare(ctx context.Context, env Env) (Prediction, error) {
	if v.action.Form.lines("quantities") != nil && len(v.transfers) > 1 {
		return refusal("warehouse.quantities_of_several"), nil
	}
	isUnknown := func(t *transfer) bool { return t.id() < 0 && t.Lines == nil }
	if v.action.Unsettled && slices.ContainsFunc(v.transfers, isUnknown) {
		return v.unknownPrediction(), nil
	}
	if err := v.read(ctx, env); err != nil {
		return Prediction{}, err
	}
	v.hidesStock = env.Hides(ctx, quantOnHand, productOnHand)
	v.hidesAddresses = env.HidesFromPage(ctx, fieldsOf(contactModel, "email phone mobile")...)
	p := v.predict()
	if !isStockUnsettled(env) {
		return p, nil
	}
	// Only a guess lets the page of a plan show what will move. It binds like any other figure.
	expected, err := expectsGoods(ctx, env, v.action)
	if v.assumesStock = expected || !p.Refusal.IsZero() || v.drawn(reservedElsewhere, outOfStock) > 0; v.assumesStock {
		p = v.predict()
	}
	return p, err
}

// expectsGoods reports whether an earlier step of a plan looks like a count, a receipt or an internal transfer.
func expectsGoods(ctx context.Context, env Env, a Action) (bool, error) {
	pending := pendingRecords(env, a)
	transfers, err := env.Read(ctx, transferModel, idsAmong(pending, transferModel), "picking_type_code")
	return slices.ContainsFunc(pending, isProduct) || idsAmong(pending, purchaseModel) != nil ||
		slices.ContainsFunc(transfers, func(t Values) bool { return t.text("picking_type_code") != "outgoing" }), err
}

func (v *validation) predict() Prediction {
	if p := v.allocate(); !p.Refusal.IsZero() {
		return p
	}
	p := Prediction{MakesNothing: true, Increases: v.increases(), Send: v.send}
	for _, t := range v.transfers {
		keeps, why := v.keepsRest(t)
		if !why.IsZero() {
			return Prediction{Refusal: why}
		}
		p.MakesNothing = p.MakesNothing && (!keeps || !t.isShort())
		v.show(&p, t, keeps)
	}
	return p
}

// increases returns what the lines of orders gain, or nil if that is not known.
func (v *validation) increases() []Increase {
	all := []Increase{}
	for _, t := range v.transfers {
		increases, known := t.movement().increases(t.Record)
		if !known {
			return nil
		}
		all = append(all, increases...)
	}
	return all
}

// keepsRest reports whether what does not move stays open. Odoo puts the operation type before any answer.
func (v *validation) keepsRest(t *transfer) (keeps bool, why locale.Message) {
	wanted, given := v.action.Form["backorder"].(bool)
	keeps, fixed := backorderSetting(t.Record)
	switch {
	case !given:
	case !fixed:
		keeps = wanted
	case t.isShort() && wanted && !keeps:
		why = locale.New("warehouse.never_backorder", t.title())
	case t.isShort() && !wanted && keeps:
		why = locale.New("warehouse.always_backorder", t.title())
	}
	return keeps, why
}
