package importer

import (
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// A key that thousands of records share would have each row compared with them all. These bound the time and memory.
const (
	maxComparisons = 2_000_000
	maxCandidates  = 3 * table.MaxRows
)

func errTooAlike() error { return fault.New(fault.Invalid, "import.too_alike") }

// matcher finds the record of each row, among those that were read for it. It does no I/O.
type matcher struct {
	*keySet
	// mapped are the fields that have a column, without the ids.
	mapped []*odoo.Field
	syncs  []catalog.Sync
	skip   bool

	externalIDs map[string]int64
	records     map[int64]*record
	holders     map[slot][]*record
	// kept are the rows that are no duplicates, and taken those that give a unique field its value.
	kept  map[slot][]*row
	taken map[slot]*row
	// overruled counts, by link, the rows with cells that Odoo would overwrite from the linked record.
	overruled   map[string]*overruled
	comparisons int
}

func newMatcher(keys *keySet, mapped []*odoo.Field, known *catalog.Model, skip bool) *matcher {
	return &matcher{
		keySet: keys, mapped: slices.DeleteFunc(slices.Clone(mapped), isID), skip: skip,
		syncs:   slices.Concat(known.Syncs, known.Import.Syncs),
		records: map[int64]*record{}, holders: map[slot][]*record{}, kept: map[slot][]*row{}, taken: map[slot]*row{},
		overruled: map[string]*overruled{},
	}
}

// add makes a record known, unless it is.
func (x *matcher) add(values odoo.Record) {
	if x.records[values.ID()] != nil {
		return
	}
	found := &record{Record: values}
	x.records[values.ID()] = found
	for _, k := range slices.Concat(x.keys, x.anchors) {
		if s := (slot{k, x.value(k, values)}); s.value != "" {
			x.holders[s] = append(x.holders[s], found)
		}
	}
}

// candidates returns the records that a row is to be compared with, or none once there have been too many.
func (x *matcher) candidates(k *key, r *row) []*record {
	holders := x.holders[slot{k, x.value(k, r.values)}]
	if x.comparisons += len(holders); x.comparisons > maxComparisons {
		return nil
	}
	return holders
}

// match settles some rows.
func (x *matcher) match(rows []*row) error {
	eachOpen(rows, x.matchByID)
	x.matchByKeys(rows)
	eachOpen(rows, x.matchWhole)
	if x.comparisons > maxComparisons {
		return errTooAlike()
	}
	eachOpen(rows, x.checkExternalID)
	for _, r := range rows {
		if r.problem == nil && r.repeats == nil && (r.record == nil || !x.skip) {
			x.dropOverruled(r)
			if r.record != nil && r.record.row == r {
				r.changed = x.differences(r, r.record)
			}
			x.checkUnique(r)
		}
	}
	return nil
}

func eachOpen(rows []*row, settle func(*row)) {
	for _, r := range rows {
		if r.isOpen() {
			settle(r)
		}
	}
}

// matchByKeys tries each key on all rows before the next, so that a sure match takes its record before a less sure
// one can. A row that takes a record may give it other keys. The rows that got none are then tried again, so that they
// end as they would in the next import.
func (x *matcher) matchByKeys(rows []*row) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !r.isOpen() })
	hasRecord := func(r *row) bool { return r.record != nil }
	for range maxDepth {
		rest := slices.DeleteFunc(slices.Clone(rows), hasRecord)
		for _, r := range rest {
			r.problem, r.repeats = nil, nil
		}
		for _, k := range x.keys {
			eachOpen(rest, func(r *row) { x.matchByKey(r, k) })
		}
		if !slices.ContainsFunc(rest, hasRecord) {
			return
		}
	}
}

// after is a record as the import leaves it, so far.
func (x *matcher) after(held *record) odoo.Record {
	if held.row == nil || x.skip {
		return held.Record
	}
	return orm.Merged(held.Record, held.row.values)
}

