package odoo

import (
	"context"
	"maps"
	"net/netip"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
)

// Call is a call of a model's method.
type Call struct {
	Model, Method string
	// IDs are the records to call it on; nil for a method of the model itself.
	IDs []int64
	// Args go by position where Odoo allows it, since overrides rename parameters, and by name where it does not.
	Args    []Arg
	Kwargs  map[string]any
	Context Context

	// lookupOnly has Odoo fail after it has found the method, and before it runs it. See HasMethod.
	lookupOnly bool
}

// Arg is a positional argument and the name of its parameter, if that is known.
type Arg struct {
	Name  string
	Value any
}

// positional gives the call's arguments as the JSON-RPC routes take them.
func (c Call) positional() (args []any, kwargs map[string]any) {
	if c.IDs != nil {
		args = append(args, c.IDs)
	}
	for _, arg := range c.Args {
		args = append(args, arg.Value)
	}
	kwargs = map[string]any{"context": c.Context}
	for name, value := range c.Kwargs {
		if name != "context" {
			kwargs[name] = value
		}
	}
	if c.lookupOnly {
		kwargs["context"] = malformed
	}
	return args, kwargs
}

// named gives the call's arguments as the JSON-2 API takes them, if all of them have names.
func (c Call) named() (body map[string]any, ok bool) {
	body = make(map[string]any, len(c.Kwargs)+len(c.Args)+2)
	maps.Copy(body, c.Kwargs)
	for _, arg := range c.Args {
		if arg.Name == "" {
			return nil, false
		}
		body[arg.Name] = arg.Value
	}
	body["ids"], body["context"] = c.IDs, c.Context
	if c.lookupOnly {
		body["ids"] = malformed
	}
	return body, true
}

func (c Call) path(prefix string) string {
	return prefix + url.PathEscape(c.Model) + "/" + url.PathEscape(c.Method)
}

// Credential authenticates a user to Odoo. It is a *Session or an *APIKey.
type Credential interface {
	// UserID is the user that the credential belongs to.
	UserID() int64
	call(ctx context.Context, conn *Conn, call Call, out any) error
}

// Conn is Odoo as one user.
type Conn struct {
	client     *Client
	server     *Server
	credential Credential
	from       netip.Addr
}

// As returns Odoo as the credential's user, who is calling from the given address.
func (c *Client) As(ctx context.Context, credential Credential, from netip.Addr) (*Conn, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return nil, err
	}
	return &Conn{c, server, credential, from}, nil
}

// Call calls a method and decodes what it returns into out, which may be nil.
func (c *Conn) Call(ctx context.Context, call Call, out any) error {
	return c.credential.call(ctx, c, call, out)
}

// Verifier returns a check that fails if the credential has ended in a way that Odoo's own caches
// would hide from a call. It is nil where every call checks the credential: with a session, and from Odoo 19 on.
func (c *Conn) Verifier() func(context.Context) error {
	if key, ok := c.credential.(*APIKey); ok && !c.server.Version.hasJSON2() {
		return func(ctx context.Context) error { return key.verify(ctx, c) }
	}
	return nil
}

// UserID is the user that the calls are made as.
func (c *Conn) UserID() int64 { return c.credential.UserID() }

// Server is the Odoo that the calls go to.
func (c *Conn) Server() *Server { return c.server }

// RecordURL is the address at which a person opens a record in Odoo.
func (c *Conn) RecordURL(model string, id int64) string {
	return c.client.URL() + c.server.Version.recordPath(model, id)
}

// HomeURL is where a person opens Odoo.
func (c *Conn) HomeURL() string { return c.client.URL() + "/web" }

func (c *Conn) request(path string) request {
	return request{path: path, userID: c.UserID(), from: c.from}
}

// CallExact calls a method and returns its value with Python's distinction kept: an int is an int64, and 1.0 a float64.
func (c *Conn) CallExact(ctx context.Context, call Call) (any, error) {
	var value exactValue
	err := c.Call(ctx, call, &value)
	return value.any, err
}

type exactValue struct{ any }

func (v *exactValue) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return json.UnmarshalDecode(decoder, &v.any, exactjson.Typed)
}
