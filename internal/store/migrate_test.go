package store

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestProcessesStartTogetherAndRefuseANewerFormat(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		var starts sync.WaitGroup
		for range 6 {
			starts.Go(func() {
				s, err := Open(t.Context(), at)
				if err == nil {
					err = errors.Join(s.CheckWritable(t.Context()), s.Close())
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		starts.Wait()
		got(open(t, at).writes.exec(t.Context(), `INSERT INTO store_formats VALUES (9999)`)).is(t, 1)
		refused(t, got(Open(t.Context(), at)).err, "run the newer release")
	})
}

// Blocking deleted a person's credentials, so before format 3 only the log says whose a blocked login was.
func TestFormat3LearnsLoginsFromTheLog(t *testing.T) {
	t.Parallel()
	at, ctx := kinds["sqlite"](t), t.Context()
	must(t, os.CopyFS(at.Data, os.DirFS("testdata/format2")))
	old := sqlitePool(sqlitePath(at.Data), 1, 0)
	for i, event := range []string{"model_access", "auth_success", "auth_failure"} {
		got(old.exec(ctx, `INSERT INTO log VALUES (NULL, 0, $1, $2, 'Ana', '', '', '', '', '[]', 0, '', '')`, event,
			10+i)).is(t, 1)
	}
	must(t, old.db.Close())
	got(open(t, at).LoginHolders(ctx, "ana")).is(t, []int64{11})
}

func TestTheSQLiteFileIsPrivate(t *testing.T) {
	t.Parallel()
	at := kinds["sqlite"](t)
	open(t, at)
	same(t, got(os.Stat(sqlitePath(at.Data))).must(t).Mode().Perm(), 0o600)
}

func TestTheSchemasMirrorEachOther(t *testing.T) {
	t.Parallel()
	lite, postgres := open(t, kinds["sqlite"](t)), open(t, kinds["postgres"](t))
	list := func(s *Store, query string) []string {
		return slices.Sorted(slices.Values(got(all(t.Context(), s.reads, scalar[string], query)).must(t)))
	}
	same(t, list(lite,
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('store_formats', 'sqlite_sequence')`),
		slices.Sorted(slices.Values(tables)))
	same(t, list(lite,
		`SELECT t.name || '.' || c.name || iif(c."notnull" OR c.pk, ' NO', ' YES')
			FROM sqlite_schema t, pragma_table_info(t.name) c
			WHERE t.type = 'table' AND t.name <> 'sqlite_sequence'`),
		list(postgres, `SELECT table_name || '.' || column_name || ' ' || is_nullable
			FROM information_schema.columns WHERE table_schema = 'public'`))
	same(t, list(lite, `SELECT name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL`),
		list(postgres, `SELECT indexname FROM pg_indexes WHERE schemaname = 'public' AND indexname NOT LIKE '%_pkey'`))
	formats := `SELECT CAST(format AS TEXT) FROM store_formats`
	same(t, list(lite, formats), list(postgres, formats))
}

func TestErrorsHoldNoPassword(t *testing.T) {
	t.Parallel()
	server, _ := strings.CutPrefix(kinds["postgres"](t).URL, "postgres://odoo@")
	for _, form := range []string{
		"postgres://nobody:hunter2@%s", "postgres://nobody@%s?password=hunter2",
		"postgres://odoo:hunter2@%s?sslmode=wrong",
		"postgres://odoo:a@hunter2@%s", "postgres://odoo:1/hunter2@%s", "postgres://odoo:1?hunter2@%s",
		"postgres://odoo:%%hunter2@%s",
		"postgre://odoo:hunter2@%s", "odoo:hunter2@%s",
	} {
		_, err := Open(t.Context(), Location{URL: fmt.Sprintf(form, server)})
		if refused(t, err, "--store"); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the password is in: %v", err)
		}
	}
}

func refused(t *testing.T, err error, text string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
