package signin

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/store/secrets"
)

// Answer is an http.ResponseWriter that keeps the answer to a form.
type Answer struct {
	Status int         `json:"status"`
	Fields http.Header `json:"header"`
	Body   []byte      `json:"body"`
}

// Header implements http.ResponseWriter.
func (a *Answer) Header() http.Header { return a.Fields }

// WriteHeader implements http.ResponseWriter.
func (a *Answer) WriteHeader(status int) { a.Status = cmp.Or(a.Status, status) }

// Write implements http.ResponseWriter.
func (a *Answer) Write(data []byte) (int, error) {
	a.Body = append(a.Body, data...)
	return len(data), nil
}

func (a *Answer) writeTo(w http.ResponseWriter) {
	// Cookies that were set before the form was handled stay.
	cookies := slices.Concat(w.Header()["Set-Cookie"], a.Fields["Set-Cookie"])
	maps.Copy(w.Header(), a.Fields)
	w.Header()["Set-Cookie"] = cookies
	w.WriteHeader(cmp.Or(a.Status, http.StatusOK))
	_, _ = w.Write(a.Body) //nolint:gosec // a page of our own; fails only if the visitor has left
}

func (a *Answer) seal(key *secrets.Key, formHash string) ([]byte, error) {
	plain, err := json.Marshal(a)
	return key.Encrypt(formHash, plain), err
}

// unsealAnswer finds nothing if the answer was dropped, or the key has been replaced.
func unsealAnswer(key *secrets.Key, formHash string, sealed []byte) (answer *Answer, ok bool) {
	plain, err := key.Decrypt(formHash, sealed)
	ok = err == nil && json.Unmarshal(plain, &answer) == nil
	return answer, ok
}
