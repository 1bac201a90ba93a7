package signin

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"odoo-mcpd/internal/store"
)

// acquiredClaim runs a test on a fake clock, with a claim that has just been acquired.
func acquiredClaim(t *testing.T, test func(*testing.T, formClaim)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), store.Location{Data: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		claim := formClaim{db, "hash", "sender"}
		if !isFree(t, claim) {
			t.Fatal("a new form is claimed already")
		}
		test(t, claim)
	})
}

// isFree reports whether a repeat of the form would be handled now, and claims it if so.
func isFree(t *testing.T, claim formClaim) bool {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*claimPolling/2)
	defer cancel()
	earlier, err := claim.acquire(ctx)
	if earlier != nil || err != nil && !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, %v", earlier, err)
	}
	return err == nil
}

func TestAClaimLapsesWhenItsProcessHasDied(t *testing.T) {
	acquiredClaim(t, func(t *testing.T, claim formClaim) {
		if time.Sleep(claimTTL - time.Second); isFree(t, claim) {
			t.Error("a repeat did not wait for the first request")
		}
		if time.Sleep(time.Second); !isFree(t, claim) {
			t.Error("a repeat waits for ever")
		}
	})
}

func TestAClaimLastsAsLongAsItsFormTakes(t *testing.T) {
	acquiredClaim(t, func(t *testing.T, claim formClaim) {
		err := claim.hold(t.Context(), func() error {
			if time.Sleep(3 * claimTTL); isFree(t, claim) {
				t.Error("a slow form would be handled twice")
			}
			panic("in the handler")
		})
		if err == nil {
			t.Error("the panic was lost")
		}
		if time.Sleep(claimTTL); !isFree(t, claim) {
			t.Error("the claim is still being renewed")
		}
	})
}
