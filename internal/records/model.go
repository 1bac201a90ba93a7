package records

import (
	"context"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// Model is a model as policy lets the caller see it. Only a Reader makes one, and only after checking policy.
type Model struct {
	reader *Reader
	schema *odoo.Schema
	// namesOnly marks a model without a rule, reached through a link: only its records' ids and names show.
	namesOnly bool
	// archived makes its searches include archived records.
	archived bool
	// exclusions leave out the records that would give a hidden value away.
	exclusions []exclusion
}

// Name is the model's technical name.
func (m *Model) Name() string { return m.schema.Model }

// Model returns a model that the caller may read, however its name was spelt.
func (r *Reader) Model(ctx context.Context, name string) (*Model, error) {
	grant := r.caller.Grant
	if !grant.Allows(name, policy.Read) {
		matched, ok := suggest.Match(name, grant.Readable())
		if !ok {
			return nil, r.errModelClosed(name)
		}
		name = matched
	}
	return r.open(ctx, name)
}

func (r *Reader) errModelClosed(model string) error {
	if policy.SecretModel(model) {
		return fault.New(fault.Denied, "records.secret_model", fault.Name(model))
	}
	for _, current := range catalog.OtherNames(model) {
		if r.caller.Grant.Allows(current, policy.Read) {
			return fault.New(fault.Denied, "records.renamed_model", fault.Name(model), fault.Safe(current))
		}
	}
	refusal := fault.New(fault.Denied, "records.model_closed", fault.Name(model),
		suggest.Hint(model, r.caller.Grant.Readable()))
	return r.caller.Grant.Advise(refusal, policy.Need{Model: model, Operation: policy.Read})
}

// linked returns the model that a visible link leads to. Without a rule on it, only its ids and names can be used.
func (m *Model) linked(ctx context.Context, link *odoo.Field) (*Model, error) {
	if link.Type.IsTime() {
		return nil, fault.New(fault.Invalid, "records.date_not_a_link", link.Name, link.Type)
	}
	if !link.Type.IsLink() {
		return nil, fault.New(fault.Invalid, "records.not_a_link", link.Name, link.Type, m.Name())
	}
	return m.reader.open(ctx, string(link.Relation))
}

func (r *Reader) open(ctx context.Context, name string) (*Model, error) {
	if err := r.checkHiddenNames(ctx); err != nil {
		return nil, err
	}
	schema, err := r.schema(ctx, name)
	if err != nil {
		return nil, err
	}
	exclusions, err := r.exclusions(ctx, schema)
	if err != nil {
		return nil, err
	}
	return &Model{
		reader: r, schema: schema, namesOnly: !r.caller.Grant.Allows(name, policy.Read), exclusions: exclusions,
	}, nil
}

// schema returns the same schema for the whole of a call, so that all its checks agree.
func (r *Reader) schema(ctx context.Context, model string) (*odoo.Schema, error) {
	r.mu.Lock()
	schema, ok := r.schemas[model]
	r.mu.Unlock()
	if ok {
		return schema, nil
	}
	return r.loadSchema(ctx, model, odoo.SchemaTTL)
}

func (r *Reader) loadSchema(ctx context.Context, model string, maxAge time.Duration) (*odoo.Schema, error) {
	schema, err := r.conn.Schema(ctx, odoo.SchemaKey{
		Model: model, Lang: r.context.Lang, Rights: r.caller.User.Rights,
	}, maxAge)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.schemas[model] = schema
	}
	return schema, err
}

// search selects the records in scope that match a checked domain.
func (m *Model) search(where domain.Node) odoo.Search {
	if m.archived {
		where = m.includingArchived(where)
	}
	all := slices.Concat(m.scope(), m.exclusionDomain(), domain.And{m.reader.version().NullSafe(where)})
	return odoo.Search{Model: m.Name(), Where: all, Context: m.reader.context}
}

func (m Model) withArchived() *Model {
	m.archived = true
	return &m
}

// includingArchived widens a checked domain to archived records. Unlike the context key,
// it leaves archived records out of the one2many and many2many values that are read.
func (m *Model) includingArchived(where domain.Node) domain.Node {
	for _, name := range []string{"active", "x_active"} {
		if field := m.schema.Fields[name]; field != nil && field.Type == odoo.Boolean && field.Searchable {
			return domain.And{where, domain.Condition{Path: name, Operator: domain.In, Value: []any{true, false}}}
		}
	}
	return where
}

// Allowed is a model and what policy allows on it.
type Allowed struct {
	Model, Label string
	Operations   []policy.Operation
}

// Models lists the models that the caller may use, or those of them whose name or label holds every word of query.
func (r *Reader) Models(ctx context.Context, query string) ([]Allowed, error) {
	names := r.caller.Grant.Models()
	if len(names) == 0 {
		return nil, nil
	}
	labels, err := r.conn.ModelLabels(ctx, names, r.context)
	if err != nil {
		return nil, err
	}
	var models []Allowed
	for _, name := range names {
		label, usable := labels[name]
		operations := slices.DeleteFunc(slices.Clone(policy.Operations), func(op policy.Operation) bool {
			return !r.caller.Grant.Allows(name, op) || op != policy.Read && r.caller.Connection.ReadOnly
		})
		if (usable || r.caller.User.Portal) && len(operations) > 0 && containsWords(name+" "+label, query) {
			models = append(models, Allowed{name, label, operations})
		}
	}
	return models, nil
}

func containsWords(text, query string) bool {
	return !slices.ContainsFunc(strings.Fields(query), func(word string) bool {
		return !suggest.Matches(strings.TrimSuffix(word, "s"), text) // "contacts" finds Contact
	})
}

// ModelLabels returns the labels of the models that the caller's rules name. It leaves out the models that Odoo lacks,
// or does not describe to this user.
func ModelLabels(ctx context.Context, caller *identity.Caller, lang string) (map[string]string, error) {
	return connOf(caller).ModelLabels(ctx, caller.Grant.Models(), odoo.Context{Lang: lang})
}
