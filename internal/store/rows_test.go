package store

import (
	"testing"
	"time"
)

func TestConnectionsLiveAndEnd(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx, later := open(t, at), t.Context(), now.Add(time.Hour)
		first := connect(t, s, "a", ConsoleConnection)
		got(s.AccessByToken(ctx, "token a", now)).is(t, first)
		got(s.AnyCredential(ctx)).is(t, first.Credential)

		app := first.Connection
		app.ID, app.Kind, app.Expires = "b", OAuthConnection, now.Add(time.Minute)
		must(t, s.AddConnectionSharing(ctx, "a", app, 1))
		same(t, s.AddConnectionSharing(ctx, "a", app, 1), ErrTooManyConnections)
		same(t, s.AddConnectionSharing(ctx, "none", app, 1), ErrNotFound)
		got(s.AccessByID(ctx, "b", later)).isMissing(t)
		must(t, s.AddGrant(ctx, Grant{Hash: "code", ConnectionID: "b", Expires: later}))
		trade := Exchange{Spend: "code", Now: later, Refresh: Grant{ConnectionID: "b", Expires: later.Add(time.Hour)}}
		same(t, s.ExchangeGrant(ctx, trade), ErrNotFound)
		trade.Now = now
		must(t, s.ExchangeGrant(ctx, trade))
		must(t, s.MarkConnectionUsed(ctx, "b", "192.0.2.1", now))
		app.Expires, app.LastUsed, app.LastAddress = later.Add(time.Hour), now, "192.0.2.1"
		got(s.UserConnections(ctx, 7, later)).is(t, []Connection{app})
		got(s.AllConnections(ctx, later)).is(t, []Connection{app})

		must(t, s.AddToken(ctx, "short", "b", later))
		must(t, s.AddToken(ctx, "endless", "b", time.Time{}))
		got(s.AccessByToken(ctx, "short", later)).isMissing(t)
		got(s.AccessByToken(ctx, "endless", later)).is(t, Access{app, first.Credential})
		must(t, s.DeleteToken(ctx, "endless"))
		got(s.AccessByToken(ctx, "endless", now)).isMissing(t)

		got(s.SessionsNotKeptAliveSince(ctx, now, 9)).is(t, []Credential{first.Credential})
		must(t, s.MarkKeptAlive(ctx, first.Credential.ID, later))
		got(s.SessionsNotKeptAliveSince(ctx, now, 9)).is(t, nil)

		must(t, s.DeleteConnection(ctx, "a"))
		got(s.DeleteUnusedCredentials(ctx)).is(t, nil)
		must(t, s.DeleteExpiredAccess(ctx, app.Expires, now))
		got(s.DeleteUnusedCredentials(ctx)).is(t, []Credential{first.Credential})

		key := connect(t, s, "key", OdooKeyConnection)
		must(t, s.AddBearerKey(ctx, "token key"))
		got(s.BearerKey(ctx, "token key")).is(t, BearerKey{Served: true})
		must(t, s.DeleteAppConnections(ctx, "app"))
		got(s.BearerKey(ctx, "token key")).is(t, BearerKey{Served: true, Disconnected: true})
		got(s.PauseCredential(ctx, key.Credential.Fingerprint, key.Credential.ID, now)).is(t, false)
		got(s.AnyCredential(ctx)).isMissing(t)
	})
}

