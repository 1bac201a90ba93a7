// Package importer turns the rows of a file into the records of a bulk step.
package importer

import (
	"context"
	"errors"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/orm"
)

// Prepare adds the records of an import to work, and returns the request to store and its summary.
func Prepare(context.Context, *orm.Env, change.Request, *bulk.Work) (*change.Prepared, error) {
	return nil, errors.ErrUnsupported
}
