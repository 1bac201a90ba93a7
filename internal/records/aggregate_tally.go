package records

import (
	"math/big"
	"slices"
	"strconv"

	"odoo-mcpd/internal/odoo"
)

// tally is a group's value of an aggregate, with what it takes to merge it with other groups'.
type tally struct {
	value any
	// sum and count are those behind an average, and distinct the values behind a count_distinct. They are known for
	// computed numbers, and in a plan that is merging.
	sum, count float64
	distinct   []any
}

// partsOf lists the aggregates from which tallyOf makes a measure's tally.
func (p groupPlan) partsOf(measure term) []string {
	switch field := measure.path.String(); {
	case measure.computed():
		return []string{memberIDs}
	case p.countedKey(measure) >= 0:
		return []string{odoo.Count}
	case p.merging && measure.function == "avg":
		return []string{measure.spec, field + ":sum", field + ":count"}
	case p.merging && measure.function == "count_distinct":
		return []string{field + ":array_agg"}
	}
	return []string{measure.spec}
}

// countedKey is the place of the key that a measure counts, or -1. Older versions cannot aggregate a field by which
// they group, and need not: it has one value in each group.
func (p groupPlan) countedKey(measure term) int {
	if !p.merging || !measure.counts() {
		return -1
	}
	return indexOf(p.keys, measure.path.String())
}

// tallyOf makes a measure's tally from a group's keys, and Odoo's answers for partsOf.
func (p groupPlan) tallyOf(measure term, keys []any, answer func(spec string) any) (t tally) {
	if !p.merging || measure.computed() {
		return tally{value: answer(measure.spec)}
	}
	parts := p.partsOf(measure)
	switch key := p.countedKey(measure); {
	case key >= 0 && keys[key] == false && measure.path.last().Type != odoo.Boolean:
		t.value = 0.0
	case key >= 0:
		t.value, t.distinct = answer(odoo.Count), []any{keys[key]}
	case measure.function == "count_distinct":
		t.distinct, _ = answer(parts[0]).([]any)
	case measure.function == "avg":
		t.sum, _ = answer(parts[1]).(float64)
		t.count, _ = answer(parts[2]).(float64)
		fallthrough
	default:
		t.value = answer(measure.spec)
	}
	if measure.function == "count_distinct" {
		return mergeDistinct([]tally{t})
	}
	return t
}

// merge returns the tally of several groups together. No record may be in two of them.
func (t term) merge(tallies []tally) (merged tally) {
	if len(tallies) == 1 {
		return tallies[0]
	}
	if t.function == "count_distinct" {
		return mergeDistinct(tallies)
	}
	// A group without a value has false, unless false is a value.
	tallies = slices.DeleteFunc(slices.Clone(tallies), func(one tally) bool {
		return one.value == nil || one.value == false && t.function != "bool_and" && t.function != "bool_or"
	})
	if len(tallies) == 0 {
		return merged
	}
	switch t.function {
	case "sum", "count":
		merged.value = exactSum(tallies, func(one tally) any { return one.value })
	case "avg":
		merged.sum = exactSum(tallies, func(one tally) any { return one.sum })
		merged.count = exactSum(tallies, func(one tally) any { return one.count })
		merged.value = merged.sum / max(merged.count, 1)
	default: // Odoo writes dates so that they sort as texts, and false sorts before true
		greatest := t.function == "max" || t.function == "bool_or"
		merged = slices.MinFunc(tallies, func(a, b tally) int {
			return compareForSort(odoo.Char, a.value, b.value, greatest)
		})
	}
	return merged
}

func mergeDistinct(tallies []tally) (merged tally) {
	seen := map[string]bool{}
	for _, one := range tallies {
		for _, value := range one.distinct {
			if id := keyText(value); value != nil && !seen[id] {
				seen[id], merged.distinct = true, append(merged.distinct, value)
			}
		}
	}
	merged.value = float64(len(merged.distinct))
	return merged
}

// exactSum adds decimals as they are written, which leaves 0 of 0.1 + 0.2 - 0.3, as Odoo's own sums do.
func exactSum(tallies []tally, part func(tally) any) float64 {
	var whole int64 // most are counts, which need no fractions
	var sum, fraction big.Rat
	for _, one := range tallies {
		number, _ := part(one).(float64)
		if small := int32(number); float64(small) == number {
			whole += int64(small)
		} else if _, ok := fraction.SetString(strconv.FormatFloat(roundFloatError(number), 'g', -1, 64)); ok {
			sum.Add(&sum, &fraction)
		}
	}
	total, _ := sum.Add(&sum, fraction.SetInt64(whole)).Float64()
	return total
}
