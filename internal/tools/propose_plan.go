package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

const maxTitleBytes = 200

type proposePlanArguments struct {
	Title string    `arg:"title,required" aliases:"name summary" help:"The job, in the person's words"`
	Steps planSteps `arg:"steps,required" help:"{id?, tool, arguments}"`
	changeArguments
}

// planSteps are steps as they were written.
type planSteps []jsontext.Value

func (planSteps) argumentKind() argumentKind {
	return kind("array", "object", func(value jsontext.Value) (steps planSteps, _ error) {
		if json.Unmarshal(unwrap(value), &steps) != nil {
			return nil, mismatch(value, "tools.not_list")
		}
		return steps, nil
	})
}

type stepArguments struct {
	ID        string        `arg:"id" aliases:"step_id name"`
	Tool      string        `arg:"tool,required" aliases:"tool_name"`
	Arguments toolArguments `arg:"arguments,required" aliases:"args params input"`
}

var stepParameters = parametersOf[stepArguments]()

// toolArguments are left for the step's tool to read.
type toolArguments jsontext.Value

func (toolArguments) argumentKind() argumentKind {
	return kind("object", "", func(value jsontext.Value) (toolArguments, error) { return toolArguments(value), nil })
}

// draftPlan is a plan whose steps are being read. A tool that is called for one adds its request instead of
// proposing it.
type draftPlan struct {
	change.Plan
	// names are those of all the steps.
	names     []string
	view      records.CompanyLang
	fileBytes int
}

func proposePlan(service *changes.Service) *Tool {
	return define(Tool{
		Name: changes.PlanTool, Title: "Propose a plan", Changes: true, Destructive: true,
		withheld: needsToPropose(policy.CanWrite, policy.CanDelete, policy.CanAct),
		Description: `Propose a whole job for one approval: up to 50 calls of the tools that change data, ` +
			`run in order. Where an id is due, "$c" stands for the records that the step with the id c made, ` +
			`or else acted on.`,
	}, func(ctx context.Context, call *Call, args proposePlanArguments) (Result, error) {
		plan, err := readPlan(ctx, call, args)
		if err != nil {
			return Result{}, err
		}
		proposal, err := service.ProposePlan(ctx, call.Caller, plan)
		if err != nil {
			return Result{}, err
		}
		return call.answerWith(service, proposal)
	})
}

func readPlan(ctx context.Context, call *Call, args proposePlanArguments) (change.Plan, error) {
	draft := &draftPlan{
		Plan: change.Plan{Title: prefix(plainText(args.Title), maxTitleBytes), IdempotencyKey: args.IdempotencyKey},
		view: records.CompanyLang{Company: args.Company, Lang: args.Lang},
	}
	switch {
	case draft.Title == "":
		return draft.Plan, fault.New(fault.Invalid, "tools.argument_required", "title")
	case len(args.Steps) == 0 || len(args.Steps) > change.MaxSteps:
		return draft.Plan, fault.New(fault.Invalid, "tools.step_count", change.MaxSteps)
	}
	steps := make([]stepArguments, len(args.Steps))
	for i, written := range args.Steps {
		err := stepParameters.bind(written, &steps[i], nil)
		if err == nil {
			err = draft.addName(steps[i].ID)
		}
		if err != nil {
			return draft.Plan, fault.Within(changes.StepPlace(i, ""), err)
		}
	}
	for i, step := range steps {
		if err := draft.add(ctx, call, step); err != nil {
			return draft.Plan, fault.Within(changes.StepPlace(i, draft.names[i]), err)
		}
	}
	return draft.Plan, nil
}

func (d *draftPlan) addName(id string) error {
	name := strings.TrimPrefix(strings.TrimSpace(id), "$")
	switch {
	case name != "" && (len(name) > change.MaxStepName || change.FindStep([]string{name}, "$"+name) < 0):
		return fault.New(fault.Invalid, "tools.bad_step_id", change.MaxStepName)
	case change.FindStep(d.names, "$"+name) >= 0:
		return fault.New(fault.Invalid, "tools.step_id_twice", name)
	}
	d.names = append(d.names, name)
	return nil
}

// add has a step's tool make its request.
func (d *draftPlan) add(ctx context.Context, call *Call, step stepArguments) error {
	// Clients put their own name for the server before a tool's.
	name := step.Tool[strings.LastIndexAny(strings.ReplaceAll(step.Tool, "__", "::"), ".:/")+1:]
	if call.box.Find(call.Config, step.Tool) != nil {
		name = step.Tool
	}
	if tool := call.box.Find(call.Config, name); tool != nil && (!tool.Changes || name == changes.PlanTool) {
		return fault.New(fault.Invalid, "tools.not_a_step", name)
	}
	_, err := (&Call{Caller: call.Caller, box: call.box, plan: d}).Tool(ctx, name, jsontext.Value(step.Arguments))
	if errors.Is(err, ErrUnknown) { // it is the step's tool that is unknown, not this one
		return fault.New(fault.Invalid, "fault.verbatim", fault.From(err).Message)
	}
	return err
}

func (d *draftPlan) append(request change.Request) error {
	if d.Steps = d.with(request); request.File != nil {
		if d.fileBytes += len(request.File.Data); d.fileBytes > change.MaxFileBytes {
			return change.ErrFileSize()
		}
	}
	return nil
}

// with returns the steps so far, and a request as the next one.
func (d *draftPlan) with(request change.Request) []change.Step {
	if d == nil {
		return []change.Step{{Request: request}}
	}
	request.View = records.CompanyLang{
		Company: cmp.Or(request.View.Company, d.view.Company), Lang: cmp.Or(request.View.Lang, d.view.Lang),
	}
	request.IdempotencyKey = ""
	return append(slices.Clip(d.Steps), change.Step{Name: d.names[len(d.Steps)], Request: request})
}

// readID reads an id or, in a plan, a reference to an earlier step.
func (d *draftPlan) readID(value jsontext.Value) (int64, error) {
	text := content(value)
	if d == nil || !strings.HasPrefix(strings.TrimSpace(text), "$") {
		return readRecordID(value)
	}
	earlier := d.names[:len(d.Steps)]
	if step := change.FindStep(earlier, text); step >= 0 {
		return change.PlannedID(step, 0), nil
	}
	return 0, fault.New(fault.Invalid, "tools.no_such_step", text, suggest.Hint(strings.TrimPrefix(text, "$"), earlier))
}
