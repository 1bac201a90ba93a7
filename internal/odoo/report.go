package odoo

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
)

// HasSession reports whether the connection can use the web client's own routes, which take no API key.
func (c *Conn) HasSession() bool {
	_, isSession := c.credential.(*Session)
	return isSession
}

// Report has Odoo print records as a PDF.
func (c *Conn) Report(ctx context.Context, name string, ids []int64, in Context) (_ []byte, err error) {
	session, ok := c.credential.(*Session)
	if !ok {
		return nil, fault.New(fault.Denied, "odoo.print_needs_session")
	}
	numbers := make([]string, len(ids))
	for i, id := range ids {
		numbers[i] = strconv.FormatInt(id, 10)
	}
	encoded, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	path := "/report/pdf/" + url.PathEscape(name) + "/" + strings.Join(numbers, ",") + "?context=" +
		url.QueryEscape(string(encoded))
	defer session.reportLostAnswer(&err)
	r, sent := session.request(path)
	reply, err := c.client.send(ctx, r)
	if err != nil {
		return nil, err
	}
	if reply.status >= 300 && reply.status < 400 || reply.status > http.StatusInternalServerError {
		// a redirect to sign in comes with an anonymous session, which is not ours to keep
		return nil, reply.unexpected(nil)
	}
	session.followRotation(ctx, sent, reply)
	switch {
	case reply.status == http.StatusOK && bytes.HasPrefix(reply.body, []byte("%PDF-")):
		return reply.body, nil
	case reply.status == http.StatusForbidden:
		return nil, fault.New(fault.OdooDenied, "odoo.print_denied", name)
	}
	return nil, fault.New(fault.OdooFailed, "odoo.print_failed", name, reply.status)
}
