package resolve

import (
	"regexp"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
)

// IsBulk reports whether a normalized request is to be cut into chunks.
func IsBulk(request change.Request) bool {
	return request.Kind == change.Import || len(request.IDs) > orm.MaxRecords
}

// checkCount bounds a request's ids. Only an update of records that exist can be a bulk step, and only if it is
// proposed as one. A program that uses Odoo's own API expects its write to be one transaction.
func checkCount(plan *orm.Plan, request change.Request) error {
	switch count := len(request.IDs); {
	case count <= orm.MaxRecords:
		return nil
	case request.Kind != change.Update || request.OdooShaped || request.File != nil || plan.Stored ||
		len(orm.Existing(request.IDs)) < count:
		return errIDs()
	case count > change.MaxBulkRecords:
		return ErrTooMany()
	}
	return nil
}

// ErrTooMany refuses a bulk step that is too large.
func ErrTooMany() error { return fault.New(fault.Invalid, "bulk.too_many", change.MaxBulkRecords) }

// maxVolume bounds the values of an update that keeps them for each of its records.
const maxVolume = 32 << 20

// CheckVolume refuses an update whose values, given once for many records, come to too much.
func CheckVolume(ids []int64, values []change.Values) error {
	volume := 0
	for i := range ids {
		if volume += len(orm.JSON(values[min(i, len(values)-1)])); volume > maxVolume {
			return fault.New(fault.Invalid, "bulk.values_too_large", maxVolume>>20)
		}
	}
	return nil
}

// importModule is the module of the external ids that are given without one, as in Odoo's own import.
const importModule = "__import__"

// externalID matches those that belong to no module. Odoo would let a new record take over a module's.
var externalID = regexp.MustCompile(`^(?:__(?:import|export)__\.[^\s\x00]+|[^.\s\x00]+)$`)

// parseChunk has a chunk sent without mail, and with its external ids.
func (d *Draft) parseChunk() error {
	if d.Request.Kind != change.Create {
		d.Context = d.Context.With(catalog.QuietWrite)
		return nil
	}
	d.Context = d.Context.With(catalog.QuietCreate)
	if known := catalog.For(d.Request.Model); !setsSyncedLink(d.Request.Values, known.Syncs) {
		d.Context = d.Context.With(known.Import.Unsynced)
	}
	for _, id := range d.Request.ExternalIDs {
		if id != "" && !externalID.MatchString(id) {
			return fault.New(fault.Invalid, "bulk.bad_external_id", id)
		}
	}
	if len(d.Request.ExternalIDs) > 0 { // under this key, create takes the value "id" for an external id
		d.Context = d.Context.With(change.Values{"_import_current_module": importModule})
	}
	return nil
}

func setsSyncedLink(records []change.Values, syncs []catalog.Sync) bool {
	return slices.ContainsFunc(records, func(values change.Values) bool {
		isSet := func(sync catalog.Sync) bool { return values[sync.Link] != nil || values[sync.List] != nil }
		return slices.ContainsFunc(syncs, isSet)
	})
}
