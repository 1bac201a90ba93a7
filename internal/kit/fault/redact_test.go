package fault

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
)

func TestRedacted(t *testing.T) {
	hidden := New(Denied, "records.hidden_field", Safe("vat"), "Acme")
	named := func(sent string) error { return New(Denied, "fault.within", Name(sent), errors.New("Acme")) }
	words := fmt.Sprintf(locale.Code("records.hidden_field").Format(), "vat", "…")
	for err, want := range map[error]string{
		Within("domain", hidden):                         "domain: " + words,
		Within("Acme Inc", hidden):                       "…: " + words,
		Wait(1500*time.Millisecond, "odoo.rate_limited"): "Odoo's host is limiting requests. Try again in 2s.",
		named("l10n_be.form"):                            "l10n_be.form: …",
		named("action_post"):                             "action_post: …",
		named("Acme.Inc"):                                "…: …",
		named("acme"):                                    "…: …",
		named("ann@acme.example"):                        "…: …",
		named("iban.be68539007547034"):                   "…: …",
	} {
		if got := From(err).Redacted(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestServerLogIsRedacted(t *testing.T) {
	var log strings.Builder
	cause := New(OdooDenied, "odoo.refused", "Acme").Because(errors.New("AccessError"))
	slog.New(slog.NewTextHandler(&log, nil)).Warn("failed", "error",
		New(Unanswered, "odoo.not_found", "Acme").Because(cause))
	want := `error="Odoo could not find it: … (Odoo refused: … (AccessError))"`
	if !strings.Contains(log.String(), want) {
		t.Errorf("got %s, want %s", log.String(), want)
	}
}
