package records

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
)

// term is a checked grouping or aggregate.
type term struct {
	// asked is the caller's spelling, and spec is Odoo's.
	asked, spec string
	// alias is the name that the caller gave it, by which it can be sorted.
	alias string
	// path is empty for the count of records.
	path path
	// At most one of these is set.
	granularity, function string
	// implicit marks a term that the caller did not list: the key of a currency, or a measure that only having names.
	implicit bool
	currency amountCurrency
}

func (t term) isKey() bool { return t.function == "" }

func (t term) end() step { return t.path[len(t.path)-1] }

func specs(terms []term) []string {
	list := make([]string, len(terms))
	for i, t := range terms {
		list[i] = t.spec
	}
	return list
}

func paths(terms []term) []path {
	list := make([]path, len(terms))
	for i, t := range terms {
		list[i] = t.path
	}
	return list
}

// indexOf is the place of the term with a spec, or -1.
func indexOf(terms []term, spec string) int {
	return slices.IndexFunc(terms, func(t term) bool { return t.spec == spec })
}

func checkTerms(
	ctx context.Context, asked []string, check func(context.Context, string) (term, error),
) ([]term, error) {
	var checked []term
	for _, text := range asked {
		bare, alias := withoutAlias(text)
		t, err := check(ctx, bare)
		if err != nil {
			return nil, err
		}
		if indexOf(checked, t.spec) < 0 {
			t.asked, t.alias = text, alias
			checked = append(checked, t)
		}
	}
	return checked, nil
}

var (
	callForm     = regexp.MustCompile(`(?i)^(\w+)\s*\(\s*(distinct\s)?(.*)\)$`)
	aliasedFirst = regexp.MustCompile(`^(\w+):(\w+\(.*\))$`)
	aliasedLast  = regexp.MustCompile(`(?i)^(.+?)\s+as\s+(\w+)$`)
)

// withoutAlias reads Odoo's total:sum(amount), and SQL's sum(amount) as total.
func withoutAlias(text string) (bare, alias string) {
	if match := aliasedFirst.FindStringSubmatch(text); match != nil {
		return match[2], match[1]
	}
	if match := aliasedLast.FindStringSubmatch(text); match != nil {
		return match[1], match[2]
	}
	return text, ""
}

// splitTerm reads field:modifier, and modifier(field) as SQL writes it.
func splitTerm(text string) (field, modifier string) {
	if match := callForm.FindStringSubmatch(text); match != nil {
		if modifier, field = match[1], match[3]; match[2] != "" {
			modifier += "_distinct"
		}
	} else {
		field, modifier, _ = strings.Cut(text, ":")
	}
	return strings.TrimSpace(field), strings.ToLower(strings.TrimSpace(modifier))
}

var (
	granularities      = []string{"day", "week", "month", "quarter", "year"}
	granularityAliases = map[string]string{
		"": "month", "daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year",
	}
)

// groupPath is path for a grouping. It refuses to pass through a model that has a scope, which a grouping cannot apply.
func (m *Model) groupPath(ctx context.Context, name string) (path, error) {
	steps, err := m.path(ctx, name)
	for i, s := range steps {
		if i > 0 && !s.model.allowsJoinTo(steps.last()) {
			return nil, fault.New(fault.Denied, "records.group_through_list", fault.Safe(s.model.Name()))
		}
	}
	return steps, err
}

