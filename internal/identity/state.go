package identity

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/store"
)

const (
	// checkPatience is how long a page waits for Odoo's word on the connections that it lists.
	checkPatience = 4 * time.Second
	checkWorkers  = 6
)

// State says whether a connection would work if it were used now.
type State string

// The states of a connection that has not ended.
const (
	Working State = "working"
	Paused  State = "paused"
	// Refused is for as long as a setting, a block or a group keeps it out.
	Refused State = "refused"
	// Unchecked means that Odoo did not answer in time.
	Unchecked State = "unchecked"
)

// Checked is a connection with its state.
type Checked struct {
	Connection
	State State
}

// Check finds the state of connections that are to be shown to a person,
// and leaves out those that turn out to have ended.
// It asks Odoo about each credential but the viewer's own, since a session that nobody has used may be long dead.
func (s *Service) Check(ctx context.Context, viewer *Caller, connections []Connection) ([]Checked, error) {
	accesses, err := s.accesses(ctx, connections)
	if err != nil {
		return nil, err
	}
	states := s.askOdoo(ctx, viewer, accesses)
	// Asking may have paused some, and ended others.
	if accesses, err = s.accesses(ctx, connections); err != nil {
		return nil, err
	}
	checked := make([]Checked, len(accesses))
	for i, access := range accesses {
		checked[i] = Checked{access.Connection, Unchecked}
		switch state, answered := states.Load(access.Credential.ID); {
		case access.Connection.IsPaused():
			checked[i].State = Paused
		case checkSettings(viewer.Config, access.Connection) != nil:
			checked[i].State = Refused
		case answered:
			checked[i].State = state.(State)
		}
	}
	return checked, nil
}

// IsPaused reports whether a connection that worked at some time now waits to be resumed. One that has ended does not.
// Odoo mostly loses a person's sessions together, so it is asked only if the viewer has had to sign in since.
func (s *Service) IsPaused(ctx context.Context, viewer *Caller, connectionID string, worked time.Time) (bool, error) {
	connection := []Connection{{ID: connectionID}}
	if viewer.Connection.Created.After(worked) {
		checked, err := s.Check(ctx, viewer, connection)
		return len(checked) == 1 && checked[0].State == Paused, err
	}
	accesses, err := s.accesses(ctx, connection)
	return len(accesses) == 1 && accesses[0].Connection.IsPaused(), err
}

// accesses reads afresh those of the connections that have not ended.
func (s *Service) accesses(ctx context.Context, connections []Connection) (found []store.Access, _ error) {
	for _, connection := range connections {
		if access, err := s.store.AccessByID(ctx, connection.ID, time.Now()); err == nil {
			found = append(found, access)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return found, nil
}

// askOdoo returns, by credential id, the states that Odoo gave in time.
// A call that is under way by then is not cut short.
func (s *Service) askOdoo(ctx context.Context, viewer *Caller, accesses []store.Access) *sync.Map {
	if viewer.conn() == nil { // who is unconfirmed, since Odoo is down
		return new(sync.Map)
	}
	states, asked := new(sync.Map), map[string]bool{viewer.credentialID: true}
	states.Store(viewer.credentialID, Working)
	accesses = slices.DeleteFunc(slices.Clone(accesses), func(access store.Access) bool {
		if access.Connection.IsPaused() || checkSettings(viewer.Config, access.Connection) != nil ||
			asked[access.Credential.ID] {
			return true
		}
		asked[access.Credential.ID] = true
		return false
	})
	waiting, done := context.WithTimeout(ctx, checkPatience)
	new(parallel.Group).Go(func() error {
		defer done()
		var calls parallel.Group
		calls.SetLimit(checkWorkers)
		for _, access := range accesses {
			calls.Go(func() error {
				if waiting.Err() == nil {
					states.Store(access.Credential.ID, s.stateOf(context.WithoutCancel(ctx), viewer, access))
				}
				return nil
			})
		}
		return calls.Wait()
	})
	<-waiting.Done()
	return states
}

func (s *Service) stateOf(ctx context.Context, viewer *Caller, access store.Access) State {
	caller, err := s.callerOf(ctx, viewer.Config, access, viewer.Address)
	if err == nil {
		_, err = s.Confirm(ctx, caller)
	}
	switch {
	case err == nil:
		return Working
	case fault.Is(err, fault.Barred):
		return Refused
	}
	return Unchecked
}
