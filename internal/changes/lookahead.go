package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// maxTogether bounds the calls that one plan has waiting for Odoo.
const maxTogether = 8

// lookahead gathers what the checks are going to ask Odoo, and asks it together,
// in one call for all records of a model.
// It decides nothing: the checks then run in order and find their answers waiting, or ask for what it missed.
type lookahead struct {
	*plan
	batches map[batchKey]*batch
	asks    map[string]func(context.Context) error
	// later adds the questions that follow from the answers.
	later []func()
}

type batchKey struct{ purpose, model string }

// batch is one question about many records.
type batch struct {
	ids    []int64
	fields []string
	ask    func(context.Context, *batch) error
}

func (p *plan) ahead() *lookahead {
	return &lookahead{plan: p, batches: map[batchKey]*batch{}, asks: map[string]func(context.Context) error{}}
}

// run asks all that was gathered. A refusal is left for the check that it concerns, which can say where it belongs.
func (a *lookahead) run(ctx context.Context) error {
	if len(a.batches)+len(a.asks) == 0 {
		return nil
	}
	asks := slices.Collect(maps.Values(a.asks))
	for _, b := range a.batches {
		asks = append(asks, func(ctx context.Context) error { return b.ask(ctx, b) })
	}
	calls, failed := parallel.WithContext(ctx)
	calls.SetLimit(maxTogether)
	for i := 0; i < len(asks) && failed.Err() == nil; i++ {
		calls.Go(func() error {
			if err := asks[i](ctx); !isRefusal(err) {
				return err
			}
			return nil
		})
	}
	if err := calls.Wait(); err != nil {
		return err
	}
	later := a.later
	*a = *a.ahead()
	for _, gather := range later {
		gather()
	}
	return a.run(ctx)
}

func (a *lookahead) join(key batchKey, ids []int64, fields []string, ask func(context.Context, *batch) error) {
	if a.batches[key] == nil {
		a.batches[key] = &batch{ask: ask}
	}
	b := a.batches[key]
	b.ids, b.fields = append(b.ids, ids...), append(b.fields, fields...)
}

func (a *lookahead) read(model *records.UnfilteredModel, ids []int64, fields ...string) {
	key := batchKey{"fields", model.Name()}
	if len(fields) == 0 {
		key.purpose, fields = "names", activeField(model)
	}
	a.join(key, ids, fields, func(ctx context.Context, b *batch) error {
		ids := unique(b.ids)
		_, err := a.held(ctx, model, ids[:min(len(ids), maxTouched)], b.fields...)
		return err
	})
}

func (a *lookahead) right(model *records.UnfilteredModel, op policy.Operation, ids []int64) {
	a.join(batchKey{string(op), model.Name()}, ids, nil, func(ctx context.Context, b *batch) error {
		_, err := a.may(ctx, model.Name(), op, b.ids)
		return err
	})
}

// besideRight asks Odoo for a right while some other work runs, so that the answer is waiting afterwards.
func (p *plan) besideRight(
	ctx context.Context, model *records.UnfilteredModel, op policy.Operation, ids []int64, work func() error,
) error {
	ahead := p.ahead()
	ahead.right(model, op, ids)
	var asking parallel.Group
	asking.Go(func() error { return ahead.run(ctx) })
	return cmp.Or(work(), asking.Wait())
}

// users asks which of the records, if they are contacts, belong to a user.
func (a *lookahead) users(model *records.UnfilteredModel, ids []int64) {
	if model.Name() == contactModel {
		a.join(batchKey{"users", contactModel}, ids, nil, func(ctx context.Context, b *batch) error {
			_, err := a.withUser(ctx, b.ids)
			return err
		})
	}
}

func (a *lookahead) frozen(model *records.UnfilteredModel, ids []int64) {
	a.asks["snapshot"] = func(ctx context.Context) error {
		_, err := a.snapshot(ctx, model, ids)
		return err
	}
}

// members looks up the names of the records in one of a record's lists.
func (a *lookahead) members(ctx context.Context, model *records.UnfilteredModel, field *odoo.Field, ids []int64) {
	if !field.Type.IsMany() || len(ids) == 0 {
		return
	}
	if target, err := model.Linked(ctx, field); err == nil {
		a.read(target, ids)
	}
}

