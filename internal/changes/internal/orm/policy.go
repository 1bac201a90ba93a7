package orm

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/policy"
)

// Allowed returns a model on which policy allows an operation.
func (e *Env) Allowed(ctx context.Context, model string, op policy.Operation) (*Model, error) {
	if !e.Caller.Grant.Allows(model, op) {
		return nil, e.Denial(model, op)
	}
	return e.UncheckedModel(ctx, model)
}

// Denial says why policy does not allow an operation.
func (e *Env) Denial(model string, op policy.Operation) error {
	grant, need := e.Caller.Grant, policy.Need{Model: model, Operation: op}
	switch capability := op.Capability(); {
	case policy.SecretModel(model):
		return fault.New(fault.Denied, "changes.secret_model", fault.Name(model))
	case model == catalog.MailDialog:
		return fault.New(fault.Denied, "changes.dialog_writes_messages", fault.Safe(model))
	case policy.ProtectedModel(model):
		return fault.New(fault.Denied, "changes.protected_model", fault.Name(model))
	case capability != "" && !grant.Has(capability):
		return grant.Advise(fault.New(fault.Denied, "changes.capability_missing", fault.Safe(capability)), need)
	}
	others := grant.Models()
	if slices.Contains(others, model) { // it is spelt right, so there is nothing to suggest
		others = nil
	}
	return grant.Advise(fault.New(fault.Denied, "changes.operation_not_allowed", fault.Safe(op), fault.Name(model),
		suggest.Hint(model, others)), need)
}

// Involve notes records that the change writes or links to, for Redact.
func (e *Env) Involve(model string, ids ...int64) {
	e.involved[model] = append(e.involved[model], ids...)
}

// InvolvesPlanned reports whether the change names or reads a record that an earlier step is yet to make or change.
func (e *Env) InvolvesPlanned() bool {
	for key := range e.Plan.planned {
		if e.cache.records[key] != nil || slices.Contains(e.involved[key.Model], key.ID) {
			return true
		}
	}
	return false
}

// Redact blanks the hidden values of the involved records in a refusal from Odoo. It leaves any other error alone.
func (e *Env) Redact(ctx context.Context, err error) error {
	if !fault.Is(err, fault.OdooRefused, fault.OdooFailed) || !e.Caller.Grant.HidesAnything() {
		return err
	}
	refusal := fault.From(err)
	message := refusal.Error()
	for name, ids := range e.involved {
		model, err := e.UncheckedModel(ctx, name)
		if err == nil {
			message, err = model.RedactHidden(ctx, Unique(ids), message)
		}
		if err != nil {
			return fault.New(refusal.Kind, "changes.refusal_withheld").Because(err)
		}
	}
	return fault.New(refusal.Kind, "fault.verbatim", message).Because(refusal.Cause)
}
