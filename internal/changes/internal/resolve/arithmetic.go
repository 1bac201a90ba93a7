package resolve

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// Arithmetic is {"multiply": 1.05} or {"add": 2}, given for a number. Only its result is stored and sent, so it can
// never be applied twice.
type Arithmetic struct {
	Multiplies bool
	Operand    float64
}

// The keys of an Arithmetic.
const (
	multiplyKey = "multiply"
	addKey      = "add"
)

// mayCalculate reports whether some of the values look like arithmetic, which gives each record a value of its own.
func mayCalculate(ctx context.Context, model *orm.Model, given change.Values) bool {
	for name, value := range given {
		if _, isObject := value.(change.Values); isObject {
			if field, err := model.Field(ctx, name); err == nil && field.Type.IsNumber() {
				return true
			}
		}
	}
	return false
}

// parseArithmetic refuses a number that the app may not read, since the result would reveal it.
func (d *Draft) parseArithmetic(e *Edit, given change.Values) (*Arithmetic, error) {
	operand, multiplies := given[multiplyKey]
	if !multiplies {
		operand = given[addKey]
	}
	parsed, err := records.Scalar(&odoo.Field{Type: odoo.Float}, exactjson.Plain(operand))
	number, isNumber := parsed.(float64)
	switch model, plan := e.Model.Name(), d.env.Plan; {
	case err != nil || !isNumber || len(given) != 1:
		return nil, fault.New(fault.Invalid, "bulk.arithmetic_expected")
	case len(e.IDs) != 1 || e.IDs[0] < 0:
		return nil, fault.New(fault.Invalid, "bulk.arithmetic_on_new")
	case !d.env.Caller.Grant.Allows(model, policy.Read) || plan.Withheld && plan.Planned(model, e.IDs[0]) != nil:
		return nil, errUnreadable(model)
	}
	return &Arithmetic{Multiplies: multiplies, Operand: number}, nil
}

func errUnreadable(model string) error {
	return fault.New(fault.Denied, "bulk.arithmetic_unreadable", fault.Name(model))
}

// resolveArithmetic works out the new values from those that the records hold.
func (d *Draft) resolveArithmetic(ctx context.Context) error {
	var edits []*Edit
	calculated := map[*orm.Model][]int64{}
	for e := range d.AllEdits() {
		if slices.ContainsFunc(e.Assignments, func(a *Assignment) bool { return a.Arithmetic != nil }) {
			edits, calculated[e.Model] = append(edits, e), append(calculated[e.Model], e.IDs...)
		}
	}
	for model, ids := range calculated {
		if excluded, err := model.Excludes(ctx, ids); err != nil {
			return err
		} else if excluded {
			return errUnreadable(model.Name())
		}
	}
	for _, e := range edits {
		if err := d.calculateEdit(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) calculateEdit(ctx context.Context, e *Edit) error {
	for _, a := range e.Assignments {
		if a.Arithmetic == nil {
			continue
		}
		result, err := d.calculate(ctx, e, a)
		if err == nil {
			a.Value, err = parseScalar(a.Field, result)
		}
		if err != nil {
			return a.Path.Wrap(err)
		}
		e.Values[a.Field.Name] = a.Value
	}
	return nil
}

// calculate returns an assignment's result, rounded as Odoo keeps its field.
func (d *Draft) calculate(ctx context.Context, e *Edit, a *Assignment) (float64, error) {
	old, _ := e.Before[0][a.Field.Name].(float64)
	exact, decimals := a.Arithmetic.apply(old)
	if math.Abs(round(exact, 0)) >= maxResult {
		return 0, fault.New(fault.Invalid, "bulk.result_too_large")
	}
	switch a.Field.Type {
	case odoo.Integer:
		decimals = 0
	case odoo.Monetary:
		currency, _ := e.Model.CurrencyOf(a.Field)
		unit, err := d.smallestUnit(ctx, e.Before[0].Link(currency).ID)
		if err != nil {
			return 0, err
		}
		units := decimal(round(exact.Quo(exact, unit), 0))
		exact, decimals = units.Mul(units, unit), decimalsOf(unit)
	default:
		digits, err := orm.Memoize(d.env, "digits "+e.Model.Name()+" "+a.Field.Name, func() (odoo.Digits, error) {
			return d.env.Conn.Digits(ctx, e.Model.Name(), a.Field.Name, d.env.Context)
		})
		switch {
		case err != nil:
			return 0, err
		case digits.Stored:
			decimals = digits.Decimals
		case digits.Shown && a.Arithmetic.Multiplies: // 10.99 and 5% make 11.54, while 0.0125 keeps its four decimals
			decimals = max(digits.Decimals, decimalsOf(decimal(old)))
		}
	}
	return round(exact, decimals), nil
}

// smallestUnit is a currency's rounding in this Odoo, which need not be the standard's. Without one, it is a cent.
func (d *Draft) smallestUnit(ctx context.Context, currency int64) (*big.Rat, error) {
	found, err := d.find(ctx, "res.currency", orm.Without([]int64{currency}, []int64{0}), "rounding")
	if len(found) == 1 {
		if unit, _ := found[0]["rounding"].(float64); unit > 0 {
			return decimal(unit), nil
		}
	}
	return big.NewRat(1, 100), err
}

// apply calculates in decimal, as a person does. It also returns how many decimals the result has.
func (a *Arithmetic) apply(value float64) (result *big.Rat, decimals int) {
	if result = decimal(value); a.Multiplies {
		result.Mul(result, decimal(a.Operand))
	} else {
		result.Add(result, decimal(a.Operand))
	}
	return result, decimalsOf(result)
}

// decimal reads a float as the number that it stands for, without the noise in its last digits.
func decimal(value float64) *big.Rat {
	number := new(big.Rat)
	number.SetString(strconv.FormatFloat(value, 'g', 15, 64)) // what is not a number stays 0
	return number
}

func decimalsOf(number *big.Rat) int {
	decimals, _ := number.FloatPrec()
	return decimals
}

// round takes a half away from zero, as Odoo does.
func round(number *big.Rat, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(number.FloatString(decimals), 64) // out of range, it is infinite
	if rounded == 0 {
		return 0 // and not -0
	}
	return rounded
}

// maxResult is where a float stops holding every whole number.
const maxResult = 1e15
