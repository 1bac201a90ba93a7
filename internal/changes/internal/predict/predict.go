// Package predict is the third stage of a change. It works out what Odoo will make of it, without saving anything:
// a document's prices and totals, what a button will do, what Odoo fills in, and which records it duplicates.
//
// It refuses a change that would surely fail or do nothing. What Odoo cannot compute beforehand is marked as unknown.
package predict

import (
	"context"
	"slices"
	"sync"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// Prediction is what will be true after a change.
type Prediction struct {
	// Documents are those that the change creates, edits or acts on. Made are those that its button makes.
	Documents, Made []*Document

	// Button is never nil, Form is what its dialog would hold, and Action is what it will do.
	Button *catalog.Button
	Form   odoo.Record
	Action catalog.Prediction
	// Question is set if the button would only open a dialog that the request does not answer.
	Question *change.Question

	// Withheld is true if the app may know none of the figures, and OutcomeWithheld if not the warnings of Action.
	Withheld, OutcomeWithheld bool

	// Uncomputed is true if Odoo may fill in or recompute values that are not predicted, as those of several records.
	Uncomputed bool
	// Computed is what Odoo fills in or recomputes in the change's record, if that is a single one and no document.
	// ComputedBefore is what those fields hold now.
	Computed, ComputedBefore odoo.Record
	// Filled has the values that a form would add to an edit's, and that are to be sent with them.
	Filled map[*resolve.Edit]change.Values
	// Duplicates has the records that each of the change's own duplicates, by its position.
	Duplicates map[int][]Duplicate
	// Namesakes has what tells a record from others of its name.
	Namesakes map[orm.Key]locale.Message

	// affected has what a button leaves in the records of other models. It is nil if that is not known.
	affected map[orm.Key]odoo.Record
}

// Options leave out what only a page needs.
type Options struct{ SkipComputed, SkipNamesakes bool }

// predictor predicts one change.
type predictor struct {
	Prediction
	env    *orm.Env
	change *resolve.Change
	// answer is Form as Odoo gave it.
	answer odoo.Record
	// mu guards Filled.
	mu sync.Mutex
}

// Prefetch collects what Change will read. The change need not have been resolved yet.
func Prefetch(ctx context.Context, env *orm.Env, c *resolve.Change, options Options, prefetch *orm.Prefetch) error {
	p := newPredictor(env, c)
	s, err := p.shape(ctx)
	if s != nil {
		p.prefetchDocuments(s, prefetch)
		p.prefetchProducts(ctx, s, prefetch)
	}
	if c.Method.Business != nil && s == nil {
		prefetch.Read(c.Model, c.Request.IDs, odoo.Names(fieldsOf(c.Model, p.plainReads()))...)
	}
	if err == nil && (s == nil || s.Pricing == nil) && !options.SkipComputed {
		err = p.prefetchDefaults(ctx, prefetch)
	}
	return orm.UnlessRefusal(err)
}

func newPredictor(env *orm.Env, c *resolve.Change) *predictor {
	return &predictor{env: env, change: c, Prediction: Prediction{
		Button: withEffects(buttonOf(c), env.Plan), Filled: map[*resolve.Edit]change.Values{},
	}}
}

// Change predicts a change that has passed its checks.
func Change(ctx context.Context, env *orm.Env, c *resolve.Change, options Options) (*Prediction, error) {
	p := newPredictor(env, c)
	if err := p.loadDocuments(ctx); err != nil {
		return nil, err
	}
	p.Withheld = p.withholds(ctx)
	var calls parallel.Group
	if named := p.namedRecords(); !options.SkipNamesakes {
		calls.Go(func() error { return p.findNamesakes(ctx, named) })
	}
	if !options.SkipComputed {
		calls.Go(func() error { return p.compute(ctx) })
	}
	calls.Go(func() error {
		predict := p.edits
		if c.Request.Kind == change.Action {
			predict = p.action
		}
		if err := predict(ctx); err != nil {
			return err
		}
		p.renameLinks()
		return p.findDuplicates(ctx)
	})
	return &p.Prediction, calls.Wait()
}

// IsUnknown reports whether some amounts cannot be told beforehand.
func (p *Prediction) IsUnknown() bool {
	return p.Action.Unknown ||
		slices.ContainsFunc(slices.Concat(p.Documents, p.Made), func(d *Document) bool { return d.Unknown })
}

// fieldsOf returns those of the named fields that a model has.
func fieldsOf(model *orm.Model, names ...[]string) (fields []*odoo.Field) {
	for _, name := range orm.Unique(slices.Concat(names...)) {
		if field := model.Schema().Fields[name]; field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// isComputed reports whether saving a record works out a field. A list may also depend on its own records, which its
// domain filters.
func isComputed(field *odoo.Field) bool {
	return slices.ContainsFunc(firstSteps(field.Sources()), func(source string) bool { return source != field.Name })
}

// dependsOn reports whether Odoo recomputes a field when some values are written.
func dependsOn(schema *odoo.Schema, field *odoo.Field, values change.Values) bool {
	seen := map[*odoo.Field]bool{}
	var depends func(*odoo.Field) bool
	depends = func(field *odoo.Field) bool {
		if field == nil || seen[field] {
			return false
		}
		seen[field] = true
		return slices.ContainsFunc(firstSteps(field.Sources()), func(source string) bool {
			return source != field.Name && values[source] != nil || depends(schema.Fields[source])
		})
	}
	return depends(field)
}
