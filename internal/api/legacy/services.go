package legacy

import (
	"context"
	"net/http"
	"strings"

	"odoo-mcpd/internal/api/legacy/xmlrpc"
	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

const maxBodyBytes = 10 << 20

// faultCodes are those that clients of the module know. Any other failure is code 1, as in Odoo.
var faultCodes = map[fault.Kind]int64{
	fault.OdooRefused: 2, fault.Unauthenticated: 3, fault.OdooDenied: 4, fault.Invalid: 400,
	fault.Denied: 403, fault.Barred: 403, fault.Paused: 403, fault.NotFound: 404, fault.RateLimited: 429,
}

type xmlrpcHandler func(context.Context, gateway.RequestInfo, xmlrpc.Call) (any, error)

// xmlrpcService serves an XML-RPC service.
func (h *handler) xmlrpcService(handle xmlrpcHandler) http.Handler {
	respond := func(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) ([]byte, error) {
		call, err := xmlrpc.ReadCall(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if err != nil {
			return nil, fault.New(fault.Invalid, "legacy.bad_xmlrpc", err.Error())
		}
		value, err := handle(r.Context(), info, call)
		if err != nil {
			return nil, err
		}
		return xmlrpc.Response(value)
	}
	return h.whenEnabled(func(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) {
		body, err := respond(w, r, info)
		if err != nil {
			failure := fault.From(err)
			//nolint:errorlint // an error that is itself a fault has been logged by the gateway
			if failure.Kind == fault.Internal && failure != err {
				failure = h.Gateway.Explain(r.Context(), err)
			}
			gateway.Status(w.Header(), failure) // for Retry-After; a fault itself travels with status 200
			body = xmlrpc.Fault(max(1, faultCodes[failure.Kind]), failure.Error())
		}
		w.Header().Set("Content-Type", "text/xml; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = w.Write(body) // fails only if the client has gone
	})
}

func unknownMethod(name, known string) error {
	return fault.New(fault.NotFound, "legacy.method_not_served", fault.Name(name), known)
}

// db answers from what the gateway already knows, so no call of it can reach Odoo's database manager.
func (h *handler) db(ctx context.Context, _ gateway.RequestInfo, call xmlrpc.Call) (any, error) {
	odoo, err := h.OdooInfo(ctx)
	switch call.Method {
	case "list":
		return []any{odoo.Database}, err
	case "server_version":
		return odoo.Version, err
	case "db_exist":
		return len(call.Params) == 1 && call.Params[0] == odoo.Database, err
	}
	return nil, unknownMethod(call.Method, "list, server_version, db_exist")
}

func (h *handler) common(ctx context.Context, info gateway.RequestInfo, call xmlrpc.Call) (any, error) {
	switch call.Method {
	case "version":
		odoo, err := h.OdooInfo(ctx)
		return odoo.VersionInfo, err
	case "authenticate", "login":
		userID, err := h.authenticate(ctx, info, call)
		if fault.Is(err, fault.Unauthenticated) {
			return false, nil // as Odoo answers
		}
		return userID, err
	}
	return nil, unknownMethod(call.Method, "version, authenticate, login")
}

func (h *handler) authenticate(ctx context.Context, info gateway.RequestInfo, call xmlrpc.Call) (int64, error) {
	args := bind([]string{"db", "login", "key", "user_agent_env"}, call.Params, nil)
	database, login, key := args.text("db"), args.text("login"), args.text("key")
	if args.err != nil {
		return 0, args.err
	}
	authed, err := h.authenticateKey(ctx, info, database, withLogin(key, login))
	if err != nil {
		return 0, err
	}
	task := gateway.Task{Name: call.Method, Event: audit.AuthSuccess, ReadOnly: true}
	return gateway.Run(ctx, authed, task, func(_ context.Context, call *tools.Call) (int64, error) {
		return call.User.ID, nil
	})
}

// withLogin writes a key as login:key, in place of any login that it came with.
func withLogin(key, login string) string {
	return login + ":" + key[strings.LastIndexByte(key, ':')+1:]
}

func (h *handler) authenticateKey(
	ctx context.Context, info gateway.RequestInfo, database, key string,
) (*gateway.AuthedRequest, error) {
	if err := h.checkDatabase(ctx, database); err != nil {
		return nil, err
	}
	return h.Gateway.AuthenticateOdooKey(ctx, info, key)
}
