package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/parallel"
)

// This file finds its way among the records that a business action has read.

const contactModel = "res.partner"

func recordIDs(records []Values) (ids []int64) {
	for _, record := range records {
		ids = append(ids, record.id())
	}
	return ids
}

// withID returns nil if none of the records has the id.
func withID(records []Values, id int64) Values {
	if at := slices.IndexFunc(records, func(record Values) bool { return record.id() == id }); at >= 0 {
		return records[at]
	}
	return nil
}

// linkedTo returns the records whose many2one has an id.
func linkedTo(records []Values, field string, id int64) []Values {
	return slices.DeleteFunc(slices.Clone(records), func(record Values) bool { return record.ref(field) != id })
}

// linkedRecords returns the different records in a many2one of some records, each with its id and its name.
func linkedRecords(records []Values, field string) (linked []Values) {
	for _, record := range records {
		id, name := record.link(field)
		if id != 0 && withID(linked, int64(id)) == nil {
			linked = append(linked, Values{"id": id, "display_name": name})
		}
	}
	return linked
}

// linkedIDs returns the different ids in a many2one of some records.
func linkedIDs(records []Values, field string) []int64 {
	return recordIDs(linkedRecords(records, field))
}

// idsAmong returns the ids of those records that are of a model.
func idsAmong(records []Ref, model string) (ids []int64) {
	for _, record := range records {
		if record.Model == model {
			ids = append(ids, record.ID)
		}
	}
	return ids
}

// pendingRecords are those that the earlier steps of a plan are yet to make or to act on.
func pendingRecords(env Env, a Action) []Ref {
	return slices.DeleteFunc(slices.Clone(a.Earlier), func(record Ref) bool {
		planned, _ := env.Planned(record)
		return !planned
	})
}

// linked returns the record at the end of a many2one, with what has been read of it by paths.
func (v Values) linked(link string) Values {
	id, name := v.link(link)
	record := Values{"id": id, "display_name": name}
	for path := range v {
		if field, follows := strings.CutPrefix(path, link+"."); follows && len(v.all(path)) == 1 {
			record[field] = v.all(path)[0]
		}
	}
	return record
}

// firstRef returns the id in a many2one that has had several names.
func (v Values) firstRef(fields string) (id int64) {
	for _, field := range list(fields) {
		id = cmp.Or(id, v.ref(field))
	}
	return id
}

// pathLink is a many2one of some records, with its model. Those of the paths that start with it are to be read.
type pathLink struct {
	records     []Values
	name, model string
	paths       []string
}

// readPaths gives records the values at the end of some paths, as Button.Reads would.
func readPaths(ctx context.Context, env Env, links ...pathLink) error {
	found, err := parallel.Map(ctx, len(links), links, func(link pathLink) ([]Values, error) {
		var fields []string
		for _, path := range link.paths {
			if field, follows := strings.CutPrefix(path, link.name+"."); follows {
				fields = append(fields, field)
			}
		}
		return env.Read(ctx, link.model, linkedIDs(link.records, link.name), fields...)
	})
	if err != nil {
		return err
	}
	for i, link := range links {
		for _, record := range link.records {
			for field, value := range withID(found[i], record.ref(link.name)) {
				record[link.name+"."+field] = []any{value}
			}
		}
	}
	return nil
}

// readLinked reads the record in a link. Without one it returns no values.
func readLinked(ctx context.Context, env Env, record Values, link, model string, fields ...string) (Values, error) {
	if record.ref(link) == 0 {
		return Values{}, nil
	}
	found, err := env.Read(ctx, model, []int64{record.ref(link)}, fields...)
	if len(found) == 0 {
		return Values{}, err
	}
	return found[0], nil
}
