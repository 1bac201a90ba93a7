package signin

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/store/secrets"
)

// Response is an http.ResponseWriter that keeps the answer to a form.
type Response struct {
	Status  int         `json:"status"`
	Headers http.Header `json:"header"`
	Body    []byte      `json:"body"`
}

// Header implements http.ResponseWriter.
func (a *Response) Header() http.Header { return a.Headers }

// WriteHeader implements http.ResponseWriter.
func (a *Response) WriteHeader(status int) { a.Status = cmp.Or(a.Status, status) }

// Write implements http.ResponseWriter.
func (a *Response) Write(data []byte) (int, error) {
	a.Body = append(a.Body, data...)
	return len(data), nil
}

func (a *Response) writeTo(w http.ResponseWriter) {
	// Cookies that were set before the form was handled stay.
	cookies := slices.Concat(w.Header()["Set-Cookie"], a.Headers["Set-Cookie"])
	maps.Copy(w.Header(), a.Headers)
	w.Header()["Set-Cookie"] = cookies
	w.WriteHeader(cmp.Or(a.Status, http.StatusOK))
	_, _ = w.Write(a.Body) //nolint:gosec // a page of our own; fails only if the person has left
}

func (a *Response) encrypt(key *secrets.Key, formHash string) ([]byte, error) {
	plain, err := json.Marshal(a)
	return key.Encrypt(formHash, plain), err
}

// decryptResponse finds nothing if the answer was dropped, or the key has been replaced.
func decryptResponse(key *secrets.Key, formHash string, sealed []byte) (response *Response, ok bool) {
	plain, err := key.Decrypt(formHash, sealed)
	ok = err == nil && json.Unmarshal(plain, &response) == nil
	return response, ok
}
