package orm

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// MaxParallel bounds the calls that one change has waiting for Odoo.
const MaxParallel = 8

// Prefetch fills an Env's cache. It collects what is going to be asked, and then asks it in parallel, with one call
// for all records of a model. It decides nothing: whatever it misses is asked when it is needed.
type Prefetch struct {
	env     *Env
	batches map[batchKey]*batch
	next    []func()
}

type batchKey struct{ purpose, model string }

// batch is one question about many records.
type batch struct {
	ids    []int64
	fields []string
	ask    func(context.Context, *batch) error
}

// NewPrefetch returns an empty Prefetch.
func (e *Env) NewPrefetch() *Prefetch { return &Prefetch{env: e, batches: map[batchKey]*batch{}} }

// Run asks all that was collected. It leaves a refusal to the check that it concerns, which can say where it belongs.
func (p *Prefetch) Run(ctx context.Context) error {
	for len(p.batches) > 0 {
		batches, next := slices.Collect(maps.Values(p.batches)), p.next
		p.batches, p.next = map[batchKey]*batch{}, nil
		err := parallel.Each(ctx, MaxParallel, batches, func(b *batch) error { return UnlessRefusal(b.ask(ctx, b)) })
		if err != nil {
			return err
		}
		for _, collect := range next {
			collect()
		}
	}
	return nil
}

// UnlessRefusal returns nil for a refusal, and any other error as it is.
func UnlessRefusal(err error) error {
	if fault.IsRefusal(err) {
		return nil
	}
	return err
}

// RunBeside runs the prefetch while some other work is done.
func (p *Prefetch) RunBeside(ctx context.Context, work func() error) error {
	var prefetching parallel.Group
	prefetching.Go(func() error { return p.Run(ctx) })
	return cmp.Or(work(), prefetching.Wait())
}

// Then calls collect once the answers have come, so that it can add the questions that follow from them.
func (p *Prefetch) Then(collect func()) { p.next = append(p.next, collect) }

func (p *Prefetch) add(key batchKey, ids []int64, fields []string, ask func(context.Context, *batch) error) {
	if p.batches[key] == nil {
		p.batches[key] = &batch{ask: ask}
	}
	b := p.batches[key]
	b.ids, b.fields = append(b.ids, ids...), append(b.fields, fields...)
}

// Ask adds a question whose answer is cached. Questions with the same key are asked once.
func (p *Prefetch) Ask(key string, ask func(context.Context) error) {
	p.add(batchKey{purpose: key}, nil, nil, func(ctx context.Context, _ *batch) error { return ask(ctx) })
}

// Read adds a call of Env.Read.
func (p *Prefetch) Read(model *Model, ids []int64, fields ...string) {
	p.read("fields", model, ids, fields)
}

// Names adds a read of the records' names and of whether they are archived. It does not join other reads of the
// model, since those may have costly fields.
func (p *Prefetch) Names(model *Model, ids []int64) { p.read("names", model, ids, ActiveField(model)) }

func (p *Prefetch) read(purpose string, model *Model, ids []int64, fields []string) {
	if len(ids) == 0 {
		return
	}
	p.add(batchKey{purpose, model.Name()}, ids, fields, func(ctx context.Context, b *batch) error {
		ids := Unique(b.ids)
		_, err := p.env.Read(ctx, model, ids[:min(len(ids), MaxTouched)], b.fields...)
		return err
	})
}

// Members adds the names of some records in a field, if that is a list.
func (p *Prefetch) Members(ctx context.Context, model *Model, field *odoo.Field, ids []int64) {
	if !field.Type.IsMany() || len(ids) == 0 {
		return
	}
	if comodel, err := model.Linked(ctx, field); err == nil {
		p.Names(comodel, ids)
	}
}

// Defaults adds a call of Env.Defaults.
func (p *Prefetch) Defaults(model string, fields []string, in odoo.Context) {
	p.add(batchKey{"defaults", model}, nil, fields, func(ctx context.Context, b *batch) error {
		_, err := p.env.Defaults(ctx, model, b.fields, in)
		return err
	})
}

// May adds a call of Env.May.
func (p *Prefetch) May(model string, op policy.Operation, ids []int64) {
	p.add(batchKey{string(op), model}, ids, nil, func(ctx context.Context, b *batch) error {
		_, err := p.env.May(ctx, model, op, b.ids)
		return err
	})
}

// ContactsWithUser adds a call of Env.ContactsWithUser, if the records are contacts.
func (p *Prefetch) ContactsWithUser(model *Model, ids []int64) {
	if model.Name() == ContactModel {
		p.add(batchKey{"users", ContactModel}, ids, nil, func(ctx context.Context, b *batch) error {
			_, err := p.env.ContactsWithUser(ctx, b.ids)
			return err
		})
	}
}
