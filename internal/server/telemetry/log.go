package telemetry

import (
	"context"
	"log/slog"

	"odoo-mcpd/internal/kit/requestid"
)

// Logger returns a logger that adds the request's id to each record, and counts warnings and errors.
func (m *Metrics) Logger(base *slog.Logger) *slog.Logger {
	return slog.New(logHandler{base.Handler(), m})
}

type logHandler struct {
	slog.Handler
	metrics *Metrics
}

func (h logHandler) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := requestid.From(ctx); ok {
		record = record.Clone()
		record.AddAttrs(slog.String("request_id", id))
	}
	switch {
	case record.Level >= slog.LevelError:
		h.metrics.errors.Inc()
	case record.Level >= slog.LevelWarn:
		h.metrics.warnings.Inc()
	}
	return h.Handler.Handle(ctx, record)
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return logHandler{h.Handler.WithAttrs(attrs), h.metrics}
}

func (h logHandler) WithGroup(name string) slog.Handler {
	return logHandler{h.Handler.WithGroup(name), h.metrics}
}
