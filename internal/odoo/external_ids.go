package odoo

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

const (
	externalIDBatch = 1000
	// maxSingleLookups bounds the external ids that are looked up with a call each.
	maxSingleLookups = 5000
	parallelLookups  = 4
)

// ExternalIDs looks up external ids of the form module.name. Those that are unused are left out of the result.
// One that names a record of another model, or one that the user may not see, may have the id 0.
func (c *Conn) ExternalIDs(ctx context.Context, model string, names []string, in Context) (map[string]int64, error) {
	found, in := map[string]int64{}, in.WithArchived()
	err := c.searchExternalIDs(ctx, model, names, found)
	if !fault.Is(err, fault.OdooDenied) {
		return found, err
	}
	// From Odoo 15 only administrators may search them.
	if err := c.confirmExportedIDs(ctx, model, names, found); err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return found[name] != 0 })
	if len(rest) > maxSingleLookups {
		return nil, fault.New(fault.Invalid, "import.too_many_external_ids", maxSingleLookups)
	}
	ids, err := parallel.Map(ctx, parallelLookups, rest, func(name string) (*int64, error) {
		return c.externalID(ctx, model, name, in)
	})
	for i, id := range ids {
		if id != nil {
			found[rest[i]] = *id
		}
	}
	return found, err
}

func (c *Conn) searchExternalIDs(ctx context.Context, model string, names []string, found map[string]int64) error {
	for batch := range slices.Chunk(names, externalIDBatch) {
		var locals []any
		for _, name := range batch {
			_, local, _ := strings.Cut(name, ".")
			locals = append(locals, local)
		}
		entries, err := c.SearchRead(ctx, Search{
			Model: "ir.model.data", Where: domain.Condition{Path: "name", Operator: domain.In, Value: locals},
		}, []string{"module", "name", "model", "res_id"})
		if err != nil {
			return err
		}
		for _, entry := range entries {
			id, _ := entry["res_id"].(float64)
			if entry.Text("model") != model {
				id = 0
			}
			found[entry.Text("module")+"."+entry.Text("name")] = int64(id)
		}
	}
	return nil
}

// exportedID is an external id that Odoo's export has made up. It holds the record's id.
var exportedID = regexp.MustCompile(`^__export__\.\w+_(\d{1,9})_[0-9a-f]{8}$`)

// confirmExportedIDs asks the records that such ids point to whether they have them.
func (c *Conn) confirmExportedIDs(ctx context.Context, model string, names []string, found map[string]int64) error {
	var ids []int64
	for _, name := range names {
		if parts := exportedID.FindStringSubmatch(name); parts != nil {
			id, _ := strconv.ParseInt(parts[1], 10, 64) // the pattern has checked it
			ids = append(ids, id)
		}
	}
	for batch := range slices.Chunk(ids, externalIDBatch) {
		var byID map[int64]string
		if err := c.Call(ctx, Call{Model: model, Method: "get_external_id", IDs: batch}, &byID); err != nil {
			return err
		}
		for id, name := range byID {
			if name != "" { // which is what Odoo answers for a record that has none
				found[name] = id
			}
		}
	}
	return nil
}

// externalID returns nil for one that is unused.
func (c *Conn) externalID(ctx context.Context, model, name string, in Context) (*int64, error) {
	owner, id, err := c.reference(ctx, name, in)
	switch {
	case errors.Is(err, pythonError("ValueError")):
		return nil, nil
	case fault.Is(err, fault.OdooDenied) || err == nil && owner != model:
		return new(int64), nil
	}
	return &id, err
}

// reference finds the record with an external id. Odoo raises a ValueError if there is none.
func (c *Conn) reference(ctx context.Context, externalID string, in Context) (model string, id int64, err error) {
	module, name, _ := strings.Cut(externalID, ".")
	var pair [2]any
	err = c.Call(ctx, Call{
		Model: "ir.model.data", Method: "check_object_reference", Context: in,
		Args: []Arg{{"module", module}, {"xml_id", name}, {"raise_on_access_error", true}},
	}, &pair)
	model, _ = pair[0].(string)
	number, _ := pair[1].(float64)
	return model, int64(number), err
}
