// Package wait lets a test wait for a condition, where a fixed sleep would be too long on one machine and too short on
// another.
package wait

import (
	"testing"
	"time"
)

// timeout only ends a test that has failed. It is no measure of speed.
const timeout = 3 * time.Minute

// Until returns once the condition holds. It asks ever less often, since a condition may cost a call to Odoo.
func Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(timeout)
	for pause := 5 * time.Millisecond; !holds(); pause = min(2*pause, 250*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
		time.Sleep(pause)
	}
}
