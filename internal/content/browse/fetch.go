// Package browse reads and searches the public web, within the administrator's settings.
package browse

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"odoo-mcpd/internal/content/extract"
	"odoo-mcpd/internal/content/outbound"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store/secrets"
)

const (
	maxFetchBytes = 10 << 20
	maxURLBytes   = 2000
	maxRedirects  = 5
	timeout       = 20 * time.Second
)

// Browser fetches and searches the web.
type Browser struct {
	Outbound outbound.Client
	// Key decrypts the API key of the search service.
	Key *secrets.Key
}

// ParseURL reads an address as people write it: one without a scheme is https.
func ParseURL(typed string) (*url.URL, error) {
	typed = strings.Trim(typed, " \t\r\n<>")
	if !strings.Contains(typed, ":") || strings.Contains(strings.SplitN(typed, ":", 2)[0], ".") {
		typed = "https://" + strings.TrimPrefix(typed, "//")
	}
	address, err := url.Parse(typed)
	if err != nil || len(typed) > maxURLBytes {
		return nil, fault.New(fault.Invalid, "content.bad_url", maxURLBytes)
	}
	address.RawQuery, address.Fragment = strings.ReplaceAll(address.RawQuery, " ", "%20"), ""
	return address, nil
}

// Fetch gets the page or the file at an address.
func (b Browser) Fetch(ctx context.Context, web *settings.Web, address *url.URL) (extract.File, error) {
	response, err := b.Outbound.Get(ctx, outbound.Request{
		URL: address, Header: http.Header{"Accept": {"text/html, text/markdown, */*;q=0.8"}},
		MaxBytes: maxFetchBytes, Timeout: timeout, Redirects: maxRedirects,
		Permit: func(next *url.URL) error {
			if !web.AllowsHost(next.Hostname()) {
				return fault.New(fault.Denied, "content.site_not_allowed", next.Hostname(),
					strings.Join(web.WebHosts, ", "))
			}
			return nil
		},
	})
	if err != nil {
		return extract.File{}, err
	}
	return extract.File{
		Name: fileName(response), MediaType: response.Header.Get("Content-Type"), Content: response.Body,
		Address: response.URL,
	}, nil
}

func fileName(response *outbound.Response) string {
	name := path.Base(response.URL.Path)
	if _, parameters, err := mime.ParseMediaType(response.Header.Get("Content-Disposition")); err == nil &&
		parameters["filename"] != "" {
		name = path.Base(parameters["filename"])
	}
	if name == "." || name == "/" {
		name = response.URL.Hostname()
	}
	return fmt.Sprintf("%.200s", strings.ToValidUTF8(name, "_"))
}
