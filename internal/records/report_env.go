package records

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxReportRecords bounds the groups or the records of one of a report's reads.
const maxReportRecords = 200_000

// reportEnv implements catalog.ReportEnv. Each read passes the checks of an app's own.
type reportEnv struct {
	reader  *Reader
	context odoo.Context
	// reads has a func() ([]catalog.Values, error) for each read so far.
	reads *sync.Map
	// onlyChecks makes every read find nothing, without asking Odoo.
	onlyChecks bool
}

func (r *Reader) reportEnv() reportEnv {
	return reportEnv{reader: r, context: r.context.WithArchived(), reads: new(sync.Map)}
}

func (e reportEnv) field(ctx context.Context, model, name string) *odoo.Field {
	schema, err := e.reader.schema(ctx, model)
	if err != nil { // the read that follows fails for the same reason
		return nil
	}
	return schema.Fields[name]
}

func (e reportEnv) Has(ctx context.Context, model, name string) bool {
	return e.field(ctx, model, name) != nil
}

func (e reportEnv) CanGroup(ctx context.Context, model, name string) bool {
	field := e.field(ctx, model, name)
	return field != nil && field.Groupable
}

func (e reportEnv) OptionLabel(ctx context.Context, of catalog.Field, value string) string {
	if field := e.field(ctx, of.Model, of.Name); field != nil {
		return optionLabel(field, value)
	}
	return value
}

func (e reportEnv) EndOf(period dates.Span, key string) catalog.ReportEnv {
	last := period.In(e.reader.zone()).End.Add(-time.Second)
	return e.With(key, Wire(last, odoo.Datetime))
}

func (e reportEnv) With(key string, value any) catalog.ReportEnv {
	e.context = e.context.With(map[string]any{key: value})
	return e
}

func (e reportEnv) Sums(
	ctx context.Context, model string, where domain.Node, by []string, fields ...string,
) ([]catalog.Values, error) {
	return e.once(fmt.Sprint(model, domain.Encode(where), by, fields), func() ([]catalog.Values, error) {
		m, search, err := e.selectAll(ctx, model, where)
		if err != nil {
			return nil, err
		}
		keys, err := checkTerms(ctx, by, m.groupKey)
		if err != nil {
			return nil, err
		}
		measures, err := checkTerms(ctx, fields, m.measure)
		if err != nil {
			return nil, err
		}
		return e.whole(ctx, m, search, func(search odoo.Search) ([]catalog.Values, error) {
			search, err := m.restrictToAccessible(ctx, search)
			if err != nil {
				return nil, err
			}
			rows, err := e.reader.conn.Groups(ctx,
				odoo.Grouping{Search: search, By: specs(keys), Aggregates: specs(measures)})
			groups := make([]catalog.Values, len(rows))
			for i, row := range rows {
				groups[i] = catalog.Values{}
				for at, column := range slices.Concat(keys, measures) {
					groups[i][column.asked] = column.present(e.reader, row[at])
				}
			}
			return groups, err
		})
	})
}

func (e reportEnv) Search(
	ctx context.Context, model string, where domain.Node, fields ...string,
) ([]catalog.Values, error) {
	return e.once(fmt.Sprint(model, domain.Encode(where), fields), func() ([]catalog.Values, error) {
		m, search, err := e.selectAll(ctx, model, where)
		if err != nil {
			return nil, err
		}
		return e.read(ctx, m, search, fields)
	})
}

func (e reportEnv) Read(ctx context.Context, model string, ids []int64, fields ...string) ([]catalog.Values, error) {
	m, search, err := e.selectAll(ctx, model, domain.And{})
	if err != nil {
		return nil, err
	}
	search.Where, e.onlyChecks = domain.And{search.Where, odoo.In("id", ids)}, e.onlyChecks || len(ids) == 0
	return e.read(ctx, m, search, fields)
}

func (e reportEnv) read(ctx context.Context, m *Model, search odoo.Search, fields []string) ([]catalog.Values, error) {
	columns, err := m.columns(ctx, fields, false)
	if err != nil {
		return nil, err
	}
	search.Order = "id"
	return e.whole(ctx, m, search, func(search odoo.Search) ([]catalog.Values, error) {
		found, err := m.fetch(ctx, search, columns.paths)
		records := make([]catalog.Values, len(found))
		for i, record := range found {
			for _, column := range columns.paths {
				record[column.last().Name] = e.reader.Present(column.last(), record[column.last().Name])
			}
			records[i] = catalog.Values(record)
		}
		return records, err
	})
}

func (e reportEnv) once(key string, read func() ([]catalog.Values, error)) ([]catalog.Values, error) {
	first, _ := e.reads.LoadOrStore(fmt.Sprint(key, e.context.Extra), sync.OnceValues(read))
	return first.(func() ([]catalog.Values, error))()
}

// selectAll checks a domain. Its search has the records that policy excludes too, so it must go through whole.
func (e reportEnv) selectAll(ctx context.Context, model string, where domain.Node) (*Model, odoo.Search, error) {
	m, err := e.reader.Model(ctx, model)
	if err != nil {
		return nil, odoo.Search{}, err
	}
	if where, err = m.checkDomain(ctx, where); err != nil {
		return nil, odoo.Search{}, err
	}
	search := m.withExcluded().search(where)
	search.Context, search.Limit = e.context, maxReportRecords+1
	return m, search, nil
}

// whole runs a read, unless it would be partial: if it is too large, or if policy excludes one of its records.
func (e reportEnv) whole(
	ctx context.Context, m *Model, search odoo.Search, read func(odoo.Search) ([]catalog.Values, error),
) ([]catalog.Values, error) {
	if e.onlyChecks {
		return nil, nil
	}
	var checking parallel.Group
	var keep domain.And
	for _, exclusion := range m.exclusions {
		keep = append(keep, exclusion.keep)
	}
	if excluded := search; keep != nil {
		excluded.Where, excluded.Order, excluded.Limit = domain.And{search.Where, domain.Not{Node: keep}}, "id", 1
		search.Where = domain.And{search.Where, keep}
		checking.Go(func() error {
			ids, err := e.reader.conn.SearchIDs(ctx, excluded)
			if len(ids) > 0 {
				return fault.New(fault.Denied, "report.excluded", fault.Safe(m.Name()))
			}
			return err
		})
	}
	found, err := read(search)
	if refusal := checking.Wait(); refusal != nil {
		return nil, refusal
	} else if len(found) > maxReportRecords {
		return nil, fault.New(fault.Invalid, "report.too_large", maxReportRecords, fault.Safe(m.Name()))
	}
	return found, err
}
