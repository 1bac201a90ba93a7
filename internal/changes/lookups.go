package changes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// lookups is what Odoo has told one plan, so that the plan asks nothing twice. It is dropped once anything is sent.
type lookups struct {
	mu sync.Mutex
	// held has nil for a record that does not exist or is out of sight.
	held map[linkKey]odoo.Record
	// passed has the tests that a record is known to pass.
	passed  map[recordTest]bool
	answers map[string]any
}

type recordTest struct {
	name string
	id   int64
}

// forget makes the plan ask Odoo afresh.
func (p *plan) forget() {
	p.resolver = p.reader.NewResolver()
	p.known = &lookups{held: map[linkKey]odoo.Record{}, passed: map[recordTest]bool{}, answers: map[string]any{}}
}

// once returns the answer to a question, and asks it only if it is new.
func once[T any](p *plan, question string, ask func() (T, error)) (answer T, err error) {
	p.known.mu.Lock()
	answer, asked := p.known.answers[question].(T)
	p.known.mu.Unlock()
	if asked {
		return answer, nil
	}
	if answer, err = ask(); err == nil {
		p.known.mu.Lock()
		defer p.known.mu.Unlock()
		p.known.answers[question] = answer
	}
	return answer, err
}

// held reads the name and some fields of those of the records that the caller may see, in the order of ids.
func (p *plan) held(
	ctx context.Context, model *records.UnfilteredModel, ids []int64, fields ...string,
) ([]odoo.Record, error) {
	fields = unique(append([]string{"display_name"}, fields...))
	unread := p.known.unread(model.Name(), ids, fields)
	found, err := model.ReadUnfiltered(ctx, unread, fields...)
	if err != nil {
		return nil, err
	}
	p.known.store(model.Name(), unread, found)
	return p.known.recall(model.Name(), ids), nil
}

func (l *lookups) unread(model string, ids []int64, fields []string) []int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(unique(ids), func(id int64) bool {
		record, read := l.held[linkKey{model, id}]
		return read && (record == nil ||
			!slices.ContainsFunc(fields, func(name string) bool { return record[name] == nil }))
	})
}

func (l *lookups) store(model string, asked []int64, found []odoo.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	merged := map[int64]odoo.Record{}
	for _, record := range found {
		merged[record.ID()] = odoo.Record{}
		maps.Copy(merged[record.ID()], l.held[linkKey{model, record.ID()}])
		maps.Copy(merged[record.ID()], record)
	}
	for _, id := range asked {
		l.held[linkKey{model, id}] = merged[id]
	}
}

func (l *lookups) recall(model string, ids []int64) (found []odoo.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range ids {
		if record := l.held[linkKey{model, id}]; record != nil {
			found = append(found, record)
		}
	}
	return found
}

// failing returns the records that fail a test. passing is asked only about those that have not passed it before.
func (l *lookups) failing(test string, ids []int64, passing func(ids []int64) ([]int64, error)) ([]int64, error) {
	l.mu.Lock()
	ids = slices.DeleteFunc(unique(ids), func(id int64) bool { return l.passed[recordTest{test, id}] })
	l.mu.Unlock()
	if len(ids) == 0 {
		return nil, nil
	}
	passed, err := passing(ids)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range passed {
		l.passed[recordTest{test, id}] = true
	}
	return without(ids, passed), nil
}

// may reports whether Odoo's own rights allow an operation on all of the records, or without ids on the model.
func (p *plan) may(ctx context.Context, model string, op policy.Operation, ids []int64) (bool, error) {
	operation := strings.Replace(string(op), string(policy.Delete), "unlink", 1)
	test := "may " + operation + " " + model
	if len(ids) == 0 {
		return once(p, test, func() (bool, error) { return p.conn.May(ctx, model, operation, nil, p.context) })
	}
	refused, err := p.known.failing(test, ids, func(ids []int64) ([]int64, error) {
		if allowed, err := p.conn.May(ctx, model, operation, ids, p.context); !allowed {
			return nil, err
		}
		return ids, nil
	})
	return err == nil && len(refused) == 0, err
}

// withUser returns those of the contacts that cannot be seen to have no user, not even an archived one.
// It searches rather than reads, since a read leaves out the users of other companies.
func (p *plan) withUser(ctx context.Context, contacts []int64) ([]int64, error) {
	return p.known.failing("has no user", contacts, func(ids []int64) ([]int64, error) {
		return p.conn.SearchIDs(ctx, odoo.Search{
			Model: contactModel, Context: p.context.WithArchived(),
			Where: domain.And{odoo.In("id", ids), odoo.Equal("user_ids", false)},
		})
	})
}

func (p *plan) defaults(ctx context.Context, model string, fields []string) (odoo.Record, error) {
	return once(p, fmt.Sprintln("defaults", model, fields, p.context.Extra), func() (odoo.Record, error) {
		return p.conn.Defaults(ctx, model, fields, p.context)
	})
}

func (p *plan) snapshot(ctx context.Context, model *records.UnfilteredModel, ids []int64) (*records.Snapshot, error) {
	return once(p, fmt.Sprintln("snapshot", model.Name(), ids), func() (*records.Snapshot, error) {
		return model.Snapshot(ctx, ids)
	})
}

// isRefusal tells a no, from Odoo or from a check, from a failure to get an answer.
func isRefusal(err error) bool {
	return fault.Is(err, fault.Invalid, fault.Denied, fault.NotFound, fault.OdooDenied, fault.OdooRefused,
		fault.OdooFailed)
}