func TestGrantsAndApps(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx, later := open(t, at), t.Context(), now.Add(time.Hour)
		grant := Grant{
			Hash: "h", Type: "code", ConnectionID: "a", RedirectURI: "r", Challenge: "c", Expires: now.Add(time.Minute),
		}
		same(t, s.AddGrant(ctx, grant), ErrNotFound)
		connect(t, s, "a", OAuthConnection)
		must(t, s.AddGrant(ctx, grant))
		trade := Exchange{
			Spend: "h", Now: now, KeepUntil: later, AccessHash: "token a", Refresh: Grant{
				Hash: "r", ConnectionID: "a", Expires: later,
			},
		}
		same(t, s.ExchangeGrant(ctx, trade) != nil, true) // its last step fails, since that token exists
		got(s.Grant(ctx, "code", "h", now)).is(t, grant)
		trade.AccessHash = "access"
		must(t, s.ExchangeGrant(ctx, trade))
		trade.AccessHash, trade.Refresh.Hash = "another", "another"
		same(t, s.ExchangeGrant(ctx, trade), ErrSpent)
		grant.Spent, grant.Expires = now, later
		got(s.Grant(ctx, "code", "h", now)).is(t, grant)
		must(t, s.DeleteExpiredGrants(ctx, later))
		got(s.Grant(ctx, "code", "h", now)).isMissing(t)

		app := SelfRegisteredApp{
			ClientID: "used", Name: "App", RedirectURIs: []string{"r"}, Network: "n", Registered: now,
		}
		limits := RegistrationLimits{PerHour: 9, Total: 2, Abandoned: now.Add(-time.Hour)}
		must(t, s.AddSelfRegisteredApp(ctx, app, limits))
		must(t, s.AddSelfRegisteredApp(ctx, SelfRegisteredApp{ClientID: "abandoned", Registered: now}, limits))
		same(t, s.AddSelfRegisteredApp(ctx, SelfRegisteredApp{ClientID: "third", Registered: now}, limits),
			ErrTooManyApps)
		must(t, s.AddGrant(ctx, grant))
		trade.Now, trade.ClientID = later, "used"
		must(t, s.ExchangeGrant(ctx, trade))
		must(t, s.SetAppDeactivated(ctx, "used", true))
		must(t, s.DeleteUnusedApps(ctx, now, now, now))
		app.Connected, app.Deactivated = later, true
		got(s.SelfRegisteredApps(ctx, limits.Abandoned)).is(t, []SelfRegisteredApp{app})
		got(s.SelfRegisteredApp(ctx, "used", later)).is(t, app)
	})
}

func TestProposalsFromWaitingToSettled(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		connect(t, s, "a", OAuthConnection)
		p := proposal("p", "a")
		p.IdempotencyKey, p.Files = "key", []StepFile{{Data: []byte{0, 1}}}
		got(s.AddProposal(ctx, p)).is(t, true)
		got(s.ProposalByKey(ctx, "a", "key")).is(t, p.Proposal)
		got(s.OpenProposal(ctx, "a", p.Fingerprint)).is(t, p.Proposal)
		got(s.WaitingProposals(ctx, 7)).is(t, []Proposal{p.Proposal})
		got(s.ConnectionProposals(ctx, "a", 5)).is(t, []Proposal{p.Proposal})
		got(s.StepFile(ctx, "p", 0)).is(t, p.Files[0])
		got(s.Proposal(ctx, 8, "p")).isMissing(t)

		got(s.MoveProposal(ctx, moveOf("p", "applying", now.Add(-time.Second)))).is(t, true)
		same(t, got(s.UnsettledProposal(ctx, "a", p.RequestDigest)).must(t).Status, "unknown")
		must(t, s.RenewProposalLease(ctx, "p", now.Add(time.Hour)))
		same(t, got(s.Proposal(ctx, 7, "p")).must(t).Status, "unknown") // a lapsed claim stays so
		settle := moveOf("p", "applied", time.Time{})
		settle.From, settle.Revision, settle.Steps[0].Outcome = "applying", 1, "done"
		got(s.MoveProposal(ctx, settle)).is(t, true)
		got(s.UnsettledProposal(ctx, "a", p.RequestDigest)).isMissing(t)
		got(s.StepFile(ctx, "p", 0)).isMissing(t)

		got(s.AddProposal(ctx, proposal("orphan", "a"))).is(t, true)
		must(t, s.DeleteUserConnections(ctx, 7))
		got(s.CountWaitingProposals(ctx, 7)).is(t, 0)
		got(s.MoveProposal(ctx, moveOf("orphan", "applying", now))).is(t, false)
		must(t, s.PruneProposals(ctx, now.Add(time.Hour)))
		past := got(s.PastProposals(ctx, 7, 5, 0)).must(t)
		same(t, len(past), 1)
		same(t, []string{past[0].ID, past[0].Status, past[0].Steps[0].Outcome}, []string{"p", "applied", "done"})
	})
}

