package change

import (
	"regexp"
	"slices"
	"strings"
)

// The limits of a plan.
const (
	MaxSteps    = 50
	MaxStepName = 64
)

// Plan is what a proposal asks for: requests that are carried out in order. One tool call is a plan of one step,
// with no title.
type Plan struct {
	Title string `json:"title"`
	Steps []Step `json:"steps"`
	// IdempotencyKey is as in Request.
	IdempotencyKey string `json:"idempotency_key,omitzero"`
}

// Step is one request of a plan. Later steps refer to its records as "$" and its name.
type Step struct {
	Name    string  `json:"name,omitzero"`
	Request Request `json:"request"`
}

// Recordset is some records of one model.
type Recordset struct {
	Model string  `json:"model"`
	IDs   []int64 `json:"ids"`
}

// idsPerStep is more than the records that one step can make.
const idsPerStep = 1000

// PlannedID stands for the nth record of a step, both counted from 0, until Odoo has given it an id. It is negative.
// In a request, that of a step's first record stands for all of them.
func PlannedID(step, n int) int64 { return -int64(step*idsPerStep + n + 1) }

// PlannedBy reverses PlannedID. ok is false for the id of a record that exists.
func PlannedBy(id int64) (step, n int, ok bool) {
	return int(-id-1) / idsPerStep, int(-id-1) % idsPerStep, id < 0
}

// stepReference matches "$name", and the ways in which models embellish it.
var stepReference = regexp.MustCompile(`^\s*\$\{?([\pL\d_-]+)(?:\.ids?)?\}?\s*$`)

// FindStep returns the position of the step that a text refers to, or -1 if it is ordinary text.
func FindStep(names []string, text string) int {
	match := stepReference.FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, match[1]) })
}
