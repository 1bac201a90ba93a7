// Package tools holds the tools, one to a file: its definition, its arguments and its result.
// It knows nothing of MCP's wire format, and reaches Odoo only through packages records and changes.
package tools

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools/views"
)

// Tool is something that an app can call.
type Tool struct {
	Name, Title, Description string
	InputSchema              jsontext.Value
	// OutputSchema, if set, has the result sent as structured content too.
	OutputSchema jsontext.Value
	// Changes marks a tool that may change data, Destructive one that may overwrite or
	// delete some, and OpenWorld one that reaches beyond Odoo.
	Changes, Destructive, OpenWorld bool
	// Portal marks the few tools that portal users get too.
	Portal bool
	// Charts marks a tool whose result is a table of figures.
	Charts bool

	// withheld returns why the tool is not offered to a caller, or nil. A tool without it is offered to everyone.
	withheld func(*identity.Caller) error
	// addition, if set, gives what the description says only to some callers.
	addition func(*identity.Caller) string
	run      func(context.Context, *Call, jsontext.Value) (Result, error)
}

// DescriptionFor is the description that a caller gets.
func (t *Tool) DescriptionFor(caller *identity.Caller) string {
	if t.addition == nil {
		return t.Description
	}
	return t.Description + t.addition(caller)
}

// View is the page in which a host may show the tool's result, or nil.
func (t *Tool) View() *views.View {
	switch {
	case t.Changes:
		return views.Card
	case t.Charts:
		return views.Chart
	}
	return nil
}

func (t *Tool) whyWithheld(caller *identity.Caller) error {
	switch {
	case caller.User.Portal && !t.Portal:
		return fault.New(fault.Denied, "tools.not_for_portal")
	case t.Changes && caller.Connection.ReadOnly:
		return fault.New(fault.Denied, "tools.read_only_connection")
	case t.withheld != nil:
		return t.withheld(caller)
	}
	return nil
}

// Result is what a tool answers.
type Result struct {
	// Text is compact JSON, unless the tool gives prose.
	Text string
	// Structured is true if Text follows the tool's OutputSchema.
	Structured bool
	// Image, if set, goes with the text.
	Image *Image
	// ApproveURL is the page where the person must decide on a change.
	ApproveURL string
	// Hints tell the tool's view how to show the text. They are not meant for the model, but they do reach the app.
	Hints jsontext.Value
}

// Image is a picture for the model to look at.
type Image struct {
	MediaType string
	Data      []byte
}

// handler does the work of a tool with the arguments A and the result R.
type handler[A, R any] = func(context.Context, *Call, A) (R, error)

// define completes a tool from its handler. The fields of A declare the arguments, and R, unless it is a Result,
// is sent as JSON.
func define[A, R any](tool Tool, handle handler[A, R]) *Tool {
	parameters := parametersOf[A]()
	tool.InputSchema = parameters.schema()
	tool.run = func(ctx context.Context, call *Call, arguments jsontext.Value) (Result, error) {
		var given A
		if err := parameters.bind(arguments, &given, call.plan); err != nil {
			return Result{}, err
		}
		answer, err := handle(ctx, call, given)
		if err != nil {
			return Result{}, err
		}
		result, err := resultOf(answer)
		result.Structured = tool.OutputSchema != nil
		return result, err
	}
	return &tool
}

func resultWithHints[R any, H chartHints | cardHints](answer R, hints H) (Result, error) {
	result, err := resultOf(answer)
	if err == nil {
		result.Hints, err = exactjson.Encode(hints)
	}
	return result, err
}

func resultOf[R any](answer R) (Result, error) {
	result, ready := any(answer).(Result)
	if !ready {
		text, err := exactjson.Encode(answer)
		if err != nil {
			return Result{}, err
		}
		result.Text = string(text)
	}
	if len(result.Text) > maxResultBytes {
		return Result{}, fault.New(fault.Invalid, "tools.result_too_large")
	}
	return result, nil
}
