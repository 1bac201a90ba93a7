package odootest

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// started is before any session of a user whom this process made.
var started = time.Now().Add(-time.Second)

// WipeSessions deletes the session files of a user from NewUser, as a redeploy without Odoo's session folder would.
// It leaves the other files, since tests share one Odoo.
func (u *User) WipeSessions(t testing.TB) {
	t.Helper()
	if !strings.HasPrefix(u.Login, "user_") {
		t.Fatalf("other tests may be signed in as %s", u.Login)
	}
	folder, wiped := os.Getenv("ODOO_TEST_SESSIONS"), 0
	// Files come and go during the walk, so one that cannot be read is somebody else's.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // as above
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() && info.ModTime().After(started) {
			file := filepath.Clean(filepath.Join(folder, path))
			//nolint:gosec // the test Odoo's own folder
			if content, _ := os.ReadFile(file); bytes.Contains(content, []byte(u.Login)) && os.Remove(file) == nil {
				wiped++
			}
		}
		return nil
	})
	if wiped == 0 {
		t.Fatalf("%s has no session in the folder that ODOO_TEST_SESSIONS names", u.Login)
	}
}