// idOf returns the id of the record that a row names by one of its ids. ok is false if it names none that exists.
func (x *matcher) idOf(r *row) (id int64, ok bool) {
	if number, given := r.values[databaseID.Name].(float64); given && slices.Contains(x.ids, databaseID) {
		return int64(number), true
	}
	id, ok = x.externalIDs[r.values.Text(externalID.Name)]
	return id, ok && slices.Contains(x.ids, externalID)
}

func (x *matcher) matchByID(r *row) {
	if id, ok := x.idOf(r); ok && x.records[id] == nil {
		r.refuse(fault.New(fault.Invalid, "import.no_record_with_id"))
	} else if ok {
		claim(r, x.records[id], -1)
	}
}

func (x *matcher) matchByKey(r *row, k *key) {
	value := x.value(k, r.values)
	var found []*record
	for _, holder := range x.candidates(k, r) {
		if values := x.after(holder); x.value(k, values) == value && !x.areApart(k, r.values, values) {
			found = append(found, holder)
		}
	}
	found = prefer(found, func(holder *record) bool { return !holder.isArchived() })
	if len(found) == 1 {
		claim(r, found[0], slices.Index(x.keys, k))
	} else if len(found) > 1 {
		count := safeNumber(len(found))
		r.refuse(fault.New(fault.Invalid, "import.several_records", count, labels(k.fields), someIDs(found)))
	}
}

// claim gives a record to the row that finds it by the earliest key, and of those to the first.
func claim(r *row, found *record, key int) {
	rival := found.row
	if rival != nil && (found.key < key || found.key == key && rival.Number < r.Number) {
		r.repeats = rival
		return
	} else if rival != nil {
		rival.record, rival.repeats = nil, r
	}
	r.record, found.row, found.key = found, r, key
}

// matchWhole finds, for a row without a key, a record that already holds all of it. It does not claim that record,
// since it changes nothing.
func (x *matcher) matchWhole(r *row) {
	anchor := x.anchor(r)
	if anchor == nil {
		if x.isKeyless(r) {
			r.refuse(fault.New(fault.Invalid, "import.nothing_to_match"))
		}
		return
	}
	for _, holder := range x.candidates(anchor, r) {
		values := x.after(holder)
		if x.value(anchor, values) == x.value(anchor, r.values) && x.differences(r, &record{Record: values}) == nil {
			r.record = holder
			return
		}
	}
}

// checkExternalID refuses a new record an id that would be taken from another, or that belongs to a module.
func (x *matcher) checkExternalID(r *row) {
	id := r.values.Text(externalID.Name)
	if _, inUse := x.externalIDs[id]; inUse {
		r.refuse(fault.New(fault.Invalid, "import.external_id_taken", strings.TrimPrefix(id, importModule)))
	} else if id != "" && !strings.HasPrefix(id, importModule) && !strings.HasPrefix(id, exportModule) {
		r.refuse(fault.New(fault.Invalid, "import.external_id_of_module", id))
	}
}

// checkUnique refuses a row that would give its record a value that Odoo allows only once.
func (x *matcher) checkUnique(r *row) {
	for _, k := range x.unique {
		s, field := slot{k, x.value(k, r.values)}, k.fields[0]
		switch {
		case s.value == "" || r.record != nil && !slices.Contains(r.changed, field):
		case x.holders[s] != nil:
			r.refuse(fault.New(fault.Invalid, "import.unique_in_odoo", labels(k.fields), someIDs(x.holders[s])))
		case x.taken[s] != nil:
			r.refuse(fault.New(fault.Invalid, "import.unique_in_file", labels(k.fields), safeNumber(x.taken[s].Number)))
		default:
			x.taken[s] = r
		}
	}
}

// safeNumber is a count or a row's number, which tells nothing of what a file holds.
func safeNumber(n int) fault.Safe { return fault.Safe(strconv.Itoa(n)) }

func labels(fields []*odoo.Field) fault.Safe {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = label(field).String()
	}
	return fault.Safe(strings.Join(texts, ", "))
}

func someIDs(found []*record) string {
	const maxListed = 5
	var ids []string
	for _, holder := range found[:min(len(found), maxListed)] {
		ids = append(ids, strconv.FormatInt(holder.ID(), 10))
	}
	return strings.Join(ids, ", ")
}
