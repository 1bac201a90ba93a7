// Package bulk cuts the records of an import or a large update into chunks.
package bulk

import (
	"context"
	"errors"

	"odoo-mcpd/internal/changes/change"
)

// Record is one record to create or, if it has an ID, to update.
type Record struct {
	Row        int
	ID         int64
	Values     change.Values
	ExternalID string
	Links      map[string]int
}

// Refusal says why a record was left out.
type Refusal struct {
	Row int
	Err error
}

// Work collects the chunks of a bulk step.
type Work struct {
	Summary change.BulkSummary
	Report  []byte
}

// Add checks some records, and adds those that pass.
func (w *Work) Add(context.Context, []Record) ([]Refusal, error) { return nil, errors.ErrUnsupported }
