package gateway

import (
	"context"

	"odoo-mcpd/internal/server/telemetry"
)

// count adds a call to the metrics. A caller can send any name, so only a tool's own becomes a label.
func (g *Gateway) count(ctx context.Context, info RequestInfo, name string, outcome error) {
	label := "other"
	if tool := g.parts.Tools.Find(info.Config, name); tool != nil {
		label = tool.Name
	}
	telemetry.CountCall(ctx, label, outcome)
}
