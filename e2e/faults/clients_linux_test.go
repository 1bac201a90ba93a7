package faults

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/wait"
)

// dial opens a connection to the gateway, and sends the start of a request.
func (d *daemon) dial(t *testing.T, start string) net.Conn {
	t.Helper()
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", gt.ParseURL(t, d.URL).Host)
	gt.Must(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	gt.Must(t, connection.SetDeadline(time.Now().Add(3*time.Minute)))
	_, _ = io.WriteString(connection, start) // a refusal may come before the end, and is read by the caller
	return connection
}

func answerOn(t *testing.T, connection net.Conn) gt.Response {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	gt.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	gt.Must(t, err)
	return gt.Response{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func announce(path, token string, length int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: "+
		"application/json\r\nContent-Length: %d\r\n\r\n", path, token, length)
}

func serveSlowClients(t *testing.T, d *daemon) {
	c := newClerk(t, d.Gateway)
	var stalled []net.Conn
	for range 1000 {
		// and stays open
		answerOn(t, d.dial(t, "GET /mcp/health HTTP/1.1\r\nHost: localhost\r\n\r\n")).Expect(t, http.StatusOK)
	}
	for range 100 {
		stalled = append(stalled, d.dial(t, ""), d.dial(t, "POST /mcp HTTP/1.1\r\nHost: local"))
		d.dial(t, announce("/mcp", c.tokens.Access, 10<<20)+`{"jsonrpc":`)
		d.dial(t, announce("/mcp/xmlrpc/object", "", 10<<20)+`<methodCall>`)
	}

	// Two gigabytes are announced by now, and none of them stands in the way of a large body that does arrive.
	c.stillSignedIn(t)
	c.app().Send(t, http.MethodPost, padded(9<<20)).Expect(t, http.StatusOK)

	// These are answered with no byte of their bodies sent.
	answerOn(t, d.dial(t, announce("/mcp", "", 5<<20))).
		ExpectError(t, http.StatusUnauthorized, "identity.no_credential")
	answerOn(t, d.dial(t, announce("/mcp", c.tokens.Access, 1<<30))).
		ExpectError(t, http.StatusRequestEntityTooLarge, "mcp.too_large")
	answerOn(
		t, d.dial(t, "GET /mcp/health HTTP/1.1\r\nHost: localhost\r\nCookie: "+strings.Repeat("a", 100<<10)),
	).Expect(t, http.StatusRequestHeaderFieldsTooLarge)

	for _, connection := range stalled {
		if _, err := io.ReadAll(connection); err != nil {
			t.Fatalf("a client that never finished its headers was not sent away: %v", err)
		}
	}
	d.stayedUnder(t, 250)
}

// padded is a ping of about that size.
func padded(size int) string {
	return `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"padding":"` + strings.Repeat("a", size) + `"}}}`
}

// endless is a body that has no length and no end.
type endless struct{}

func (endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = 'a'
	}
	return len(into), nil
}

func serveBadBodies(t *testing.T, d *daemon) {
	c := newClerk(t, d.Gateway)
	proposed := c.propose(t)
	creates := onCreate(d.tap, d.tap.Odoo.ServeHTTP)
	const multipart = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n"
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

	t.Run("without an end", func(t *testing.T) {
		for _, route := range []struct {
			path, contentType, start string
			code                     locale.Code
		}{
			{"/mcp", "application/json", `{"id":"`, "mcp.too_large"},
			{"/mcp/xmlrpc/object", "text/xml", "<methodCall><methodName>", "legacy.bad_xmlrpc"},
			{"/mcp/oauth/token", formType, "code=", "oauth.request_too_large"},
			{"/mcp/oauth/revoke", formType, "token=", "oauth.request_too_large"},
			{"/mcp/oauth/register", "application/json", `{"client_name":"`, "oauth.request_too_large"},
			{"/mcp/console/sign-in", formType, "login=", "signin.form_too_large"},
			{"/mcp/console/keys", formType, "name=", "signin.form_too_large"},
			{approvals + "/" + proposed.ID, "multipart/form-data; boundary=b", multipart, "signin.form_too_large"},
		} {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, d.URL+route.path,
				io.MultiReader(strings.NewReader(route.start), endless{}))
			gt.Must(t, err)
			request.Header = c.app().With("Content-Type", route.contentType).Header
			request.AddCookie(&http.Cookie{Name: "mcpd_session", Value: c.browser.Cookie(t, "mcpd_session")})
			// Written beside the read: Go's client would report the failed write in place of the answer.
			connection := d.dial(t, "")
			go func() { _ = request.Write(connection) }()
			localetest.Want(t, answerOn(t, connection).Body, route.code)
			gt.Must(t, connection.Close())
		}
	})

	t.Run("deeply nested", func(t *testing.T) {
		c.app().Send(t, http.MethodPost, toolCall("search_records", nested(2<<20))).
			ExpectError(t, http.StatusBadRequest, "mcp.malformed")
		for depth, code := range map[int]locale.Code{900: "changes.scalar_expected", 50_000: "tools.not_objects"} {
			c.app().Fails(t, "search_records", gt.Args{"model": tags, "domain": nested(depth)},
				"domain.too_deep", "domain")
			c.app().Fails(t, "create_record", gt.Args{"model": tags, "values": `{"name":` + nested(depth) + `}`}, code)
		}
		c.app().Fails(t, "search_records", gt.Args{
			"model": tags, "domain": "[" + strings.Repeat(`"!",`, 50_000) + `["id","=",1]]`,
		}, "domain.too_deep", "domain")
		d.App("").At(d.URL+"/mcp/oauth/register").Send(t, http.MethodPost, `{"jwks":`+nested(8000)+`}`).
			ExpectError(t, http.StatusBadRequest, "oauth.redirect_uri_count")
		d.App("").At(d.URL+"/mcp/xmlrpc/object").Send(t, http.MethodPost, "<methodCall><params><param>"+
			strings.Repeat("<value><array><data>", 5000)).Expect(t, http.StatusOK, "<fault>", "nest")
	})

	t.Run("millions of values", func(t *testing.T) {
		many := "[" + strings.Repeat("{},", 3<<20) + "{}]"
		for _, body := range []string{
			toolCall("create_record", `{"model":"`+tags+`","values":`+many+`}`),
			toolCall("create_record", `{"model":"`+tags+`","values":"`+many+`"}`),
			toolCall("create_record", `{"model":"`+tags+`","values":[`+
				strings.Repeat(`"[`+strings.Repeat("{},", 30_000)+`{}]",`, 100)+`{}]}`),
			toolCall("search_records", `{"model":"`+tags+`","fields":"`+many+`"}`),
			toolCall("search_records", `{"model":"`+tags+`","domain":"`+many+`"}`),
			`{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"padding":` + many + `}}}`,
		} {
			c.app().Send(t, http.MethodPost, body).ExpectError(t, http.StatusRequestEntityTooLarge, "mcp.too_wide")
		}
	})

	t.Run("many at once", func(t *testing.T) {
		// Each lacks its last byte, so all that the gateway takes in, it has to hold.
		body, answers := padded(9<<20), make(chan gt.Response, 60)
		var senders sync.WaitGroup
		var connections []net.Conn
		for range cap(answers) {
			connection := d.dial(t, strings.Replace(announce("/mcp", c.tokens.Access, len(body)+1), "\r\n",
				"\r\nX-Forwarded-For: "+gt.NewAddress()+"\r\n", 1))
			connections = append(connections, connection)
			senders.Go(func() { _, _ = io.Copy(connection, strings.NewReader(body)) }) // cut short if it is refused
			go func() {
				if response, err := http.ReadResponse(bufio.NewReader(connection), nil); err == nil {
					answers <- gt.Response{Status: response.StatusCode, Header: response.Header}
					_ = response.Body.Close()
				}
			}()
		}
		senders.Wait()
		gt.Same(t, (<-answers).Expect(t, http.StatusServiceUnavailable).Header.Get("Retry-After"), "1")
		c.stillSignedIn(t)
		for _, connection := range connections {
			gt.Must(t, connection.Close())
		}
		wait.Until(t, "there is room again", func() bool {
			answer, err := post(t.Context(), nil, c.app().Endpoint, c.app().Header, strings.NewReader(body))
			return err == nil && answer.Status == http.StatusOK
		})
	})

	d.stayedUnder(t, 500)
	c.expect(t, proposed, "pending", 0)
	gt.Same(t, creates.Load(), 0)
}
