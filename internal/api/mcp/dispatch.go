package mcp

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

// exchange is what the handler passes through the SDK to dispatch.
type exchange struct {
	// ctx is the request's own. The one that the SDK hands on outlives a client that has hung up.
	ctx      context.Context
	request  *gateway.AuthedRequest
	response *responseWriter
}

type exchangeKey struct{}

func withExchange(ctx context.Context, x *exchange) context.Context {
	return context.WithValue(ctx, exchangeKey{}, x)
}

// newSDKHandler builds the one SDK server that all callers share. It holds no tools: dispatch answers for each caller.
func newSDKHandler(version string) http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "odoo-mcpd", Title: "Odoo", Version: version}, &sdk.ServerOptions{
		Instructions:              tools.Instructions,
		SupportedProtocolVersions: []string{"2026-07-28", "2025-11-25", "2025-06-18"},
		// Without listChanged, no client holds a stream open.
		Capabilities: &sdk.ServerCapabilities{
			Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}, Prompts: &sdk.PromptCapabilities{},
			Completions: &sdk.CompletionCapabilities{},
			Extensions:  extensions,
		},
		SetCacheable: func(_ context.Context, _ sdk.Request, cacheable *sdk.Cacheable) { *cacheable = privateCache },
	})
	server.AddReceivingMiddleware(dispatch)
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBodyBytes,
		DisableLocalhostProtection: true, // the gateway checks Host itself, in a way that suits reverse proxies
	})
}

// privateCache marks an answer that depends on who asked, and may change at any moment.
var privateCache = sdk.Cacheable{CacheScope: "private"}

// dispatch takes every method through the gateway.
func dispatch(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		x := ctx.Value(exchangeKey{}).(*exchange)
		task := gateway.Task{Name: method, Event: audit.AuthSuccess, ReadOnly: true}
		switch request := request.(type) {
		case *sdk.CallToolRequest:
			result, err = callTool(x, request)
		case *sdk.ListToolsRequest:
			result, err = run(x, task, listTools)
		case *sdk.ListResourcesRequest:
			result, err = run(x, task, listResources)
		case *sdk.ListResourceTemplatesRequest:
			result, err = run(x, task, listResourceTemplates)
		case *sdk.ReadResourceRequest:
			return readResource(x, request.Params.URI)
		case *sdk.ListPromptsRequest:
			result, err = run(x, task, listPrompts)
		case *sdk.GetPromptRequest:
			result, err = getPrompt(x, request.Params)
		case *sdk.CompleteRequest:
			result, err = complete(x, request.Params)
		default:
			if _, err = run(x, task, noWork); err == nil {
				return next(ctx, method, request)
			}
		}
		if err != nil {
			return nil, protocolError(err)
		}
		return result, nil
	}
}

// run does the work of any method but tools/call. A failure that is about the caller becomes an HTTP refusal.
func run[T any](x *exchange, task gateway.Task, work func(context.Context, *tools.Call) (T, error)) (T, error) {
	result, err := gateway.Run(x.ctx, x.request, task, work)
	x.response.refuseIf(err, fault.Unauthenticated, fault.Barred, fault.Paused)
	return result, err
}

// noWork is for methods that only need the caller to be confirmed and logged.
func noWork(context.Context, *tools.Call) (struct{}, error) { return struct{}{}, nil }

func protocolError(err error) *jsonrpc.Error {
	code := int64(jsonrpc.CodeInternalError)
	if fault.Is(err, fault.Invalid, fault.NotFound, fault.Denied, fault.OdooDenied) {
		code = jsonrpc.CodeInvalidParams
	}
	return &jsonrpc.Error{Code: code, Message: fault.From(err).Error()}
}
