// Package audit keeps the log of calls and of changes to the configuration.
package audit

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// Event is the type of a log entry.
type Event string

// The event types.
const (
	AuthSuccess       Event = "auth_success"
	AuthFailure       Event = "auth_failure"
	ModelAccess       Event = "model_access"
	ResourceRetrieval Event = "resource_retrieval"
	WriteOperation    Event = "write_operation"
	Error             Event = "error"
	RateLimit         Event = "rate_limit"
	PermissionDenied  Event = "permission_denied"
	Configuration     Event = "configuration"
)

// Events lists every event type, in the order shown to people.
var Events = []Event{
	ModelAccess, ResourceRetrieval, WriteOperation, PermissionDenied, RateLimit, Error, AuthSuccess, AuthFailure,
	Configuration,
}

// Refusal reports whether an event is a call or a sign-in that was turned away.
func (e Event) Refusal() bool { return e == AuthFailure || e == PermissionDenied || e == RateLimit }

// Unknown stands for a tool or a model that a caller named, and that does not exist: the name could be any text.
const Unknown = "(unknown)"

// Entry describes one call. It has no place for arguments or values, and a failure is logged redacted.
type Entry struct {
	// Event is the type of the call if it succeeds; a failure's kind decides otherwise.
	Event     Event
	Started   time.Time
	UserID    int64
	Login     string
	App       string
	Address   netip.Addr
	Tool      string
	Model     string
	RecordIDs []int64
	// Detail is a remark on a call that succeeded.
	Detail string
	// KeepsDetail has Detail logged for a failure too, before its reason.
	KeepsDetail bool
}

// rejectionRate limits how many rejected requests one address can have logged. Other requests have their own rate
// limit.
var rejectionRate = throttle.Rate{Count: 20, Per: time.Minute}

// Log is the audit log.
type Log struct {
	store      *store.Store
	rejections *throttle.Limiter[netip.Prefix]
}

// New returns the log kept in a store.
func New(s *store.Store) *Log {
	return &Log{store: s, rejections: throttle.NewLimiter[netip.Prefix]("rejections from", nil)}
}

// Record logs a call that ended with outcome, which is nil for success. It does so even if the caller has hung up.
func (l *Log) Record(ctx context.Context, config *settings.Config, entry Entry, outcome error) error {
	if !config.Logging {
		return nil
	}
	if fault.Is(outcome, fault.Unauthenticated, fault.Barred, fault.Paused, fault.RateLimited) {
		if wait, err := l.rejections.Take(ctx, throttle.Network(entry.Address), rejectionRate); wait > 0 || err != nil {
			return err
		}
	}
	row := store.LogEntry{
		Time: entry.Started, Duration: time.Since(entry.Started), Event: string(entry.Event),
		UserID: entry.UserID, Login: truncate(entry.Login), App: truncate(entry.App),
		Address: store.AddressText(entry.Address), Tool: truncate(entry.Tool), Model: modelName(config, entry.Model),
		RecordIDs: entry.RecordIDs, Outcome: "ok", Detail: entry.Detail,
	}
	if outcome != nil {
		failure := fault.From(outcome)
		row.Event, row.Outcome = string(eventOf(failure.Kind)), string(failure.Kind)
		row.Detail = fmt.Sprintf("%.900s", failure.Redacted())
		if entry.KeepsDetail {
			row.Detail = entry.Detail + ". " + row.Detail
		}
		if failure.Remedy != "" {
			row.Detail += needLine + failure.Remedy
		}
	}
	return l.store.AppendLog(context.WithoutCancel(ctx), row)
}

// modelName keeps out of the log whatever else a caller sent in place of a model's name.
func modelName(config *settings.Config, sent string) string {
	hasRule := func(group policy.Group) bool { _, ok := group.Models[sent]; return ok }
	if sent == "" || fault.IsName(sent) || slices.ContainsFunc(config.AccessGroups, hasRule) {
		return truncate(sent)
	}
	return Unknown
}

func truncate(text string) string { return fmt.Sprintf("%.120s", text) }

func eventOf(kind fault.Kind) Event {
	switch kind {
	case fault.Unauthenticated, fault.Barred, fault.Paused:
		return AuthFailure
	case fault.Denied, fault.OdooDenied:
		return PermissionDenied
	case fault.RateLimited:
		return RateLimit
	default:
		return Error
	}
}
