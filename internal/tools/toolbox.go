package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/settings"
)

// ErrUnknown is the cause of a call to a tool that does not exist.
var ErrUnknown = errors.New("unknown tool")

// Set gives some of the tools. Which there are may depend on the configuration.
type Set func(*settings.Config) []*Tool

// Toolbox is all the tools.
type Toolbox struct{ sets []Set }

// New returns a toolbox with the tools that read records.
func New() *Toolbox {
	reading := []*Tool{
		getCurrentContext, listModels, getFields, searchRecords, getRecord, aggregateRecords, getReport, search, fetch,
	}
	return &Toolbox{sets: []Set{func(*settings.Config) []*Tool { return reading }}}
}

// Add puts more tools in the box. It must not be called once the box is in use.
func (b *Toolbox) Add(set Set) { b.sets = append(b.sets, set) }

// All lists every tool, whoever may use it. Of two with one name, that of the later set counts.
func (b *Toolbox) All(config *settings.Config) []*Tool {
	var all []*Tool
	for _, set := range b.sets {
		for _, tool := range set(config) {
			all = append(slices.DeleteFunc(all, func(other *Tool) bool { return other.Name == tool.Name }), tool)
		}
	}
	return all
}

// Find returns a tool by name, or nil.
func (b *Toolbox) Find(config *settings.Config, name string) *Tool {
	for _, set := range slices.Backward(b.sets) {
		for _, tool := range set(config) {
			if tool.Name == name {
				return tool
			}
		}
	}
	return nil
}

// Call is one caller's use of the toolbox.
type Call struct {
	*identity.Caller
	box *Toolbox
	// plan is set while the call is a step of one.
	plan *draftPlan

	// Model, RecordIDs and Detail tell the audit log what the call touched.
	Model     string
	RecordIDs []int64
	Detail    string
}

// NewCall starts a caller's use of the toolbox.
func (b *Toolbox) NewCall(caller *identity.Caller) *Call { return &Call{Caller: caller, box: b} }

// Offered lists the tools that the caller may use.
func (c *Call) Offered() []*Tool {
	return slices.DeleteFunc(c.box.All(c.Config), func(tool *Tool) bool { return tool.whyWithheld(c.Caller) != nil })
}

// Tool runs a tool, if it is offered to the caller.
func (c *Call) Tool(ctx context.Context, name string, arguments jsontext.Value) (Result, error) {
	tool := c.box.Find(c.Config, name)
	if tool == nil {
		var names []string
		for _, offered := range c.Offered() {
			names = append(names, offered.Name)
		}
		return Result{}, fault.New(fault.Invalid, "tools.no_such_tool", name,
			suggest.Hint(name, names)).Because(ErrUnknown)
	}
	if err := tool.whyWithheld(c.Caller); err != nil {
		return Result{}, c.advise(tool, err, arguments)
	}
	return tool.run(ctx, c, arguments)
}
