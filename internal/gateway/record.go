package gateway

import (
	"context"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/requestid"
)

// Record logs how a call ended, and returns what the caller is to be told: nil or a *fault.Error.
// A call that cannot be logged fails.
func (g *Gateway) Record(ctx context.Context, info RequestInfo, entry audit.Entry, outcome error) error {
	entry.Started, entry.Address = info.Time, info.Address
	if err := g.options.Audit.Record(ctx, info.Config, entry, outcome); err != nil {
		if outcome != nil || entry.Event == audit.WriteOperation {
			// The caller must learn how a change ended, or they might make it again.
			g.options.Logger.ErrorContext(ctx, "cannot write the audit log", "error", err)
		} else {
			outcome = err
		}
	}
	g.options.CountCall(g.toolLabel(info, entry.Tool), outcome)
	if outcome == nil {
		return nil
	}
	return g.Explain(ctx, outcome)
}

// Explain returns what a caller may be told of err, and logs what only the operator may see.
func (g *Gateway) Explain(ctx context.Context, err error) *fault.Error {
	failure := fault.From(err)
	switch {
	case ctx.Err() != nil: // the caller hung up
	case failure.Kind == fault.Internal:
		g.options.Logger.ErrorContext(ctx, "call failed", "error", failure.Cause)
	case failure.Kind == fault.Unavailable || failure.Kind == fault.Unanswered:
		g.options.Logger.WarnContext(ctx, failure.Redacted(), "error", failure.Cause)
	}
	return requestid.Cite(ctx, failure)
}

// ExplainOnPage is Explain for a page, which leaves out flags and settings. The server log gets those instead.
func (g *Gateway) ExplainOnPage(ctx context.Context, err error) *fault.Error {
	failure := g.Explain(ctx, err)
	logged := fault.Is(failure, fault.Unavailable, fault.Unanswered)
	if !logged && !failure.Message.Equal(failure.Message.Plain()) {
		g.options.Logger.WarnContext(ctx, failure.Redacted())
	}
	return failure
}

// toolLabel is a call's name in the metrics. A caller can send any name, so only a tool's own becomes a label.
func (g *Gateway) toolLabel(info RequestInfo, name string) string {
	if tool := g.options.Tools.Find(info.Config, name); tool != nil {
		return tool.Name
	}
	return "other"
}
