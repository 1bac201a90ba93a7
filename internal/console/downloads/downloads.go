// Package downloads serves the links to reports and exports.
package downloads

import (
	"bufio"
	"context"
	"embed"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/records/download"
	"odoo-mcpd/internal/tools"
)

const (
	// maxAtOnce bounds the files that are being made.
	maxAtOnce  = 8
	maxPerUser = 2
	// bufferBytes of a file are buffered, so that a failure in its first rows can still get an error page.
	bufferBytes = 16 << 10
)

// signedIn is the query with which a person comes back from signing in. A browser that is given a file stays on the
// page that it shows, which would be the sign-in form. So they get a page first, which then starts the download.
const signedIn = "signed-in"

//go:embed templates
var templates embed.FS

var startPage = web.Page(templates, "templates/start.html")

// Options are the route's dependencies.
type Options struct {
	Gateway *gateway.Gateway
	SignIn  *signin.Service
	Links   download.Links
}

type handler struct {
	Options
	limit tools.FileLimit
}

// Mount adds the routes. They take a bearer token, and send anyone without one to sign in.
func Mount(mux *http.ServeMux, options Options) {
	h := handler{options, tools.NewFileLimit(maxPerUser, maxAtOnce)}
	forPeople := h.SignIn.Page(h.servePerson, signin.ReturnWith(signedIn))
	serve := func(w http.ResponseWriter, r *http.Request) {
		file := &attachment{ResponseWriter: w}
		r = r.WithContext(context.WithValue(r.Context(), attachmentKey{}, file))
		if gateway.BearerToken(r) != "" {
			h.serveApp(w, r)
		} else {
			forPeople.ServeHTTP(w, r)
		}
		if file.aborted {
			panic(http.ErrAbortHandler) // cuts the connection, so that half a file cannot pass for a whole one
		}
	}
	mux.HandleFunc("GET "+download.Path+"{id}", serve)
	mux.HandleFunc("GET "+download.Path+"reports/{company}/{model}/{report}/{record}", serve)
}

// request is what an address asks for: a link that a tool has made, or the PDF that a proposal would send.
func (h handler) request(r *http.Request, userID int64) (download.Request, error) {
	if id := r.PathValue("id"); id != "" {
		return h.Links.Request(r.Context(), userID, id)
	}
	record, _ := strconv.ParseInt(r.PathValue("record"), 10, 32) // no record has the id 0
	var view records.CompanyLang
	if company := r.PathValue("company"); company != download.AllCompanies {
		view.Company = company
	}
	return download.Request{
		Format: download.PDF, View: view,
		Model: r.PathValue("model"), Report: r.PathValue("report"), IDs: []int64{record},
	}, nil
}

func refuseApp(w http.ResponseWriter, err error) {
	if fault.Is(err, fault.Unauthenticated) {
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	}
	gateway.Refuse(w, err)
}

func (h handler) serveApp(w http.ResponseWriter, r *http.Request) {
	info, ok := h.Gateway.Accept(w, r, refuseApp)
	if !ok {
		return
	}
	authed, err := h.Gateway.Authenticate(r.Context(), info, gateway.BearerToken(r))
	if err == nil {
		err = h.send(r, authed)
	}
	if err != nil {
		refuseApp(w, err)
	}
}

func (h handler) servePerson(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	if !req.Config.Enabled {
		return fault.New(fault.SwitchedOff, "console.downloads_off")
	}
	if r.URL.RawQuery == signedIn {
		file := r.URL.EscapedPath()
		w.Header().Set("Refresh", "0; url="+file)
		return startPage.Render(w, http.StatusOK, req.Frame, "Your download", file)
	}
	authed, err := h.Gateway.Admit(r.Context(), req.Info, req.Caller)
	if err != nil {
		return err
	}
	return h.send(r, authed)
}

// send writes the file. It returns an error only if nothing has been sent yet.
func (h handler) send(r *http.Request, authed *gateway.AuthedRequest) error {
	out := r.Context().Value(attachmentKey{}).(*attachment)
	_, err := gateway.Run(r.Context(), authed, gateway.Task{Name: "download", Event: audit.ResourceRetrieval},
		func(ctx context.Context, call *tools.Call) (any, error) {
			request, err := h.request(r, call.User.ID)
			if err != nil {
				return nil, err
			}
			call.Model, call.RecordIDs = request.Model, request.IDs
			release, err := h.limit.Acquire(ctx, call.User.ID)
			if err != nil {
				return nil, err
			}
			defer release()
			if out.file, err = download.Prepare(ctx, call.Caller, request); err != nil {
				return nil, err
			}
			call.Model, call.Detail = out.file.Model, fmt.Sprintf("%s of %d records", out.file.Format, out.file.Records)
			buffered := bufio.NewWriterSize(out, bufferBytes)
			if err := out.file.Write(ctx, buffered); err != nil {
				return nil, err
			}
			return nil, buffered.Flush()
		})
	if out.aborted = err != nil && out.started; out.aborted {
		return nil
	}
	return err
}

type attachmentKey struct{}

// attachment sends its headers with the first byte, so that a failure before it can still be explained.
type attachment struct {
	http.ResponseWriter
	file             *download.File
	started, aborted bool
}

// Write implements io.Writer.
func (a *attachment) Write(data []byte) (int, error) {
	if !a.started {
		a.started = true
		header := a.Header()
		header.Set("Content-Type", a.file.Format.MediaType())
		header.Set("Content-Disposition",
			mime.FormatMediaType("attachment", map[string]string{"filename": a.file.Name}))
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
	}
	n, err := a.ResponseWriter.Write(data)
	// The gateway gives each write a deadline. Over HTTP/2, that would also end a stream that is waiting for Odoo's
	// next batch. This fails only for a writer that has no deadlines.
	_ = http.NewResponseController(a.ResponseWriter).SetWriteDeadline(time.Time{})
	return n, err
}
