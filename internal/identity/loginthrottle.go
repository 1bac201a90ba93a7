package identity

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// After ten failures, Odoo makes an address wait a minute after each further one, and without proxy_mode that address
// is the gateway's. So an address gets fewer than ten, and earns them back far more slowly than one a minute.
// One subject gets fewer still, so that a forgetful person or a stale script leaves some for the rest of their office.
var (
	addressRate = throttle.Rate{Count: 8, Per: 24 * time.Minute}
	subjectRate = throttle.Rate{Count: 5, Per: 15 * time.Minute}
	// knownBrowserRate is for a browser that has signed in before, once the others are spent. Odoo counts these too,
	// so they are few, and the slowest to come back.
	knownBrowserRate = throttle.Rate{Count: 3, Per: 30 * time.Minute}
)

// LoginSource is where an attempt to sign in comes from.
type LoginSource struct {
	Address netip.Addr
	// KnownLogin stands for the login that is being tried, if the browser has signed in with it before.
	// All such browsers at an address count together, so that collecting cookies earns no guesses.
	KnownLogin string
}

const (
	maxQueueing = 30 * time.Second
	// maxRunning bounds the attempts of all addresses that are in Odoo at once.
	maxRunning = 192
)

// loginThrottle limits wrong passwords, codes and keys before they reach Odoo.
type loginThrottle struct {
	byAddress *throttle.Limiter[netip.Prefix]
	bySubject *throttle.Limiter[string]
	byBrowser *throttle.Limiter[string]
	// running makes an address's attempts queue, so that a burst of right ones does not use up its guesses.
	running *throttle.Semaphore[netip.Prefix]
}

func newLoginThrottle(s throttle.Store) *loginThrottle {
	return &loginThrottle{
		byAddress: throttle.NewLimiter[netip.Prefix]("guesses from", s),
		bySubject: throttle.NewLimiter[string]("guesses at", s),
		byBrowser: throttle.NewLimiter[string]("guesses of", s),
		running:   throttle.NewSemaphore[netip.Prefix](int64(addressRate.Count-subjectRate.Count), maxRunning),
	}
}

// attempt runs a sign-in for a subject, which is a login or a key, and counts it if Odoo rejects it.
// The subject is empty where Odoo has a stricter limit for it.
func (g *loginThrottle) attempt(
	ctx context.Context, from LoginSource, subject string, tooMany locale.Code, signIn func() error,
) error {
	network := throttle.Network(from.Address)
	queueing, cancel := context.WithTimeout(ctx, maxQueueing)
	defer cancel()
	if err := g.running.Acquire(queueing, network, 1); err != nil {
		return fault.New(fault.Unavailable, "identity.sign_ins_busy").Because(err)
	}
	defer g.running.Release(network, 1)
	refund, wait, err := g.takeShared(ctx, network, subject)
	if wait > 0 && err == nil && from.KnownLogin != "" {
		key, sharedWait := bucketKey(network, from.KnownLogin), wait
		refund = func() { g.byBrowser.Refund(ctx, key, knownBrowserRate) }
		wait, err = g.byBrowser.Take(ctx, key, knownBrowserRate)
		wait = min(wait, sharedWait)
	}
	if err != nil {
		return err
	}
	if wait > 0 {
		return fault.Wait(wait, tooMany)
	}
	if err = signIn(); !fault.Is(err, fault.Unauthenticated) && !errors.Is(err, odoo.ErrTooManyCodes) {
		refund()
	}
	return err
}

// takeShared spends one of the guesses that everyone at an address shares.
func (g *loginThrottle) takeShared(
	ctx context.Context, network netip.Prefix, subject string,
) (refund func(), wait time.Duration, err error) {
	key, rate := bucketKey(network, subject), subjectRate
	if subject == "" {
		rate = throttle.Rate{}
	}
	// The address comes first, so that one that has no guesses left adds no buckets.
	if wait, err = g.byAddress.Take(ctx, network, addressRate); wait == 0 && err == nil {
		if wait, err = g.bySubject.Take(ctx, key, rate); wait > 0 {
			g.byAddress.Refund(ctx, network, addressRate)
		}
	}
	return func() {
		g.bySubject.Refund(ctx, key, rate)
		g.byAddress.Refund(ctx, network, addressRate)
	}, wait, err
}

// bucketKey tells subjects apart by part of a hash, which does not single out a password that was typed as a login.
func bucketKey(network netip.Prefix, subject string) string {
	return network.String() + " " + secrets.Digest(strings.ToLower(subject))[:6]
}
