package catalog

import (
	"context"
	"strings"
)

// This file has the calls that several business actions make.

func createCall(model string, context Values, records ...Values) Call {
	return Call{Model: model, Method: "create", Args: []Arg{{"vals_list", records}}, Context: context}
}

func writeCall(model string, id int64, context, values Values) Call {
	return Call{Model: model, Method: "write", IDs: []int64{id}, Args: []Arg{{"vals", values}}, Context: context}
}

// activeContext is what Odoo's web client adds to the context of a dialog that is opened from a record.
func activeContext(model string, id int64) Values {
	return Values{"active_model": model, "active_id": id, "active_ids": []int64{id}}
}

// saveDialog fills in a dialog, which changes no business data, and returns the call that presses its button.
func saveDialog(ctx context.Context, env Env, button Call, values Values) (Call, error) {
	made, err := env.Ask(ctx, createCall(button.Model, button.Context, values))
	button.IDs = idsIn(made)
	return button, err
}

// runDialog fills in a dialog, presses one of its buttons, and returns what that answers.
func runDialog(ctx context.Context, sender Sender, button Call, values Values) (any, error) {
	button, err := saveDialog(ctx, sender, button, values)
	if err != nil {
		return nil, err
	}
	return sender.Send(ctx, button)
}

// externalID returns the id of a record such as "mail.mt_comment", or 0 if the person may not see it.
func externalID(ctx context.Context, env Env, name string) (int64, error) {
	module, name, _ := strings.Cut(name, ".")
	answer, err := env.Ask(ctx, Call{
		Model: "ir.model.data", Method: "check_object_reference", Args: []Arg{{"module", module}, {"xml_id", name}},
	})
	if ids := idsIn(answer); ids != nil { // it also has the model's name
		return ids[0], err
	}
	return 0, err
}
