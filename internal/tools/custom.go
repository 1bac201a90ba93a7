package tools

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

// Custom gives the tools that administrators have made of server actions.
func Custom(service *changes.Service) Set {
	type built struct {
		config *settings.Config
		tools  []*Tool
	}
	var latest atomic.Pointer[built]
	return func(config *settings.Config) []*Tool {
		current := latest.Load()
		if current == nil || current.config != config {
			current = &built{config: config}
			for i := range config.CustomTools {
				current.tools = append(current.tools, customTool(service, &config.CustomTools[i]))
			}
			latest.Store(current)
		}
		return current.tools
	}
}

type customArguments struct {
	RecordIDs []int64 `arg:"record_ids,required" aliases:"record_id ids id"`
	changeArguments
	// Own are the values of the administrator's parameters, which package changes checks.
	Own change.Values
}

func customTool(service *changes.Service, definition *settings.CustomTool) *Tool {
	declared := customParameters(definition)
	return &Tool{
		Name: definition.Name, Title: cmp.Or(definition.Title, definition.Name), Description: definition.Description,
		InputSchema: declared.schema(),
		// Nobody here can see what the action does. So even one that only reads waits for the check of the user group,
		// and runs once.
		Changes: !definition.ReadOnly, Destructive: !definition.ReadOnly, OpenWorld: true,
		withheld: func(caller *identity.Caller) error { return changes.CustomToolDenial(caller, definition) },
		run: func(ctx context.Context, call *Call, arguments jsontext.Value) (Result, error) {
			args := customArguments{Own: change.Values{}}
			if err := declared.bind(arguments, &args, call.plan); err != nil {
				return Result{}, err
			}
			request := change.Request{
				Kind: change.Custom, Method: definition.Name, Model: definition.Model, IDs: args.RecordIDs,
				Keywords: args.Own,
			}
			if !definition.ReadOnly {
				return call.propose(ctx, service, request, args.changeArguments)
			}
			call.Model, call.RecordIDs = request.Model, request.IDs
			request.View = records.CompanyLang{Company: args.Company, Lang: args.Lang}
			result, err := changes.RunReadOnlyAction(ctx, call.Caller, request)
			if err != nil {
				return Result{}, err
			}
			return resultOf(map[string]jsontext.Value{"result": result})
		},
	}
}

var timeExamples = map[string]string{"date": "2026-07-14", "datetime": "2026-07-14T09:30"}

func customParameters(definition *settings.CustomTool) (declared parameters) {
	own, _ := reflect.TypeFor[customArguments]().FieldByName("Own")
	for _, given := range definition.Parameters {
		jsonType, help := given.Type, given.Description
		if example, isTime := timeExamples[given.Type]; isTime {
			jsonType, help = "string", help+" (as in "+example+")"
		} else if len(given.Choices) > 0 {
			help += " (one of: " + strings.Join(given.Choices, ", ") + ")"
		}
		declared = append(declared, parameter{
			name: given.Name, help: strings.TrimSpace(help), required: given.Required, index: own.Index,
			kind: ownKind(given, jsonType),
		})
	}
	return append(declared, slices.DeleteFunc(parametersOf[customArguments](), func(p parameter) bool {
		return p.name == "record_ids" && definition.Model == "" || p.name == "idempotency_key" && definition.ReadOnly
	})...)
}

// ownKind reads a parameter's value into customArguments.Own.
func ownKind(given settings.ToolParameter, jsonType string) argumentKind {
	read := func(value jsontext.Value, into reflect.Value, _ *draftPlan) (err error) {
		if into.Interface().(change.Values)[given.Name], err = change.ParseValues[any](value); err != nil {
			return fault.New(fault.Invalid, "tools.not_of_type", string(value), fault.Safe(given.Type))
		}
		return nil
	}
	return argumentKind{jsonType: jsonType, read: read}
}
