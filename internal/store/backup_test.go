package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// fill puts a row in every table, and uses the columns that migrations have added.
func fill(t *testing.T, s *Store) {
	t.Helper()
	ctx, later := t.Context(), now.AddDate(100, 0, 0)
	must(t, s.UpdateConfig(ctx, func(string) (string, error) { return "settings: {enabled: true}", nil }))
	must(t, s.InitSealingKey(ctx, "fingerprint"))
	must(t, s.AppendLog(ctx, LogEntry{
		Time: now, Event: "model_access", UserID: 7, Login: "zoë", App: "App", Model: "res.partner",
		RecordIDs: []int64{1},
	}))
	must(t, s.flushLogInbox(ctx))
	must(t, s.AppendLog(ctx, LogEntry{Time: now, Event: "error", Model: "res.partner"}))
	connect(t, s, "a", OAuthConnection)
	must(t, s.MarkConnectionUsed(ctx, "a", "192.0.2.2", now))
	must(t, s.MarkSessionUsed(ctx, "credential a", now))
	paused := Connection{
		ID: "paused", Kind: PersonalKeyConnection, UserID: 7, Created: now, Device: "Firefox", Address: "192.0.2.1",
	}
	lost := Credential{ID: "lost", UserID: 7, Fingerprint: "lost", Ciphertext: []byte{1}}
	must(t, s.AddCredential(ctx, lost, paused, "lost"))
	got(s.PauseCredential(ctx, "lost", "lost", now)).is(t, false)
	must(t, s.AddBearerKey(ctx, "key"))
	must(t, s.AddLogin(ctx, 7, "zoë", false))
	must(t, s.AddSelfRegisteredApp(ctx, SelfRegisteredApp{
		ClientID: "app", Registered: now,
	}, RegistrationLimits{PerHour: 1, Total: 1}))
	got(s.SpendAssertion(ctx, "assertion", later)).is(t, true)
	must(t, s.AddGrant(ctx, Grant{Hash: "refresh", Type: "refresh_token", ConnectionID: "a", Expires: later}))
	for id, file := range map[string][]byte{"file": {0, 255}, "empty file": {}} {
		p := proposal(id, "a")
		p.Files = []StepFile{{Data: file}}
		got(s.AddProposal(ctx, p)).is(t, true)
		got(s.MoveProposal(ctx, moveOf(id, "applying", later))).is(t, true)
	}
	halfway := plan("plan", "a")
	halfway.Files = []StepFile{{Position: 2, Name: "scan.png", Data: []byte{1}}}
	halfway.Work = []Work{{Position: 1, Chunks: []string{"first", "second"}, Report: []byte{0, 255}}}
	got(s.AddProposal(ctx, halfway)).is(t, true)
	got(s.MoveProposal(ctx, planMove("plan", 0, "pending", "approved", later, "applied"))).is(t, true)
	got(s.AddMemory(ctx, Memory{UserID: 7, Text: "Prefers euros", UpdatedAt: now}, 9)).is(t, true)
	must(t, s.AddDownload(ctx, Download{ID: "d", UserID: 7, Request: "{}", ExpiresAt: later}, 9))
	got(s.ClaimJob(ctx, "job", now, time.Hour)).is(t, true)
	got(s.appends.exec(ctx, `INSERT INTO probes VALUES ($1)`, []byte{0})).is(t, 1)
	must(t, s.SetAdministrator(ctx, "a", true))
	got(s.ClaimForm(ctx, "form", "sender", now, later)).is(t, true)
	got(s.TakeToken(ctx, "bucket", now, time.Second, time.Minute)).is(t, 0)
}

// dump is every table's rows.
func dump(t *testing.T, s *Store) map[string][]string {
	t.Helper()
	content := map[string][]string{}
	for _, table := range tables {
		if rows := rowsOf(t, s, `SELECT * FROM `+table); rows != nil {
			content[table] = rows
		}
	}
	return content
}

// rowsOf is what a query selects, sorted and written alike for both kinds of store.
func rowsOf(t *testing.T, s *Store, query string) (written []string) {
	t.Helper()
	rows := got(s.reads.db.QueryContext(t.Context(), query)).must(t)
	names := got(rows.Columns()).must(t)
	for _, row := range got(scanAll(rows, func(row *[]any) (places []any) {
		*row = make([]any, len(names))
		for i := range names {
			places = append(places, &(*row)[i])
		}
		return places
	})).must(t) {
		written = append(written, strings.NewReplacer(" true", " 1", " false", " 0").Replace(fmt.Sprint(row)))
	}
	slices.Sort(written)
	return written
}