// edits gathers for plan.edit, up to the first values that it would refuse.
// It also refuses at once a change that is too large.
func (a *lookahead) edits(ctx context.Context, subjects []subject, given []Values) error {
	e := editsAhead{lookahead: a, linked: map[records.Ref]bool{}}
	var err error
	for i := 0; i < len(subjects) && err == nil; i++ {
		err = e.edit(ctx, subjects[i], given[i])
	}
	if e.count > maxTouched {
		return tooMany()
	} else if err != nil && !isRefusal(err) {
		return err
	}
	a.asks["links"] = func(ctx context.Context) error {
		return a.resolver.Load(ctx, slices.Collect(maps.Keys(e.linked))...)
	}
	a.later = append(a.later, func() {
		for _, listed := range e.listed {
			link, err := a.resolver.Link(ctx, listed.ref)
			if err != nil {
				return
			}
			a.read(listed.model, []int64{link.ID})
		}
	})
	return a.run(ctx)
}

type editsAhead struct {
	*lookahead
	linked map[records.Ref]bool
	listed []listedRef
	count  int
}

// listedRef is a record that a list is given, of which more than the name is read.
type listedRef struct {
	model *records.UnfilteredModel
	ref   records.Ref
}

func (e *editsAhead) add(count int) error {
	if e.count += count; e.count > maxTouched {
		return tooMany()
	}
	return nil
}

func (e *editsAhead) edit(ctx context.Context, s subject, given Values) error {
	if err := e.add(max(1, len(s.ids))); err != nil || s.depth > maxDepth {
		return err
	}
	fields, given, err := e.fieldsOf(ctx, s, given)
	if err != nil {
		return err
	}
	if s.isNew() {
		e.creation(s, given)
	} else if err := e.change(ctx, s, fields, given); err != nil {
		return err
	}
	for _, field := range fields {
		if field.Type.IsMany() {
			err = e.list(ctx, s, field, given[field.Name])
		} else if field.Type == odoo.Many2one && !isNoLink(given[field.Name]) {
			err = e.links(ctx, field, given[field.Name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editsAhead) creation(s subject, given Values) {
	e.right(s.model, policy.Create, nil)
	if !s.cascades() {
		e.right(s.model, policy.Delete, nil)
	}
	if missing := missingValues(s, given); len(missing) > 0 {
		e.asks[s.model.Name()+" defaults "+strings.Join(missing, " ")] = func(ctx context.Context) error {
			_, err := e.defaults(ctx, s.model.Name(), missing)
			return err
		}
	}
}

func (e *editsAhead) change(ctx context.Context, s subject, fields []*odoo.Field, given Values) error {
	e.right(s.model, policy.Write, s.ids)
	if _, set := given["email"]; set {
		e.users(s.model, s.ids)
	}
	return e.write(ctx, s.model, s.ids, fields)
}

func (e *editsAhead) list(ctx context.Context, s subject, field *odoo.Field, given any) error {
	commands, err := parseCommands(given)
	for i := 0; i < len(commands) && err == nil; i++ {
		switch c := commands[i]; c.verb {
		case createLine, updateLine:
			err = e.line(ctx, s, field, c)
		case clearLines, setLines:
			e.later = append(e.later, func() {
				for _, record := range e.known.recall(s.model.Name(), s.ids) {
					e.members(ctx, s.model, field, record.IDs(field.Name))
				}
			})
			fallthrough
		default:
			err = e.links(ctx, field, c.records...)
		}
	}
	return err
}

func (e *editsAhead) line(ctx context.Context, s subject, list *odoo.Field, c command) error {
	op, ids := policy.Create, []int64(nil)
	if c.verb == updateLine {
		id, isID := idOf(c.records[0])
		if !isID {
			return e.links(ctx, list, c.records...)
		}
		op, ids = policy.Write, []int64{id}
	}
	model, err := e.allowed(ctx, string(list.Relation), op)
	if err != nil {
		return err
	}
	return e.edit(ctx, s.line(list, model, ids), c.values)
}

func (e *editsAhead) links(ctx context.Context, field *odoo.Field, given ...any) error {
	model, err := e.reader.ModelForLookup(ctx, string(field.Relation))
	for i := 0; i < len(given) && err == nil; i++ {
		var ref records.Ref
		if ref, err = records.ParseRef(model.Name(), given[i]); err == nil && !e.linked[ref] {
			e.linked[ref], err = true, e.add(1)
			if field.Type.IsMany() {
				e.listed = append(e.listed, listedRef{model, ref})
			}
		}
	}
	return err
}