func TestMemoriesAndDownloads(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		got(s.AddMemory(ctx, Memory{UserID: 7, Text: "old", UpdatedAt: now}, 1)).is(t, true)
		note := Memory{ID: 1, UserID: 7, Text: "new", UpdatedAt: now}
		got(s.UpdateMemory(ctx, note)).is(t, true)
		got(s.DeleteMemory(ctx, 1, 8)).is(t, false)
		got(s.DeleteMemory(ctx, 1<<60, 7)).is(t, false)
		got(s.Memories(ctx, 7)).is(t, []Memory{note})
		got(s.HasMemories(ctx, 8)).is(t, false)

		must(t, s.AddDownload(ctx, Download{ID: "d", UserID: 7, Request: "r", ExpiresAt: now.Add(time.Hour)}, 1))
		got(s.DownloadRequest(ctx, "d", 7, now)).is(t, "r")
		must(t, s.DeleteExpiredDownloads(ctx, now.Add(time.Hour)))
		got(s.DownloadRequest(ctx, "d", 7, now)).isMissing(t)
	})
}

func TestAnyTextIsLoggedAndLookedUp(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		for _, text := range []string{"nul\x00", "broken\xff", `'; --\`} {
			must(t, s.AppendLog(ctx, LogEntry{Time: now, Event: "auth_failure", Login: text}))
			same(t, len(got(s.SearchLog(ctx, LogQuery{Where: facets{ByLogin: text}}, 9)).must(t).Entries), 1)
			got(s.SelfRegisteredApp(ctx, text, now)).isMissing(t)
		}
		same(t, got(s.LogEntry(ctx, 3)).must(t).Login, `'; --\`)
	})
}

func TestBucketsRefillAndJobsFallDue(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		take := func(after time.Duration, waits ...time.Duration) {
			t.Helper()
			for _, wait := range waits {
				got(s.TakeToken(ctx, "b", now.Add(after), 20*time.Second, time.Minute)).is(t, wait)
			}
		}
		take(0, 0, 0, 0, 20*time.Second)
		must(t, s.DeleteFullBuckets(ctx, now))
		take(25*time.Second, 0, 15*time.Second)
		must(t, s.RefundToken(ctx, "b", 20*time.Second))
		take(25*time.Second, 0, 15*time.Second)
		take(time.Hour, 0, 0, 0, 20*time.Second)
		must(t, s.DeleteFullBuckets(ctx, now.Add(2*time.Hour)))
		same(t, len(dump(t, s)["buckets"]), 0)

		got(s.ClaimJob(ctx, "j", now.AddDate(1, 0, 0), time.Hour)).is(t, true)
		got(s.ClaimJob(ctx, "j", now, time.Hour)).is(t, true)
		got(s.ClaimJob(ctx, "j", now.Add(59*time.Minute), time.Hour)).is(t, false)
		got(s.ClaimJob(ctx, "j", now.Add(time.Hour), time.Hour)).is(t, true)
	})
}

func TestTrimmingKeepsTheConnectionsInUse(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		idle := connect(t, s, "idle", OdooKeyConnection)
		connect(t, s, "used", OdooKeyConnection)
		connect(t, s, "of another kind", OAuthConnection)
		must(t, s.AddBearerKey(ctx, "token idle"))
		must(t, s.MarkConnectionUsed(ctx, "used", "", now.Add(time.Minute)))
		got(s.TrimConnections(ctx, 8, OdooKeyConnection, 1)).is(t, false)
		got(s.TrimConnections(ctx, 7, OdooKeyConnection, 1)).is(t, true)
		got(s.DeleteUnusedCredentials(ctx)).is(t, []Credential{idle.Credential})
		got(s.BearerKey(ctx, "token idle")).is(t, BearerKey{Served: true})
	})
}
