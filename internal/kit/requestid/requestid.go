// Package requestid ties what a caller is told of a failure to what the server log says of it.
package requestid

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// Header is the response header that holds the id. One that a request brings is ignored: it could be forged.
const Header = "X-Request-Id"

type key struct{}

// New returns a context that carries a new id.
func New(ctx context.Context) (_ context.Context, id string) {
	id = fmt.Sprintf("%016x", rand.Uint64()) //nolint:gosec // a label, not a secret
	return context.WithValue(ctx, key{}, id), id
}

// From returns the id of the request that ctx serves, if it serves one.
func From(ctx context.Context) (id string, ok bool) {
	id, ok = ctx.Value(key{}).(string)
	return id, ok
}

// Cite returns an internal failure with the request's id in its message, and any other as it is.
func Cite(ctx context.Context, failure *fault.Error) *fault.Error {
	id, ok := From(ctx)
	if !ok || failure.Kind != fault.Internal || strings.Contains(failure.Error(), id) {
		return failure
	}
	return fault.New(fault.Internal, "gateway.request_id", failure, fault.Safe(id)).Because(failure.Cause)
}
