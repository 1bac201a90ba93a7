package faults

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/wait"
)

var killSeed = flag.Uint64("kill.seed", 1, "the seed of the moments at which the gateway is killed")

const (
	proposalCount = 200
	approvers     = 3
)

// moment is a kind of moment at which the gateway dies.
type moment int

const (
	duringChecks moment = iota // as any call reaches Odoo
	beforeCommit               // with a change sent, which Odoo then makes
	afterCommit                // with a change made, and its answer on the way
	afterAnswer                // up to 3 ms after the answer, while it is being stored
	moments
)

func killDuringApprovals(t *testing.T, d *daemon) {
	c, batch := newClerk(t, d.Gateway), newName()
	proposals := proposeMany(t, d, c, batch, proposalCount, func(name string) (string, gt.Args) {
		return "create_record", creation(name)
	})
	random := rand.New(rand.NewPCG(*killSeed, 0))
	var reported sync.Map // the ids of the proposals that the person was told are applied

	// Whatever got no answer is approved again after the restart, as a person would.
	kills := 0
	for left := proposals; len(left) > 0; {
		process, killed := d.process, atomic.Bool{}
		kill := func() { process.Kill(); killed.Store(true) }
		var round sync.RWMutex // held for reading by each call on its way to Odoo
		killAtRandom := killer(d.tap, moment(kills)%moments, random, kill)
		d.tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			round.RLock()
			defer round.RUnlock()
			killAtRandom(w, r)
		})
		left = approveAll(t, c, left, &reported)
		d.tap.Inject(nil)
		round.Lock()
		if killed.Load() {
			kills++
			d.start(t)
		} else if len(left) > 0 {
			t.Fatalf("%d approvals failed though the gateway was alive", len(left))
		}
		round.Unlock()
	}

	var stored []store.Proposal
	s := openStore(t, d)
	wait.Until(t, "the claims of the dead have lapsed", func() bool {
		var err error
		stored, err = s.PastProposals(t.Context(), c.user.ID, 2*proposalCount, 0)
		gt.Must(t, err)
		return !slices.ContainsFunc(stored, func(p store.Proposal) bool { return p.Status == "applying" })
	})
	gt.Same(t, len(stored), proposalCount)
	status := map[string]store.Proposal{}
	for _, p := range stored {
		if status[p.ID] = p; p.Status == "unknown" {
			gt.Same(t, saysApplied(c.mustApprove(t, change{ID: p.ID, fingerprint: p.Fingerprint})), false)
		}
	}

	made, unknown, unknownButMade := madeTags(t, d, batch), 0, 0
	for _, p := range proposals {
		_, told := reported.Load(p.ID)
		switch row, ids := status[p.ID], made[p.name]; {
		case row.Status == "applied" && len(ids) == 1:
			gt.Same(t, gt.Decode[change](t, row.Steps[0].Outcome).IDs, ids)
		case row.Status == "unknown" && len(ids) <= 1 && !told:
			unknown, unknownButMade = unknown+1, unknownButMade+len(ids)
		default:
			t.Errorf("%s is %q and was made %d times; reported as applied: %t", p.ID, row.Status, len(ids), told)
		}
	}
	t.Logf("seed %d: %d kills; %d applied, %d unknown, of which Odoo made %d", *killSeed, kills, proposalCount-unknown,
		unknown, unknownButMade)
	if kills < 2*int(moments) || unknownButMade == 0 {
		t.Error("the kills missed the moments that matter")
	}
	if unknown > kills*approvers {
		t.Error("more are unknown than were under way")
	}
	c.stillSignedIn(t)
}

// killer passes calls on, and kills the gateway once: at a random one of the next few moments of a kind.
func killer(tap *gt.Tap, when moment, random *rand.Rand, kill func()) http.HandlerFunc {
	nth := 1 + random.Int64N(24)
	if when == duringChecks {
		nth = 1 + random.Int64N(120)
	}
	return killAt(tap, when, nth, random, kill)
}

// killAt passes calls on, and kills the gateway at the nth moment of a kind.
func killAt(tap *gt.Tap, when moment, nth int64, random *rand.Rand, kill func()) http.HandlerFunc {
	var countdown atomic.Int64
	countdown.Store(nth)
	delay := time.Duration(random.Int64N(int64(3 * time.Millisecond)))
	return func(w http.ResponseWriter, r *http.Request) {
		if when != duringChecks && !createsTag(r) || countdown.Add(-1) != 0 {
			relay(w, forward(tap, r, nil))
			return
		}
		switch when {
		case duringChecks, beforeCommit:
			forward(tap, r, kill)
		case afterCommit:
			forward(tap, r, nil)
			kill()
		default:
			relay(w, forward(tap, r, nil))
			time.Sleep(delay) // picks a random instant, and waits for nothing
			kill()
		}
	}
}

// approveAll approves until the gateway dies, and returns the proposals that got no answer.
func approveAll(t *testing.T, c *clerk, proposals []change, reported *sync.Map) (left []change) {
	queue, unanswered := make(chan change, len(proposals)), make(chan change, approvers)
	for _, p := range proposals {
		queue <- p
	}
	close(queue)
	var people sync.WaitGroup
	for range approvers {
		people.Go(func() {
			for p := range queue {
				answer, err := c.approve(t.Context(), p)
				switch {
				case err != nil:
					unanswered <- p
					return
				case answer.Status != http.StatusSeeOther:
					t.Errorf("approving %s gave status %d", p.ID, answer.Status)
				case saysApplied(answer):
					reported.Store(p.ID, true)
				}
			}
		})
	}
	people.Wait()
	close(unanswered)
	for _, rest := range []chan change{unanswered, queue} {
		for p := range rest {
			left = append(left, p)
		}
	}
	return left
}

// proposeMany takes the seals from the store, which spares Odoo 200 page views.
func proposeMany(
	t *testing.T, d *daemon, c *clerk, batch string, count int, call func(name string) (tool string, args gt.Args),
) []change {
	proposals := make([]change, count)
	for i := range proposals {
		name := batch + " " + strconv.Itoa(i)
		tool, args := call(name)
		proposals[i] = gt.Decode[change](t, c.app().Call(t, tool, args))
		proposals[i].name = name
	}
	// Closed again before the kills, so that each restart has to recover the database by itself.
	s, err := store.OpenSQLite(t.Context(), d.program.Data)
	gt.Must(t, err)
	for i, p := range proposals {
		row, err := s.Proposal(t.Context(), c.user.ID, p.ID)
		gt.Must(t, err)
		proposals[i].fingerprint = row.Fingerprint
	}
	gt.Must(t, s.Close())
	return proposals
}

func openStore(t *testing.T, d *daemon) *store.Store {
	s, err := store.OpenSQLite(t.Context(), d.program.Data)
	gt.Must(t, err)
	t.Cleanup(func() { gt.Must(t, s.Close()) })
	return s
}

// madeTags gives the ids of a batch's tags in Odoo, by name.
func madeTags(t *testing.T, d *daemon, batch string) map[string][]int64 {
	var found []struct {
		ID   int64
		Name string
	}
	d.Odoo.Admin().Call(t, &found, tags, "search_read", []any{
		[]any{[]any{"name", "=like", batch + " %"}}, []string{"name"},
	}, nil)
	made := map[string][]int64{}
	for _, tag := range found {
		made[tag.Name] = append(made[tag.Name], tag.ID)
	}
	return made
}
