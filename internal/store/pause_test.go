package store

import (
	"bytes"
	"testing"
	"time"
)

func TestConnectionsPauseAndResume(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		lost, fresh := connect(t, s, "lost", ConsoleConnection), connect(t, s, "fresh", ConsoleConnection)
		app := lost.Connection
		app.ID, app.Kind = "app", OAuthConnection
		must(t, s.AddConnectionSharing(ctx, "lost", app, 1))
		must(t, s.MarkSessionUsed(ctx, lost.Credential.ID, now))
		got(s.SessionsUsedSince(ctx, now)).is(t, []string{lost.Credential.ID})

		got(s.PauseCredential(ctx, "an earlier fingerprint", lost.Credential.ID, now)).is(t, true)
		same(t, s.ResumeConnection(ctx, "app", "fresh", now), ErrNotFound)
		got(s.PauseCredential(ctx, lost.Credential.Fingerprint, lost.Credential.ID, now)).is(t, false)
		got(s.PauseCredential(ctx, lost.Credential.Fingerprint, lost.Credential.ID, now.Add(time.Hour))).is(t, false)
		got(s.AccessByID(ctx, "lost", now)).isMissing(t)
		got(s.ActiveSession(ctx, lost.Credential.ID)).isMissing(t)
		got(s.SessionsUsedSince(ctx, now)).is(t, nil)
		end := now.Add(PauseLimit)
		same(t, got(s.AccessByID(ctx, "app", end.Add(-time.Millisecond))).must(t).Connection.Ends(), end)
		got(s.AccessByID(ctx, "app", end)).isMissing(t)

		connect(t, s, "no console", OAuthConnection)
		same(t, s.ResumeConnection(ctx, "app", "no console", now), ErrNotFound)
		same(t, s.ResumeConnection(ctx, "app", "lost", now), ErrNotFound)
		same(t, s.ResumeConnection(ctx, "app", "fresh", end), ErrNotFound)
		must(t, s.ResumeConnection(ctx, "app", "fresh", now))
		got(s.AccessByID(ctx, "app", end)).is(t, Access{app, fresh.Credential})
	})
}

// An Odoo API key that is merely forgotten connects anew, which would undo its pause.
func TestAPausedOdooKeyIsNeverJustForgotten(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		connect(t, s, "key", OdooKeyConnection)
		must(t, s.AddBearerKey(ctx, "token key"))
		must(t, s.suspendAfterRestore(ctx))
		got(s.TrimConnections(ctx, 7, OdooKeyConnection, 0)).is(t, false)
		must(t, s.DeleteExpiredAccess(ctx, now, now.Add(time.Hour)))
		same(t, got(s.AccessByID(ctx, "key", now)).must(t).Connection.IsPaused(), true)
		must(t, s.DeleteExpiredAccess(ctx, time.Now().Add(PauseLimit), now))
		got(s.BearerKey(ctx, "token key")).is(t, BearerKey{Served: true, Disconnected: true})
	})
}

func TestAParkedSessionIsHandedOverOnlyWhenItsTimeIsUp(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		handedOver := func(after time.Duration) (ids []string) {
			must(t, s.DeleteExpiredAccess(ctx, now.Add(after), now))
			for _, session := range got(s.DeleteUnusedCredentials(ctx)).must(t) {
				ids = append(ids, session.ID)
			}
			return ids
		}
		for _, id := range []string{"abandoned", "returned"} {
			session := Credential{ID: id, UserID: 7, IsSession: true, Fingerprint: id, Ciphertext: []byte(id)}
			must(t, s.ParkSession(ctx, session, now, now.Add(time.Minute)))
			must(t, s.ParkSession(ctx, session, now, now.Add(time.Hour)))
		}
		got(s.AllConnections(ctx, now)).is(t, nil)
		got(s.SessionsNotKeptAliveSince(ctx, now, 1)).is(t, nil)
		must(t, s.UnparkSession(ctx, "returned"))
		same(t, handedOver(time.Minute), nil)
		same(t, handedOver(time.Hour), []string{"abandoned"})
	})
}

func TestAnyDecisionSinceABackupMakesItNoMove(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		fill(t, s)
		connect(t, s, "b", OAuthConnection)
		got(s.AddProposal(ctx, proposal("waiting", "b"))).is(t, true)
		for i, decide := range []func() error{
			func() error { return s.AppendLog(ctx, LogEntry{Time: now, Event: "error"}) }, // which decides nothing
			func() error { return got(s.MoveProposal(ctx, moveOf("waiting", "rejected", time.Time{}))).err },
			func() error { return s.DeleteToken(ctx, "token b") },
			func() error { return s.DeleteConnection(ctx, "b") },
			func() error {
				return s.ExchangeGrant(ctx, Exchange{
					Spend: "refresh", Now: now, KeepUntil: now, Refresh: Grant{ConnectionID: "a", Expires: now},
				})
			},
			func() error { return s.SetAppDeactivated(ctx, "app", true) },
			func() error { return got(s.PauseCredential(ctx, "fingerprint a", "", now)).err },
			func() error { return s.MarkMoved(ctx) },
		} {
			backup := backUp(t, s)
			must(t, decide())
			target := open(t, kinds["sqlite"](t))
			got(target.Restore(ctx, bytes.NewReader(backup), RestoreOptions{Source: s})).is(t, i == 0)
			same(t, got(target.AccessByID(ctx, "a", now)).must(t).Connection.IsPaused(), i > 0)
		}
	})
}
