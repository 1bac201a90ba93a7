package odootest

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

// LockInvoices waits until no other test makes invoices, and keeps others from it until unlock or the test's end.
// Odoo 14 garbles an invoice whose creation it retries after a clash with another. The preview of one clashes too,
// because onchange locks the journal's last entry to tell the next number.
func LockInvoices(t testing.TB) (unlock func()) {
	t.Helper()
	return lock(t, "invoices")
}

// LockPrinting is LockInvoices for PDF reports. One takes two of Odoo's three workers, so several can starve each
// other. A test that needs both locks takes this one second.
func LockPrinting(t testing.TB) (unlock func()) {
	t.Helper()
	return lock(t, "printing")
}

// lock locks a file, because each package's tests run in a process of their own.
func lock(t testing.TB, name string) (unlock func()) {
	t.Helper()
	name = fmt.Sprintf("odootest-%d-%s-%s.lock", os.Getuid(), url.QueryEscape(Open(t).URL), name)
	path := filepath.Join(os.TempDir(), name)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600) //nolint:gosec // the name holds no input
	if err != nil {
		t.Fatal(err)
	}
	unlock = sync.OnceFunc(func() { _ = file.Close() }) // closing releases the lock
	t.Cleanup(unlock)
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		t.Fatal(err)
	}
	return unlock
}
