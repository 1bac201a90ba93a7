package store

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/testkit/storetest"
)

// kinds makes an empty place for each kind of store.
var kinds = map[string]func(testing.TB) Location{
	"sqlite":   func(t testing.TB) Location { return Location{Data: t.TempDir()} },
	"postgres": func(t testing.TB) Location { return Location{URL: storetest.Postgres(t)} },
}

// now is a moment that the store can hold exactly.
var now = time.Now().Truncate(time.Millisecond).UTC()

// onBoth runs a test on each kind of store.
func onBoth(t *testing.T, test func(t *testing.T, at Location)) {
	t.Helper()
	t.Parallel()
	for name, place := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, place(t))
		})
	}
}

func open(t testing.TB, at Location) *Store {
	t.Helper()
	s, err := Open(t.Context(), at)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// answer is what a method returned.
type answer[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) answer[T] { return answer[T]{value, err} }

func (a answer[T]) must(t testing.TB) T {
	t.Helper()
	must(t, a.err)
	return a.value
}

func (a answer[T]) is(t testing.TB, want T) {
	t.Helper()
	same(t, a.must(t), want)
}

func (a answer[T]) isMissing(t testing.TB) {
	t.Helper()
	same(t, a.err, ErrNotFound)
}

const racers = 24

// race makes many attempts at once through several processes' stores, and counts those that win.
func race(t *testing.T, stores []*Store, attempt func(s *Store, i int) (won bool, err error)) int {
	t.Helper()
	var wins atomic.Int64
	var running sync.WaitGroup
	start := make(chan struct{})
	for i := range racers {
		running.Go(func() {
			<-start
			if won, err := attempt(stores[i%len(stores)], i); err != nil {
				t.Error(err)
			} else if won {
				wins.Add(1)
			}
		})
	}
	close(start)
	running.Wait()
	return int(wins.Load())
}

func replicas(t *testing.T, at Location) []*Store {
	t.Helper()
	return []*Store{open(t, at), open(t, at), open(t, at), open(t, at)}
}

// connect gives user 7 a connection, with a credential and a token that are named after it.
func connect(t testing.TB, s *Store, id string, kind ConnectionKind) Access {
	t.Helper()
	access := Access{
		Connection{ID: id, Kind: kind, AppID: "app", App: "App", ReadOnly: true, UserID: 7, Login: "zoë", Created: now},
		Credential{
			ID: "credential " + id, UserID: 7, Login: "zoë", IsSession: true, Fingerprint: "fingerprint " + id,
			Ciphertext: []byte{0, 255, 1},
		},
	}
	must(t, s.AddCredential(t.Context(), access.Credential, access.Connection, "token "+id))
	return access
}

func proposal(id, connectionID string) NewProposal {
	return NewProposal{Limit: 5, Proposal: Proposal{
		ID: id, UserID: 7, Login: "zoë", ConnectionID: connectionID, App: "App", Status: "pending",
		Steps: []Step{
			{Status: "pending", Request: "{}", Summary: "{}", Fingerprint: "step of " + id, Outcome: "{}"},
		},
		RequestDigest: "asked " + id, Fingerprint: "seal " + id, Created: now, Expires: now.AddDate(100, 0, 0),
	}}
}

// moveOf moves a proposal that is as it was added, together with its step.
func moveOf(id, to string, lease time.Time) Move {
	p := proposal(id, "")
	return Move{
		ID: id, From: "pending", To: to, Lease: lease, Fingerprint: p.Fingerprint, Expires: p.Expires,
		Steps: []Step{{Status: to, Outcome: "{}"}},
	}
}

// plan is a proposal of three steps.
func plan(id, connectionID string) NewProposal {
	p := proposal(id, connectionID)
	p.Title, p.Steps = "Plan", slices.Repeat(p.Steps, 3)
	for i := range p.Steps {
		p.Steps[i].Position, p.Steps[i].Name = i, fmt.Sprint("step", i)
	}
	return p
}

// planMove moves a plan, and gives its first steps some statuses.
func planMove(id string, revision int64, from, to string, lease time.Time, statuses ...string) Move {
	m := moveOf(id, to, lease)
	m.From, m.Revision, m.Steps = from, revision, nil
	for i, status := range statuses {
		m.Steps = append(m.Steps, Step{Position: i, Status: status, Outcome: "{}"})
	}
	return m
}
