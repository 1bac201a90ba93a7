package records

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Selection is the records that a caller asks for.
type Selection struct {
	Domain domain.Node
	// Name, if set, must be part of a record's name.
	Name            string
	IncludeArchived bool
	Order           string
	// Limit is the configured default if zero.
	Limit, Offset int
}

// Page is some rows of a result.
type Page struct {
	Columns []string
	Rows    [][]any
	HasMore bool
	// IDs are those of the rows' records, if rows are records.
	IDs []int64
	// Total is the number of all matching records, if it was asked for.
	Total *int
}

// Search reads fields of the selected records, or their default fields.
func (m *Model) Search(ctx context.Context, selection Selection, fields []string, count bool) (*Page, error) {
	if m.needsSortInMemory(selection.Order) {
		ids, columns, err := m.sortInMemory(ctx, selection, fields)
		if err != nil {
			return nil, err
		}
		return m.pageAmong(ctx, ids, selection, columns, count)
	}
	// Matching names inside the search saves a call for each name. If that finds nothing, the search is repeated with
	// each name looked up first, so that an unknown name is reported.
	if filter, ok := m.withNamesInline(selection.Domain); ok {
		inlined := selection
		inlined.Domain = filter
		page, err := m.searchPage(ctx, inlined, fields, count)
		if err == nil && len(page.Rows) > 0 || err != nil && !fault.Is(err, fault.Invalid, fault.OdooDenied) {
			return page, err
		}
	}
	return m.searchPage(ctx, selection, fields, count)
}

func (m *Model) searchPage(ctx context.Context, selection Selection, fields []string, count bool) (*Page, error) {
	search, columns, err := m.prepare(ctx, selection, fields)
	if err != nil {
		return nil, err
	}
	if m.scope() != nil {
		ids, err := m.accessibleIDs(ctx, search)
		if err != nil {
			return nil, err
		}
		return m.pageAmong(ctx, ids, selection, columns, count)
	}
	search.Limit = m.reader.limit(selection.Limit, m.reader.caller.Config.DefaultLimit)

	var total *int
	var counting parallel.Group
	if count {
		counting.Go(func() error {
			n, err := m.reader.conn.Count(ctx, search)
			total = &n
			return err
		})
	}
	page, err := m.page(ctx, search, columns)
	if err = cmp.Or(err, counting.Wait()); err != nil {
		return nil, err
	}
	page.Total = total
	return page, nil
}

// pageAmong reads the selection's page of records that are already listed, in their order.
func (m *Model) pageAmong(
	ctx context.Context, ids []int64, selection Selection, columns columnSet, count bool,
) (*Page, error) {
	shown := paginate(ids, selection.Offset, m.reader.limit(selection.Limit, m.reader.caller.Config.DefaultLimit))
	read, err := m.page(ctx, m.byIDs(shown), columns)
	if err != nil {
		return nil, err
	}
	page := &Page{Columns: read.Columns, HasMore: len(ids)-len(shown) > selection.Offset}
	for _, id := range shown {
		if at := slices.Index(read.IDs, id); at >= 0 {
			page.IDs, page.Rows = append(page.IDs, id), append(page.Rows, read.Rows[at])
		}
	}
	if count {
		page.Total = new(len(ids))
	}
	return page, nil
}

func paginate[T any](all []T, offset, limit int) []T {
	rest := all[min(offset, len(all)):]
	return rest[:min(limit, len(rest))]
}

// prepare checks which records are asked for, in which order, and which of their fields.
func (m *Model) prepare(
	ctx context.Context, selection Selection, fields []string,
) (search odoo.Search, columns columnSet, err error) {
	if search, err = m.Select(ctx, selection); err != nil {
		return search, columns, err
	}
	if search.Order, err = m.order(ctx, selection.Order); err != nil {
		return search, columns, fault.Within("order", err)
	}
	if columns, err = m.columns(ctx, fields, false); err == nil && len(fields) > 0 {
		err = m.warnAboutCosts(ctx, search, columns.paths)
	}
	return search, columns, fault.Within("fields", err)
}

// Get reads fields of one record, archived or not.
func (m *Model) Get(ctx context.Context, id int64, fields []string) (*Page, error) {
	columns, err := m.columns(ctx, fields, true)
	if err != nil {
		return nil, fault.Within("fields", err)
	}
	page, err := m.page(ctx, m.byIDs([]int64{id}), columns)
	if err == nil && len(page.Rows) == 0 {
		return nil, NoSuchRecord(m.Name(), id)
	}
	return page, err
}

// URL is where a person opens one of the model's records in Odoo.
func (m *Model) URL(id int64) string { return m.reader.conn.RecordURL(m.Name(), id) }

// URLPattern is URL for any record, with {id} for the id that ends it.
func (m *Model) URLPattern() string { return strings.TrimSuffix(m.URL(0), "0") + "{id}" }

// byIDs selects records by id. Unlike Odoo's read, a search applies the scope, and skips a record that the user may not
// see.
func (m *Model) byIDs(ids []int64) odoo.Search {
	search := m.search(m.includingArchived(odoo.In("id", ids)))
	search.Order, search.Limit = "id", len(ids)
	return search
}

// Select checks which records are asked for. It leaves their order and number to the caller.
func (m *Model) Select(ctx context.Context, selection Selection) (odoo.Search, error) {
	m.reader.budget.reset()
	where, err := m.checkDomain(ctx, selection.Domain)
	if err != nil {
		return odoo.Search{}, fault.Within("domain", err)
	}
	if name := strings.TrimSpace(selection.Name); name != "" {
		named, err := m.queryCondition(ctx, likeEscaper.Replace(name))
		if err != nil {
			return odoo.Search{}, fault.Within("query", err)
		}
		where = domain.And{where, named}
	}
	if where, err = m.outsideTokens(ctx, where); err != nil {
		return odoo.Search{}, fault.Within("domain", err)
	}
	m.noteScope()
	search := m.search(where)
	if search.Offset = selection.Offset; selection.IncludeArchived {
		search.Context = search.Context.WithArchived()
	}
	return search, nil
}

func (r *Reader) limit(asked, fallback int) int {
	maximum := r.caller.Config.MaxLimit
	if asked > maximum {
		r.note("notes.limit_lowered", maximum)
	}
	return min(cmp.Or(asked, fallback), maximum)
}

// page reads up to search.Limit records. One more is fetched, which tells whether there are more without counting them.
func (m *Model) page(ctx context.Context, search odoo.Search, columns columnSet) (*Page, error) {
	limit := search.Limit
	search.Limit++
	found, paths, err := m.fetchLeniently(ctx, search, columns)
	if err != nil {
		return nil, err
	}
	page := &Page{HasMore: len(found) > limit}
	found = found[:min(limit, len(found))]
	for _, column := range paths {
		page.Columns = append(page.Columns, column.String())
	}
	for _, record := range found {
		page.IDs = append(page.IDs, record.ID())
	}
	page.Rows, err = m.rows(ctx, found, paths)
	return page, err
}
