package signin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

const (
	// responseTTL is how long a repeat gets the first answer again. It is short, since an answer may show a new key.
	responseTTL = time.Minute

	// maxStoredNext bounds what the store keeps of a form.
	maxStoredNext = 1024

	alreadySent = "This form had been sent before, so nothing was done this time."
)

var alreadySentPage = web.BarePage(templates, "templates/already-sent.html")

// RepeatHandler answers a form that has just been answered with first.
type RepeatHandler func(w http.ResponseWriter, r *http.Request, req *Request, first *Response) error

// replay is the usual RepeatHandler: after a double tap, the browser shows only the second answer.
func replay(w http.ResponseWriter, _ *http.Request, _ *Request, first *Response) error {
	first.writeTo(w)
	return nil
}

// idempotent makes a form safe to send twice, on any replica. The form must have passed readForm with the cookie.
// The same fields from the same showing of a page are handled once, unless they were refused: with an error,
// a status of 400 or more, or [Request.AllowRetry].
func (s *Service) idempotent(c cookie, handle Handler, repeat RepeatHandler) Handler {
	return func(w http.ResponseWriter, r *http.Request, req *Request) error {
		secret := s.cookieValue(r, c)
		hash, err := formHash(r, secret)
		if err != nil {
			return err
		}
		claim := formClaim{s.store, hash, secrets.Digest("forms " + secret)}
		if earlier, err := claim.acquire(r.Context()); err != nil {
			return err
		} else if earlier != nil {
			return s.handleRepeat(w, r, req, hash, earlier, repeat)
		}
		// A second tap hangs up on the first, which must not stop halfway.
		ctx := context.WithoutCancel(r.Context())
		response := &Response{Headers: http.Header{}}
		// This form may undo what an earlier answer shows.
		if err = s.store.DropFormAnswers(ctx, claim.sender); err == nil {
			err = claim.hold(ctx, func() error { return handle(response, r.WithContext(ctx), req) })
		}
		var unsaved error
		if err != nil || response.Status >= http.StatusBadRequest || req.retry {
			unsaved = s.store.ReleaseForm(ctx, hash)
		} else {
			unsaved = s.saveResponse(ctx, hash, response, c.ttl)
		}
		if unsaved != nil {
			_ = s.gateway.Explain(ctx, unsaved) // for the operator: the person must still learn how the form ended
		}
		if err == nil {
			response.writeTo(w)
		}
		return err
	}
}

// formHash names a form and all that it holds.
// The cookie keeps a reader of the store from guessing at a password in it.
func formHash(r *http.Request, cookie string) (string, error) {
	if r.PostForm.Get(web.FormIDField) == "" {
		// A script posts without having opened a page, and means each form that it sends.
		return secrets.Digest(secrets.New("form")), nil
	}
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, cookie, r.URL.RequestURI(), r.PostForm.Encode()) // a hash never fails
	if r.MultipartForm != nil {
		for _, name := range slices.Sorted(maps.Keys(r.MultipartForm.File)) {
			file, _, err := r.FormFile(name)
			if err != nil {
				return "", err
			}
			_, err = io.Copy(hash, file)
			if err = errors.Join(err, file.Close()); err != nil {
				return "", err
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (s *Service) saveResponse(ctx context.Context, hash string, response *Response, ttl time.Duration) error {
	encrypted, err := response.encrypt(s.identity.Key(), hash)
	if err != nil {
		return err
	}
	form := store.SentForm{Answered: time.Now(), Answer: encrypted}
	if next := response.Header().Get("Location"); strings.HasPrefix(next, web.Root) && len(next) <= maxStoredNext {
		form.Next = next
	}
	return s.store.AnswerForm(ctx, hash, form, form.Answered.Add(ttl))
}

func (s *Service) handleRepeat(
	w http.ResponseWriter, r *http.Request, req *Request, hash string, earlier *store.SentForm, repeat RepeatHandler,
) error {
	if first, ok := decryptResponse(s.identity.Key(), hash, earlier.Answer); ok &&
		time.Since(earlier.Answered) < responseTTL {
		return repeat(w, r, req, first)
	}
	if earlier.Next != "" {
		web.Redirect(w, earlier.Next, alreadySent)
		return nil
	}
	return alreadySentPage.Render(w, http.StatusConflict, req.Frame, "Already sent", alreadySent)
}

// RemoveExpiredForms forgets the forms whose cookie has expired, and the answers that no repeat would get.
func (s *Service) RemoveExpiredForms(ctx context.Context) error {
	return s.store.DeleteExpiredForms(ctx, time.Now(), time.Now().Add(-responseTTL))
}
