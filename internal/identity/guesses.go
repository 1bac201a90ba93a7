package identity

import (
	"context"
	"hash/maphash"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/secrets"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/throttle"
)

// After ten failures, Odoo makes an address wait a minute after each further one, and without proxy_mode that address
// is the gateway's. So an address gets fewer than ten, and earns them back far more slowly than one a minute.
// One subject gets fewer still, so that a forgetful person or a stale script leaves some for the rest of their office.
var (
	addressGuesses = throttle.Rate{Count: 8, Per: 24 * time.Minute}
	subjectGuesses = throttle.Rate{Count: 5, Per: 15 * time.Minute}
)

const maxQueueing = 30 * time.Second

// guesses throttles wrong passwords, codes and keys before they reach Odoo.
type guesses struct {
	byAddress *throttle.Limit[netip.Prefix]
	bySubject *throttle.Limit[string]
	// lanes make an address's attempts queue, so that a burst of right ones does not use up its guesses.
	lanes [64]*semaphore.Weighted
	seed  maphash.Seed
}

func newGuesses(s *store.Store) *guesses {
	g := &guesses{
		byAddress: throttle.NewLimit[netip.Prefix]("guesses from", s),
		bySubject: throttle.NewLimit[string]("guesses at", s),
		seed:      maphash.MakeSeed(),
	}
	for i := range g.lanes {
		g.lanes[i] = semaphore.NewWeighted(int64(addressGuesses.Count - subjectGuesses.Count))
	}
	return g
}

// try runs an attempt on a subject, which is a login or a key, and counts it if Odoo rejects it.
func (g *guesses) try(ctx context.Context, from netip.Addr, subject string, things fault.Safe, attempt func() error) error {
	network := throttle.Network(from)
	// Part of a hash tells subjects apart, and does not single out a password that was typed as a login.
	key := network.String() + " " + secrets.Digest(strings.ToLower(subject))[:6]
	lane := g.lanes[maphash.Comparable(g.seed, network)%uint64(len(g.lanes))]
	queueing, cancel := context.WithTimeout(ctx, maxQueueing)
	defer cancel()
	if err := lane.Acquire(queueing, 1); err != nil {
		return fault.New(fault.Unavailable, "Odoo is busy with earlier sign-ins. Try again shortly.").Because(err)
	}
	defer lane.Release(1)
	// The address comes first, so that one that has no guesses left adds no buckets.
	wait, err := g.byAddress.Take(ctx, network, addressGuesses)
	if wait == 0 && err == nil {
		if wait, err = g.bySubject.Take(ctx, key, subjectGuesses); wait > 0 {
			g.byAddress.Refund(ctx, network, addressGuesses)
		}
	}
	if err != nil {
		return err
	}
	if wait > 0 {
		return fault.Wait(wait, "Too many wrong "+things+" came from this address.")
	}
	if err = attempt(); !fault.Is(err, fault.Unauthenticated) {
		g.bySubject.Refund(ctx, key, subjectGuesses)
		g.byAddress.Refund(ctx, network, addressGuesses)
	}
	return err
}
