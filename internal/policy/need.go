package policy

import (
	"net/url"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
)

// Need is what a call that policy refused would have needed. It holds the names of rules, and no value.
// Besides Model, one field says what: an operation, a method, a report, a field that is not hidden, or a capability.
// Without a model, any would have done.
type Need struct {
	// Group is the access group that is nearest to allowing it, if the person has any. Advise finds it.
	Group, Model          string
	Operation             Operation
	Method, Report, Field string
	Capability            Capability
}

// AnyReport stands, in a Need, for whichever of a model's reports.
const AnyReport = "*"

func (n *Need) parts() map[string]*string {
	return map[string]*string{
		"group": &n.Group, "model": &n.Model, "operation": (*string)(&n.Operation), "method": &n.Method,
		"report": &n.Report, "field": &n.Field, "capability": (*string)(&n.Capability),
	}
}

// String writes the need on one line, as the query of a URL.
func (n Need) String() string {
	query := url.Values{}
	for key, part := range n.parts() {
		if *part != "" {
			query.Set(key, *part)
		}
	}
	return query.Encode()
}

// ParseNeed reverses String. It reports false for any other text.
func ParseNeed(text string) (n Need, ok bool) {
	query, _ := url.ParseQuery(text) // the comparison notices what it could not read
	for key, part := range n.parts() {
		*part = query.Get(key)
	}
	return n, text != "" && n.String() == text
}

// Advise adds to a refusal what an administrator must tick to allow the call, if anything would.
// A portal user, who is an outsider, is told nothing of the access groups.
func (g *Grant) Advise(refusal *fault.Error, need Need) error {
	if need = need.ruled(); g.portal || !need.possible() {
		return refusal
	}
	var advice *fault.Error
	if group, found := g.nearest(need); found {
		need.Group = group.Name
		advice = need.advice(group, g)
	} else if len(g.own) == 0 {
		advice = fault.New(fault.Denied, "policy.advice_no_group")
	}
	if advice == nil {
		return refusal
	}
	advised := fault.New(refusal.Kind, "policy.advised", refusal, advice)
	advised.Remedy = need.String()
	return advised
}

// ruled moves the method of a dialog from the records that it runs on to its own model, whose rule allows it.
func (n Need) ruled() Need {
	for _, dialog := range catalog.For(n.Model).Dialogs {
		if n.Method != "" && (n.Method == dialog.Method || n.Method == dialog.Opener) {
			return Need{Model: dialog.Model, Method: dialog.Method}
		}
	}
	return n
}

// possible reports whether a rule could meet the need. A caller can send any text for a name, and logs hold none.
func (n Need) possible() bool {
	switch {
	case n.Model == "":
		return true
	case !fault.IsName(n.Model) || SecretModel(n.Model):
		return false
	case n.Method != "":
		return MayName(n.Model, n.Method) && (fault.IsName(n.Method) || ActionLabel(n.Model, n.Method) != "")
	case n.Report != "":
		return n.Report == AnyReport || fault.IsName(n.Report)
	}
	return n.capability() == "" || !ProtectedModel(n.Model)
}

func (n Need) capability() Capability {
	switch {
	case n.Method != "":
		return CanAct
	case n.Operation != "":
		return n.Operation.Capability()
	}
	return n.Capability
}

// nearest picks the one of the person's groups that is most about a need's model. For a field, it is one that hides it.
func (g *Grant) nearest(n Need) (_ Group, found bool) {
	groups := slices.DeleteFunc(slices.Clone(g.own), func(group Group) bool {
		return n.Field != "" && !group.hides(n.Model, n.Field)
	})
	if len(groups) == 0 {
		return Group{}, false
	}
	model := n.row()
	return slices.MaxFunc(groups, func(a, b Group) int { return slices.Compare(a.nearness(model), b.nearness(model)) }),
		true
}

// nearness counts what a group has of a model, the most telling first: its rule, its app's models, and capabilities.
func (g *Group) nearness(model string) []int {
	siblings := 0
	for name := range g.Models {
		if appOf(name) == appOf(model) {
			siblings++
		}
	}
	return []int{len(g.Models[model].Allow) + len(g.Models[model].Methods), siblings, len(g.Capabilities)}
}

func (g *Group) hides(model, field string) bool {
	return slices.ContainsFunc(g.Models[model].Hide, func(name string) bool { return strings.EqualFold(name, field) })
}

// row is the model that a group must list for the console to offer the tick.
func (n Need) row() string {
	if dialog := n.dialog(); dialog != nil {
		return dialog.Source
	}
	return n.Model
}

// OnModelPage reports whether the console has the tick on the page of the model, and not on that of the group.
func (n Need) OnModelPage() bool { return n.Method+n.Report+n.Field != "" && n.dialog() == nil }

// dialog is the catalog's dialog that the need is for, if any.
func (n Need) dialog() *catalog.Dialog {
	for _, dialog := range catalog.Dialogs() {
		if dialog.Model == n.Model && dialog.Method == n.Method {
			return &dialog
		}
	}
	return nil
}

// ActionLabel is the plain name of a model's business action, or "" if it has none by that method.
func ActionLabel(model, method string) string {
	if action := catalog.For(model).Action(method); action != nil {
		return action.Label
	}
	return ""
}
