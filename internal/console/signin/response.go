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
func (r *Response) Header() http.Header { return r.Headers }

// WriteHeader implements http.ResponseWriter.
func (r *Response) WriteHeader(status int) { r.Status = cmp.Or(r.Status, status) }

// Write implements http.ResponseWriter.
func (r *Response) Write(data []byte) (int, error) {
	r.Body = append(r.Body, data...)
	return len(data), nil
}

func (r *Response) writeTo(w http.ResponseWriter) {
	// Cookies that were set before the form was handled stay.
	cookies := slices.Concat(w.Header()["Set-Cookie"], r.Headers["Set-Cookie"])
	maps.Copy(w.Header(), r.Headers)
	w.Header()["Set-Cookie"] = cookies
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = w.Write(r.Body) //nolint:gosec // a page of our own; fails only if the person has left
}

func (r *Response) encrypt(key *secrets.Key, formHash string) ([]byte, error) {
	plain, err := json.Marshal(r)
	return key.Encrypt(formHash, plain), err
}

// decryptResponse finds nothing if the answer was dropped, or the key has been replaced.
func decryptResponse(key *secrets.Key, formHash string, encrypted []byte) (response *Response, ok bool) {
	plain, err := key.Decrypt(formHash, encrypted)
	ok = err == nil && json.Unmarshal(plain, &response) == nil
	return response, ok
}
