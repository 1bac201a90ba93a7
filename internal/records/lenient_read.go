package records

import (
	"context"
	"slices"
	"strings"
	"weak"

	lru "github.com/hashicorp/golang-lru/v2"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// Odoo lists some fields that it then cannot compute for a user, such as a count of records that the user may not read.
// One such field fails the whole read, and the error does not always name it.

// mayBeFieldError reports whether a read may have failed because of one of its fields.
func mayBeFieldError(err error) bool {
	return fault.Is(err, fault.OdooDenied, fault.OdooRefused, fault.OdooFailed)
}

type failedFieldKey struct {
	userID int64
	field  weak.Pointer[odoo.Field]
}

// failedFields are the fields that failed when a user last read them. The next record may be different, so each is
// still tried, but in a call of its own. The other fields then need only one call.
var failedFields, _ = lru.New[failedFieldKey, struct{}](10_000) // fails only for a size below one

func (m *Model) failedFieldKey(field *odoo.Field) failedFieldKey {
	return failedFieldKey{m.reader.caller.User.ID, weak.Make(field)}
}

// lenientRead is a read that leaves out the optional fields that Odoo cannot compute.
type lenientRead[T any] struct {
	model *Model
	// read reads what is required, and the given fields.
	read func(context.Context, []*odoo.Field) (T, error)
}

// run returns the result of one read, and the fields that it lacks.
func (l lenientRead[T]) run(ctx context.Context, optional []*odoo.Field) (result T, skipped []*odoo.Field, err error) {
	failedBefore, others := partition(optional, func(field *odoo.Field) bool {
		return failedFields.Contains(l.model.failedFieldKey(field))
	})
	var retries parallel.Group
	if failedBefore != nil {
		retries.Go(func() (err error) {
			skipped, err = l.failingAmong(ctx, slices.Collect(slices.Chunk(failedBefore, 1)))
			return err
		})
	}
	result, err = l.read(ctx, others)
	if retryErr := retries.Wait(); retryErr != nil {
		return result, nil, retryErr
	}
	complete := err == nil && len(skipped) == len(failedBefore)
	if mayBeFieldError(err) && others != nil {
		var more []*odoo.Field
		// The part without fields tells whether the search itself fails.
		more, err = l.failingAmong(ctx, append([][]*odoo.Field{nil}, l.split(others, err)...))
		skipped = append(skipped, more...)
	}
	if err != nil {
		return result, nil, err
	}
	for _, field := range failedBefore {
		failedFields.Remove(l.model.failedFieldKey(field))
	}
	for _, field := range skipped {
		failedFields.Add(l.model.failedFieldKey(field), struct{}{})
	}
	skipped, kept := partition(optional, func(field *odoo.Field) bool { return slices.Contains(skipped, field) })
	if !complete {
		result, err = l.read(ctx, kept)
	}
	return result, skipped, err
}

// failingAmong reads the parts in parallel, and splits each one that fails until it has found the single fields.
func (l lenientRead[T]) failingAmong(ctx context.Context, parts [][]*odoo.Field) ([]*odoo.Field, error) {
	failing, err := parallel.Map(ctx, maxParallel, parts, func(part []*odoo.Field) ([]*odoo.Field, error) {
		_, err := l.read(ctx, part)
		switch {
		case !mayBeFieldError(err) || len(part) == 0:
			return nil, err
		case len(part) == 1:
			return part, nil
		}
		return l.failingAmong(ctx, l.split(part, err))
	})
	return slices.Concat(failing...), err
}

// split divides fields that failed together into the likely causes and the rest, or else into halves.
func (l lenientRead[T]) split(fields []*odoo.Field, cause error) [][]*odoo.Field {
	words := strings.FieldsFunc(cause.Error(), func(r rune) bool { return strings.ContainsRune(" \n()\"'", r) })
	inMessage := func(field *odoo.Field) bool {
		return field != nil && field.Type.IsMany() && string(field.Relation) != l.model.Name() &&
			slices.Contains(words, string(field.Relation))
	}
	for _, likely := range []func(*odoo.Field) bool{
		func(field *odoo.Field) bool { return slices.Contains(words, l.model.Name()+"."+field.Name) },
		func(field *odoo.Field) bool {
			return inMessage(field) || !field.Stored && slices.ContainsFunc(field.Depends, func(source string) bool {
				first, _, _ := strings.Cut(source, ".")
				return inMessage(l.model.schema.Fields[first])
			})
		},
		// Such a field holds Python's own data, which may not fit into JSON.
		func(field *odoo.Field) bool {
			return field.Type == odoo.Binary && !field.Stored && fault.Is(cause, fault.OdooFailed)
		},
		func(field *odoo.Field) bool { return !field.Stored || field.Type.IsMany() },
	} {
		if first, rest := partition(fields, likely); first != nil && rest != nil {
			return [][]*odoo.Field{first, rest}
		}
	}
	return slices.Collect(slices.Chunk(fields, (len(fields)+1)/2))
}

func partition[T any](items []T, picked func(T) bool) (picks, rest []T) {
	for _, item := range items {
		if picked(item) {
			picks = append(picks, item)
		} else {
			rest = append(rest, item)
		}
	}
	return picks, rest
}

// fetchLeniently is fetch, without the optional columns that Odoo cannot give this user.
// It notes those, and returns the others.
func (m *Model) fetchLeniently(
	ctx context.Context, search odoo.Search, columns columnSet,
) ([]odoo.Record, []path, error) {
	if columns.optional == nil {
		found, err := m.fetch(ctx, search, columns.paths)
		return found, columns.paths, err
	}
	_, required := partition(columns.paths, func(column path) bool {
		return slices.Contains(columns.optional, column[0].field)
	})
	found, skipped, err := lenientRead[[]odoo.Record]{
		m,
		func(ctx context.Context, fields []*odoo.Field) ([]odoo.Record, error) {
			wanted := slices.Clone(required)
			for _, field := range fields {
				wanted = append(wanted, path{{m, field}})
			}
			return m.fetch(ctx, search, wanted)
		},
	}.run(ctx, columns.optional)
	if skipped == nil {
		return found, columns.paths, err
	}
	m.reader.note("notes.fields_skipped", strings.Join(odoo.Names(skipped), ", "))
	_, kept := partition(columns.paths, func(column path) bool { return slices.Contains(skipped, column[0].field) })
	return found, kept, err
}
