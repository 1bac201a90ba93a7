package importer

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// mention is how a cell names a record: by a folded name, or by one of its ids.
type mention struct {
	text string
	by   *odoo.Field
}

// linkColumn finds the records that the cells of one column name.
type linkColumn struct {
	*column
	m       *importer
	comodel *orm.Model
	label   string
	// ids are those that each mention could stand for, and records has what tells them apart.
	ids     map[mention][]int64
	records map[int64]odoo.Record
}

// lookUpLinks reads the columns of links, with a few calls for each.
func (m *importer) lookUpLinks(ctx context.Context) error {
	var columns []*linkColumn
	for _, c := range m.columns {
		if c.field == nil || !c.field.Type.IsLink() {
			continue
		}
		comodel, err := m.env.Reader.ModelForLookup(ctx, string(c.field.Relation))
		if err != nil {
			return fault.Within(c.field.Name, err)
		}
		columns = append(columns, &linkColumn{column: c, m: m, comodel: comodel})
	}
	err := parallel.Each(ctx, orm.MaxParallel, columns, func(c *linkColumn) error {
		return fault.Within(c.field.Name, c.load(ctx))
	})
	if err != nil {
		return err
	}
	// A state comes after the country that it is within.
	slices.SortStableFunc(columns, func(a, b *linkColumn) int { return cmp.Compare(a.within(), b.within()) })
	for _, c := range columns {
		c.fill()
	}
	return nil
}

// within names the link that tells this one's records from their namesakes, or is empty.
func (c *linkColumn) within() string { return c.m.known.Import.Within[c.field.Name] }

// listSeparator stands between the tags in a cell.
var listSeparator = regexp.MustCompile(`\s*[,;|\n]\s*`)

