// Package policy decides what a user may see and do. It only narrows Odoo's
// own rights, allows nothing by default, and does no I/O.
package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
)

// Operation is something that a rule allows on a model.
type Operation string

// The operations.
const (
	Read   Operation = "read"
	Create Operation = "create"
	Write  Operation = "write"
	Delete Operation = "delete"
)

// Operations lists every operation, in the order shown to people.
var Operations = []Operation{Read, Create, Write, Delete}

// Capability is a class of tools, allowed across all models.
type Capability string

// The capabilities.
const (
	CanWrite  Capability = "write"
	CanDelete Capability = "delete"
	CanAct    Capability = "actions"
	CanBrowse Capability = "web"
)

// Capabilities lists every capability, in the order shown to people.
var Capabilities = []Capability{CanWrite, CanDelete, CanAct, CanBrowse}

// FormButtons stands, among a rule's methods, for the buttons of the model's form.
const FormButtons = "*"

// Group is an access group: who belongs to it and what they get.
type Group struct {
	Name string `yaml:"name"`
	// Portal marks a group for portal users. It applies to nobody else, and no other group applies to them.
	Portal       bool            `yaml:"portal,omitempty"`
	Members      Members         `yaml:"members"`
	Capabilities []Capability    `yaml:"capabilities,flow,omitempty"`
	Models       map[string]Rule `yaml:"models,omitempty"`
}

// Members are the users in any of the Odoo groups, plus those with one of the logins.
type Members struct {
	OdooGroups []string `yaml:"odoo_groups,flow,omitempty"`
	Logins     []string `yaml:"logins,flow,omitempty"`
}

// Rule is what a group gets on one model.
type Rule struct {
	Allow   []Operation `yaml:"allow,flow"`
	Hide    []string    `yaml:"hide,flow,omitempty"`
	Methods []string    `yaml:"methods,flow,omitempty"`
	Reports []string    `yaml:"reports,flow,omitempty"`
}

var (
	externalID = regexp.MustCompile(`^\w+\.[\w.-]+$`)
	modelName  = regexp.MustCompile(`^[a-z][a-z0-9_]*(\.[a-z0-9_]+)*$`)
	fieldName  = regexp.MustCompile(`^\w+$`)
	methodName = regexp.MustCompile(`^([A-Za-z]\w*|\*)$`)
)

// CheckExternalID refuses what cannot be an external id in Odoo.
func CheckExternalID(id string) error {
	return checkNames(externalID, "policy.bad_external_id", id)
}

// Normalize checks the group and gives the usual spelling to its operations and capabilities.
func (g *Group) Normalize() error {
	if g.Name = strings.TrimSpace(g.Name); g.Name == "" {
		return fault.New(fault.Invalid, "policy.group_name")
	}
	problems := []error{normalizeNames(g.Capabilities, Capabilities, "policy.unknown_capability")}
	for _, id := range g.Members.OdooGroups {
		problems = append(problems, CheckExternalID(id))
	}
	for _, model := range slices.Sorted(maps.Keys(g.Models)) {
		rule := g.Models[model]
		problems = append(problems, fault.Within(model, fault.Join(
			checkNames(modelName, "policy.bad_model", model),
			normalizeNames(rule.Allow, Operations, "policy.unknown_operation"),
			checkNames(fieldName, "policy.bad_field", rule.Hide...),
			checkNames(methodName, "policy.bad_method", rule.Methods...),
			checkNames(externalID, "policy.bad_report", rule.Reports...),
		)))
	}
	return fault.Join(problems...)
}

func checkNames(pattern *regexp.Regexp, refusal locale.Code, names ...string) error {
	for _, name := range names {
		if !pattern.MatchString(name) {
			return fault.New(fault.Invalid, refusal, name)
		}
	}
	return nil
}

func normalizeNames[T ~string](words, known []T, refusal locale.Code) error {
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	for i, word := range words {
		name, ok := suggest.Match(string(word), names)
		if !ok {
			return fault.New(fault.Invalid, refusal, word, suggest.Hint(string(word), names))
		}
		words[i] = T(name)
	}
	return nil
}
