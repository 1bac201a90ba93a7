package odootest

import "testing"

// LockSetUp is LockInvoices for the first step of the guided set-up, which makes the same two groups for every test.
func LockSetUp(t testing.TB) (unlock func()) {
	t.Helper()
	return lock(t, "set-up")
}
