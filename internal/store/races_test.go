package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestOneRacerWins(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		stores, ctx, later := replicas(t, at), t.Context(), now.Add(time.Hour)
		credential := connect(t, stores[0], "a", OAuthConnection).Credential
		must(t, stores[0].AddGrant(ctx, Grant{Hash: "h", ConnectionID: "a", Expires: later}))
		got(stores[0].AddProposal(ctx, proposal("p", "a"))).is(t, true)
		for name, attempt := range map[string]func(*Store, int) (bool, error){
			"refresh token": func(s *Store, i int) (bool, error) {
				refresh := Grant{Hash: fmt.Sprint(i), ConnectionID: "a", Expires: later}
				err := s.ExchangeGrant(ctx, Exchange{
					Spend: "h", Now: now, KeepUntil: later, Refresh: refresh, AccessHash: fmt.Sprint(i),
				})
				if errors.Is(err, ErrSpent) {
					return false, nil
				}
				return true, err
			},
			"assertion": func(s *Store, _ int) (bool, error) { return s.SpendAssertion(ctx, "h", later) },
			"job":       func(s *Store, _ int) (bool, error) { return s.ClaimJob(ctx, "j", now, time.Hour) },
			"approval or rejection": func(s *Store, i int) (bool, error) {
				if i%3 == 0 {
					return s.MoveProposal(ctx, moveOf("p", "rejected", time.Time{}))
				}
				return s.MoveProposal(ctx, moveOf("p", "applying", later))
			},
			"idempotency key": func(s *Store, i int) (bool, error) {
				p := proposal(fmt.Sprint(i), "a")
				p.IdempotencyKey = "key"
				return s.AddProposal(ctx, p)
			},
			"session id": func(s *Store, i int) (bool, error) {
				rotated := credential
				rotated.Fingerprint = fmt.Sprint(i)
				err := s.RotateCredential(ctx, credential.Fingerprint, rotated)
				stored, failure := s.AnyCredential(ctx)
				return stored.Fingerprint == rotated.Fingerprint, errors.Join(err, failure)
			},
			"sealing key": func(s *Store, i int) (bool, error) {
				err := s.InitSealingKey(ctx, fmt.Sprint(i))
				stored, failure := s.SealingKey(ctx)
				return stored == fmt.Sprint(i), errors.Join(err, failure)
			},
		} {
			if wins := race(t, stores, attempt); wins != 1 {
				t.Errorf("%s: %d won", name, wins)
			}
		}
	})
}

func TestCapsHoldUnderRaces(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		stores, ctx := replicas(t, at), t.Context()
		connect(t, stores[0], "a", OAuthConnection)
		for name, attempt := range map[string]func(*Store, int) (bool, error){
			"proposals": func(s *Store, i int) (bool, error) {
				return s.AddProposal(ctx, proposal(fmt.Sprint(i), "a"))
			},
			"memories": func(s *Store, _ int) (bool, error) {
				return s.AddMemory(ctx, Memory{UserID: 7, UpdatedAt: now}, 5)
			},
			"requests": func(s *Store, _ int) (bool, error) {
				wait, err := s.TakeToken(ctx, "b", now, time.Second, 5*time.Second)
				return wait == 0, err
			},
			"registrations": func(s *Store, i int) (bool, error) {
				err := s.AddSelfRegisteredApp(ctx, SelfRegisteredApp{ClientID: fmt.Sprint(i), Registered: now},
					RegistrationLimits{PerHour: 5, Total: 99})
				if errors.Is(err, ErrTooManyFromNetwork) {
					return false, nil
				}
				return true, err
			},
		} {
			if wins := race(t, stores, attempt); wins != 5 {
				t.Errorf("%s: %d got in, want 5", name, wins)
			}
		}
		race(t, stores, func(s *Store, i int) (bool, error) {
			return true, s.AddDownload(ctx, Download{ID: fmt.Sprint(i), UserID: 7, ExpiresAt: now}, 5)
		})
		same(t, len(dump(t, stores[0])["downloads"]), 5)
	})
}

func TestNoUpdateIsLost(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		stores, ctx := replicas(t, at), t.Context()
		race(t, stores, func(s *Store, i int) (bool, error) {
			return true, errors.Join(
				s.UpdateConfig(ctx, func(document string) (string, error) { return document + "x", nil }),
				s.AppendLog(ctx, LogEntry{
					Time: now, Event: "error", UserID: 7, Login: fmt.Sprint(i % 2), App: fmt.Sprint(i % 3), Model: "m",
				}))
		})
		got(stores[0].Config(ctx)).is(t, Config{racers, strings.Repeat("x", racers)})
		got(stores[0].Busiest(ctx, ByModel, now, 9)).is(t, []Tally{{Value: "m", Entries: racers}})
	})
}

func TestNothingOutlivesADisconnection(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		stores, ctx := replicas(t, at), t.Context()
		for range 5 {
			access := connect(t, stores[0], "a", ConsoleConnection)
			race(t, stores, func(s *Store, i int) (_ bool, err error) {
				switch id := fmt.Sprint(i); {
				case i == racers/2:
					err = s.DeleteUserConnections(ctx, 7)
				case i%3 == 0:
					err = s.AddToken(ctx, id, "a", now)
				case i%3 == 1:
					err = s.AddGrant(ctx, Grant{Hash: id, ConnectionID: "a", Expires: now})
				default:
					err = s.AddConnectionSharing(ctx, "a", Connection{ID: id, Created: now}, racers)
				}
				if errors.Is(err, ErrNotFound) {
					return false, nil
				}
				return true, err
			})
			got(stores[0].DeleteUnusedCredentials(ctx)).is(t, []Credential{access.Credential})
		}
	})
}

func TestLocksAreExclusive(t *testing.T) {
	t.Parallel()
	for name, stores := range map[string][]*Store{
		"one process": {open(t, kinds["sqlite"](t))},
		"replicas":    replicas(t, kinds["postgres"](t)),
	} {
		t.Run(name, func(t *testing.T) {
			var busy atomic.Bool
			same(t, race(t, stores, func(s *Store, i int) (bool, error) {
				names := []string{fmt.Sprint("user ", i), "invoice 7", "invoice 8", "invoice 7"}
				if i%2 == 0 {
					slices.Reverse(names[:3])
				}
				unlock, err := s.Lock(t.Context(), names...)
				if err != nil {
					return false, err
				}
				defer unlock()
				alone := busy.CompareAndSwap(false, true)
				defer busy.Store(false)
				return alone, s.UpdateConfig(t.Context(), func(string) (string, error) { return "", nil })
			}), racers)
		})
	}
}