// items splits a cell that holds a list.
func (c *linkColumn) items(text string) []string {
	if c.field.Type == odoo.Many2one {
		return []string{text}
	}
	items := listSeparator.Split(text, -1)
	if strings.Contains(text, "\n") {
		items = strings.Split(text, "\n")
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// looksExternal matches what Odoo's export writes for a link, such as base.be.
var looksExternal = regexp.MustCompile(`^[a-z_][a-z0-9_]*\.[\w-]+$`)

// mentions lists what a text may be, the likeliest first. Only in a call is a bare number an id.
func (c *linkColumn) mentions(text string, kind extract.CellKind) []mention {
	switch {
	case c.by == databaseID || kind == extract.NumberCell && c.m.options.Source == change.FromCall:
		return []mention{{text, databaseID}}
	case c.by == externalID:
		id, _ := qualified(text) // what is no external id finds nothing
		return []mention{{id, externalID}}
	}
	name := records.Fold(text)
	all := []mention{{text: name}}
	if code := catalog.For(c.comodel.Name()).Import.Synonyms[name]; code != "" {
		all = append(all, mention{text: records.Fold(code)})
	} else if looksExternal.MatchString(text) {
		all = append(all, mention{text, externalID})
	}
	return all
}

func (c *linkColumn) load(ctx context.Context) (err error) {
	c.ids, c.records = map[mention][]int64{}, map[int64]odoo.Record{}
	for _, r := range c.m.rows {
		if cell := r.Cells[c.at]; r.problem == nil && !isEmpty(cell, c.field) {
			for _, text := range append(c.items(cell.Text), cell.Text) {
				for _, named := range c.mentions(text, cell.Kind) {
					c.ids[named] = nil
				}
			}
		}
	}
	if c.label, err = c.m.env.Conn.ModelLabel(ctx, c.m.env.SchemaKey(c.comodel.Name())); err != nil {
		return err
	}
	if err := c.findIDs(ctx); err != nil {
		return err
	}
	fields := slices.DeleteFunc([]string{"active", "company_id", c.within()}, func(name string) bool {
		return c.comodel.Schema().Fields[name] == nil
	})
	return readAll(ctx, c.comodel, slices.Concat(slices.Collect(maps.Values(c.ids))...), fields,
		func(record odoo.Record) { c.records[record.ID()] = record })
}

func (c *linkColumn) findIDs(ctx context.Context) error {
	texts := map[*odoo.Field][]string{}
	for named := range c.ids {
		if named.text != "" {
			texts[named.by] = append(texts[named.by], named.text)
		}
	}
	for _, text := range texts[databaseID] {
		if id, err := parseID(text); err == nil {
			c.ids[mention{text, databaseID}] = []int64{int64(id)}
		}
	}
	external, err := c.m.lookUpExternalIDs(ctx, c.comodel, texts[externalID])
	for text, id := range external {
		c.ids[mention{text, externalID}] = []int64{id}
	}
	if err != nil || texts[nil] == nil {
		return err
	}
	named, err := c.comodel.IDsNamed(ctx, texts[nil], c.m.known.Import.Among[c.field.Name])
	for text, ids := range named {
		c.ids[mention{text: text}] = ids
	}
	return err
}

// fill gives each row its value.
func (c *linkColumn) fill() {
	inFile := c.rowsByMention()
	for _, r := range c.m.rows {
		cell := r.Cells[c.at]
		switch {
		case r.problem != nil || isEmpty(cell, c.field):
		case c.m.options.Source == change.FromCall && change.FindStep(c.m.env.Plan.Names, cell.Text) >= 0:
			c.fillFromStep(r, cell.Text)
		case c.field.Type == odoo.Many2many:
			c.fillList(r, cell)
		default:
			c.fillOne(r, cell, inFile)
		}
	}
}

func (c *linkColumn) fillOne(r *row, cell table.Cell, inFile map[mention][]*row) {
	link := pendingLink{column: c.column, name: cell.Text}
	link.inOdoo, link.problem = c.find(r, cell.Text, cell.Kind)
	for _, named := range c.mentions(cell.Text, cell.Kind) {
		link.rows = append(link.rows, inFile[named]...)
	}
	isOwnName := slices.Contains(link.rows, r)
	if isOwnName {
		link.rows = slices.DeleteFunc(link.rows, func(other *row) bool {
			return records.Fold(other.Cells[c.at].Text) == records.Fold(cell.Text)
		})
	}
	switch {
	case len(link.rows) > 0:
		r.pending = append(r.pending, link)
	case !isOwnName: // many programs repeat a company's name under "Company", but it is not its own parent
		link.settle(r)
	}
}

// fillFromStep gives a row the records of an earlier step of the plan. Those that are yet to be made are sent as the
// reference, and compared under an id that neither a record nor a row has.
func (c *linkColumn) fillFromStep(r *row, reference string) {
	plan := *c.m.env.Plan
	plan.Stored = false // the rows keep their references as the app wrote them
	ids, _, err := plan.Records(c.comodel.Name(), reference)
	isOne := c.field.Type == odoo.Many2one
	switch {
	case err != nil:
		r.refuseCell(c.column, err)
	case isOne && len(ids) != 1:
		r.refuseCell(c.column, fault.New(fault.Invalid, "changes.step_has_several_records", len(ids)))
	case slices.Min(ids) < 0:
		r.steps = orMap(r.steps)
		if r.steps[c.field.Name] = reference; isOne {
			r.values[c.field.Name] = []any{float64(ids[0] - table.MaxRows), ""}
		}
	case isOne:
		r.values[c.field.Name] = []any{float64(ids[0]), ""}
	default:
		r.values[c.field.Name] = orm.AsList(ids)
	}
}

// orMap returns a map that can be written to. Most rows need none.
func orMap[T any](values map[string]T) map[string]T {
	if values == nil {
		return map[string]T{}
	}
	return values
}

func (c *linkColumn) fillList(r *row, cell table.Cell) {
	if id, err := c.find(r, cell.Text, cell.Kind); err == nil { // a name may have a comma in it
		r.values[c.field.Name] = orm.AsList([]int64{id})
		return
	}
	var ids []int64
	for _, item := range c.items(cell.Text) {
		id, err := c.find(r, item, cell.Kind)
		if err != nil {
			r.refuseCell(c.column, err)
			return
		}
		ids = append(ids, id)
	}
	if ids != nil {
		r.values[c.field.Name] = orm.AsList(orm.Unique(ids))
	}
}

// find returns the one record in Odoo that a text names.
func (c *linkColumn) find(r *row, text string, kind extract.CellKind) (int64, error) {
	for _, named := range c.mentions(text, kind) {
		switch found := c.narrow(r, c.ids[named]); len(found) {
		case 0:
			if outer := r.values.Link(c.within()); outer.ID != 0 && c.ids[named] != nil {
				return 0, fault.New(fault.Invalid, "import.link_outside", text, outer.Name)
			}
		case 1:
			return found[0].ID(), nil
		default:
			return 0, fault.New(fault.Invalid, "import.link_ambiguous", text, fault.Safe(strconv.Itoa(len(found))),
				fault.Safe(c.label))
		}
	}
	return 0, fault.New(fault.Invalid, "import.link_not_found", fault.Safe(c.label), text)
}

// narrow keeps those of some records that a row can mean. Of several, it prefers the active ones of the own company.
func (c *linkColumn) narrow(r *row, ids []int64) (found []odoo.Record) {
	within := r.values.Link(c.within()).ID
	for _, id := range ids {
		record := c.records[id]
		// A read leaves archived records out of a list, so one that is put there would always seem to be missing.
		if record != nil && (within == 0 || record.Link(c.within()).ID == within) &&
			(record["active"] != false || c.field.Type == odoo.Many2one) {
			found = append(found, record)
		}
	}
	found = prefer(found, func(record odoo.Record) bool { return record["active"] != false })
	return prefer(found, func(record odoo.Record) bool {
		company := record.Link("company_id").ID
		return company == 0 || company == c.m.env.CompanyID()
	})
}

// prefer keeps the items that pass a test, unless none does.
func prefer[T any](items []T, test func(T) bool) []T {
	if !slices.ContainsFunc(items, test) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !test(item) })
}