func (m *Model) groupKey(ctx context.Context, text string) (term, error) {
	name, granularity := splitTerm(text)
	steps, err := m.groupPath(ctx, name)
	if err != nil {
		return term{}, err
	}
	if n := len(steps); n > 1 && steps.last().Name == "id" && steps[n-2].field.Type == odoo.Many2one {
		steps = steps[:n-1] // the link itself
	}
	for i, s := range steps {
		readable := i > 0 && s.field.Type == odoo.Many2many && s.field.Stored // see groupsByReading
		if !s.field.Groupable && !readable || i < len(steps)-1 && s.field.Type != odoo.Many2one {
			return term{}, fault.New(fault.Invalid, "records.not_groupable", s.field.Name, s.model.Name())
		}
	}
	key := term{path: steps, spec: steps.String()}
	if !steps.last().Type.IsTime() {
		if granularity != "" {
			return term{}, fault.New(fault.Invalid, "records.granularity_not_date", key.spec, granularity)
		}
		return key, nil
	}
	granularity = strings.TrimSuffix(granularity, "s")
	key.granularity, err = choose(granularity, granularities, granularityAliases, "records.unknown_granularity")
	if err != nil {
		return term{}, err
	}
	key.spec += ":" + key.granularity
	return key, nil
}

var (
	functions       = []string{"sum", "avg", "min", "max", "count", "count_distinct", "bool_and", "bool_or"}
	functionAliases = map[string]string{
		"": "sum", "total": "sum", "average": "avg", "mean": "avg", "minimum": "min", "maximum": "max",
	}
)

func isCount(text string) bool {
	return slices.Contains([]string{odoo.Count, "_count", "count", "count(*)", "count()", "*:count", "__count:sum"},
		strings.ToLower(text))
}

func (m *Model) measure(ctx context.Context, text string) (term, error) {
	if isCount(text) && m.schema.Fields[text] == nil {
		return term{spec: odoo.Count, function: "count"}, nil
	}
	name, function := splitTerm(text)
	steps, err := m.path(ctx, name)
	if err != nil {
		return term{}, err
	}
	if function == "" && steps.last().Name == "id" {
		function = "count" // nobody adds up ids
	}
	if function, err = choose(function, functions, functionAliases, "records.unknown_function"); err != nil {
		return term{}, err
	}
	field := steps.last()
	switch {
	case len(steps) > 1:
		return term{}, fault.New(fault.Invalid, "records.aggregate_along_link", steps[len(steps)-1].model.Name())
	case !field.Sortable && (!field.Type.IsNumber() || strings.HasPrefix(function, "count")):
		return term{}, fault.New(fault.Invalid, "records.aggregate_not_stored", field.Name, m.Name())
	case !applies(function, field.Type):
		return term{}, fault.New(fault.Invalid, "records.aggregate_wrong_type", function, field.Name, field.Type,
			field.Name)
	}
	return term{path: steps, function: function, spec: field.Name + ":" + function}, nil
}

func applies(function string, to odoo.FieldType) bool {
	switch function {
	case "sum", "avg":
		return to.IsNumber()
	case "min", "max":
		return to.IsNumber() || to.IsTime() || to == odoo.Char || to == odoo.Selection
	case "bool_and", "bool_or":
		return to == odoo.Boolean
	}
	return true
}

// choose returns the known word that was meant, or else fails with the code.
func choose(word string, known []string, aliases map[string]string, unknown locale.Code) (string, error) {
	if meant, ok := aliases[word]; ok {
		return meant, nil
	}
	if meant, ok := suggest.Match(word, known); ok {
		return meant, nil
	}
	return "", fault.New(fault.Invalid, unknown, word, strings.Join(known, ", "))
}

// counts reports whether the term's value is a number of records, whatever its field holds.
func (t term) counts() bool { return strings.HasPrefix(t.function, "count") }

func (t term) present(r *Reader, value any) any {
	if t.counts() {
		if _, ok := value.(float64); !ok {
			return 0.0
		}
		return value
	}
	if t.granularity != "" {
		if start, ok := r.periodStart(value); ok {
			return dates.PeriodName(start, t.granularity)
		}
	}
	return r.Present(t.path.last(), value)
}

// periodStart reads the value of a key that has a granularity.
func (r *Reader) periodStart(value any) (time.Time, bool) {
	text, _ := value.(string)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day, true
	}
	moment, err := time.Parse(time.DateTime, text)
	return moment.In(r.zone()), err == nil
}
