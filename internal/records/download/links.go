// Package download hands out links to reports and exports. A link stores only what was asked for:
// the file is made each time it is opened, as its user, and under the policy of that moment.
package download

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
)

const (
	// Path is where links start.
	Path     = "/mcp/console/downloads/"
	lifetime = time.Hour
	// maxLinks and maxRequestBytes bound what one user can store.
	maxLinks        = 100
	maxRequestBytes = 100 << 10
)

// Links is the links of all users.
type Links struct {
	Store     *store.Store
	PublicURL *url.URL
}

// Issue makes a link for a user. Making one that nobody is told of does no harm: it opens nothing that its user could
// not ask for.
func (l Links) Issue(
	ctx context.Context, userID int64, request Request,
) (address string, expires time.Time, err error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return "", expires, err
	}
	if len(encoded) > maxRequestBytes {
		return "", expires, fault.New(fault.Invalid, "records.download_domain_too_long", maxRequestBytes>>10)
	}
	link := store.Download{
		ID: rand.Text(), UserID: userID, Request: string(encoded), ExpiresAt: time.Now().Add(lifetime),
	}
	return l.PublicURL.String() + Path + link.ID, link.ExpiresAt, l.Store.AddDownload(ctx, link, maxLinks)
}

// Request returns what one of a user's links asks for.
func (l Links) Request(ctx context.Context, userID int64, id string) (request Request, err error) {
	encoded, err := l.Store.DownloadRequest(ctx, id, userID, time.Now())
	if errors.Is(err, store.ErrNotFound) {
		return request, fault.New(fault.NotFound, "records.download_expired")
	} else if err != nil {
		return request, err
	}
	return request, json.Unmarshal([]byte(encoded), &request)
}

// Prune forgets expired links.
func (l Links) Prune(ctx context.Context) error {
	return l.Store.DeleteExpiredDownloads(ctx, time.Now())
}

// AllCompanies stands in a ReportPath for all of a person's companies.
const AllCompanies = "all"

// ReportPath is where a report of one record is printed, for whomever policy allows it. companies has the one that the
// caller chose, if any.
func ReportPath(companies []int64, model, report string, id int64) string {
	company := AllCompanies
	if len(companies) == 1 {
		company = fmt.Sprint(companies[0])
	}
	return fmt.Sprintf("%sreports/%s/%s/%s/%d", Path, company, url.PathEscape(model), url.PathEscape(report), id)
}
