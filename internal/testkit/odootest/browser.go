package odootest

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"strings"
	"time"
)

// Error is an exception that Odoo raised.
type Error struct {
	Name    string `json:"name"` // the Python class, such as odoo.exceptions.AccessError
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// lostRace reports a transaction that PostgreSQL rolled back in favour of a parallel one.
func (e *Error) lostRace() bool {
	return strings.HasSuffix(e.Name, ".SerializationFailure") || strings.HasSuffix(e.Name, ".DeadlockDetected") ||
		// each new user makes Odoo enrol all others in #general
		strings.Contains(e.Message, "discuss_channel_member_partner_unique")
}

// An idle connection ties up an Odoo worker, so each request has its own and closes it.
var transport = &http.Transport{DisableKeepAlives: true}

// browser holds the cookies of one web session.
type browser struct {
	base    string
	client  *http.Client
	address netip.Addr
}

func newBrowser(base string) *browser {
	jar, _ := cookiejar.New(nil) // never fails without options
	// Odoo locks out an address after failed sign-ins, which other tests cause on purpose.
	// Each session therefore claims an address of its own, from the range set aside for benchmarks.
	address := [4]byte{198, 18}
	_, _ = rand.Read(address[2:])
	return &browser{
		base:    base,
		address: netip.AddrFrom4(address),
		client: &http.Client{
			Transport:     transport,
			Jar:           jar,
			Timeout:       2 * time.Minute,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

func (b *browser) rpc(path string, params, out any) error {
	request, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "method": "call", "id": 1, "params": params})
	if err != nil {
		return err
	}
	const attempts = 5
	for attempt := 1; ; attempt++ {
		body, err := b.send(http.MethodPost, path, "application/json", request, http.StatusOK)
		if err != nil {
			return err
		}
		var reply struct {
			Result json.RawMessage
			Error  *struct{ Data Error }
		}
		if err := json.Unmarshal(body, &reply); err != nil {
			return fmt.Errorf("%s did not answer with JSON: %w", path, err)
		}
		switch {
		case reply.Error != nil && reply.Error.Data.lostRace() && attempt < attempts:
			continue
		case reply.Error != nil:
			return &reply.Error.Data
		case out == nil || reply.Result == nil: // a method that returns None has no result
			return nil
		default:
			return json.Unmarshal(reply.Result, out)
		}
	}
}

func (b *browser) send(method, path, contentType string, body []byte, wantStatus int) ([]byte, error) {
	// Not the test's context: that is cancelled before cleanup functions run.
	request, err := http.NewRequestWithContext(context.Background(), method, b.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	request.Header.Set("X-Forwarded-Host", request.Host)
	request.Header.Set("X-Forwarded-For", b.address.String())

	response, err := b.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != wantStatus {
		return nil, fmt.Errorf("%s %s answered %s, not %d", method, path, response.Status, wantStatus)
	}
	return io.ReadAll(response.Body)
}