func backUp(t *testing.T, s *Store) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup")
	must(t, s.Backup(t.Context(), path))
	refused(t, s.Backup(t.Context(), path), "already exists")
	same(t, len(got(os.ReadDir(filepath.Dir(path))).must(t)), 1)
	same(t, got(os.Stat(path)).must(t).Mode().Perm(), 0o600)
	return got(os.ReadFile(path)).must(t)
}

func restore(t *testing.T, at Location, backup []byte, options RestoreOptions) error {
	t.Helper()
	s, err := OpenExclusive(t.Context(), at)
	if err != nil {
		return err
	}
	return errors.Join(got(s.Restore(t.Context(), bytes.NewReader(backup), options)).err, s.Close())
}

func TestABackupRestoresIntoEitherStore(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		source, ctx := open(t, at), t.Context()
		fill(t, source)
		same(t, len(dump(t, source)), len(tables))
		backup := backUp(t, source)
		for _, place := range kinds {
			target := place(t)
			must(t, restore(t, target, backup, RestoreOptions{Source: source}))
			s := open(t, target)
			same(t, dump(t, s), dump(t, source))

			// New rows get new ids, and are counted.
			must(t, s.AppendLog(ctx, LogEntry{Time: now, Event: "error", Model: "res.partner"}))
			got(s.AddMemory(ctx, Memory{UserID: 7, UpdatedAt: now}, 9)).is(t, true)
			got(s.Busiest(ctx, ByModel, now, 9)).is(t, []Tally{{Value: "res.partner", Entries: 3}})
		}
	})
}

func TestRestoreHarmsNothingUnlessTold(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		fill(t, s)
		got(s.AddProposal(ctx, proposal("waiting", "a"))).is(t, true)
		backup := backUp(t, s)
		got(s.MoveProposal(ctx, moveOf("waiting", "applied", time.Time{}))).is(t, true)
		connect(t, s, "since", OAuthConnection)
		connect(t, s, "revoked since", OdooKeyConnection)
		must(t, s.AddBearerKey(ctx, "token revoked since"))
		must(t, s.DeleteConnection(ctx, "revoked since"))
		before, force := dump(t, s), RestoreOptions{Overwrite: true}
		refused(t, restore(t, at, backup, force), ErrInUse.Error())
		must(t, s.Close())

		refused(t, restore(t, at, backup, RestoreOptions{}), ErrHasData.Error())
		for _, damaged := range [][]byte{
			nil, []byte("settings: {}"), backup[:len(backup)/2], backup[:len(backup)-100],
		} {
			refused(t, restore(t, at, damaged, force), "not a whole file")
		}
		s = open(t, at)
		same(t, dump(t, s), before)
		must(t, s.Close())

		must(t, restore(t, at, backup, force))
		s = open(t, at)
		got(s.AccessByID(ctx, "since", now)).isMissing(t)
		got(s.BearerKey(ctx, "token revoked since")).is(t, BearerKey{Served: true, Disconnected: true})
		got(s.MoveProposal(ctx, moveOf("waiting", "applying", now))).is(t, false)
		same(t, got(s.Proposal(ctx, 7, "waiting")).must(t).Status, "unknown")
		same(t, got(s.AccessByID(ctx, "a", now)).must(t).Connection.IsPaused(), true)
	})
}

func TestABackupIsOfOneMoment(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		stores := replicas(t, at)
		fill(t, stores[0])
		serving, stop := context.WithCancel(t.Context())
		var writer sync.WaitGroup
		defer writer.Wait()
		defer stop()
		writer.Go(func() {
			// Filing changes three tables at once.
			for i := 0; i < 5000 && serving.Err() == nil; i++ {
				if err := stores[1].AppendLog(t.Context(), LogEntry{
					Time: now, Event: "error", Model: "res.partner",
				}); err != nil {
					t.Error(err)
				}
			}
		})
		for range 3 {
			target := kinds["sqlite"](t)
			must(t, restore(t, target, backUp(t, stores[0]), RestoreOptions{}))
			s := open(t, target)
			got(s.Busiest(t.Context(), ByModel, now, 9)).is(t, []Tally{
				{Value: "res.partner", Entries: int64(len(dump(t, s)["log"]))},
			})
		}
	})
}
