package browse

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"odoo-mcpd/internal/content/outbound"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

const (
	// The limits on a query are Brave's. They hold for both services, so that changing one changes nothing for apps.
	maxQueryLength = 400
	maxQueryWords  = 50
	maxHits        = 10
	maxReplyBytes  = 2 << 20
)

// Hit is a page that a search found.
type Hit struct{ Title, URL, Snippet string }

// Search asks the configured service. It leaves out the pages that could not be fetched for their host.
func (b Browser) Search(ctx context.Context, web *settings.Web, query string) ([]Hit, error) {
	words := strings.Fields(query)
	if query = strings.Join(words, " "); query == "" || utf8.RuneCountInString(query) > maxQueryLength ||
		len(words) > maxQueryWords {
		return nil, fault.New(fault.Invalid, "content.bad_query", maxQueryWords, maxQueryLength)
	}
	search := b.searchBrave
	if web.WebSearch == settings.SearXNG {
		search = searchSearXNG
	}
	found, err := search(ctx, web, query)
	var hits []Hit
	for _, hit := range found {
		address, err := url.Parse(hit.URL)
		if err == nil && strings.HasPrefix(address.Scheme, "http") && len(hit.URL) <= maxURLBytes &&
			web.AllowsHost(address.Hostname()) && len(hits) < maxHits {
			hits = append(hits, Hit{fmt.Sprintf("%.200s", hit.Title), hit.URL, fmt.Sprintf("%.500s", hit.Snippet)})
		}
	}
	return hits, err
}

func getJSON[Reply any](
	ctx context.Context, client outbound.Client, service string, request outbound.Request,
) (reply Reply, err error) {
	request.MaxBytes, request.Timeout = maxReplyBytes, timeout
	request.Header.Set("Accept", "application/json")
	response, err := client.Get(ctx, request)
	if err == nil && json.Unmarshal(response.Body, &reply, jsontext.AllowInvalidUTF8(true)) != nil {
		err = notSearchResults(service)
	}
	return reply, err
}

func notSearchResults(service string) error {
	return fault.New(fault.Unavailable, "content.search_failed", service)
}

// trusted reaches private addresses too. It is for the one address that an administrator set, and follows no redirect.
var trusted = outbound.Client{Transport: &http.Transport{IdleConnTimeout: 30 * time.Second}}

func searchSearXNG(ctx context.Context, web *settings.Web, query string) ([]Hit, error) {
	// With !! SearXNG answers by redirecting to another site.
	if strings.Contains(" "+query, " !!") {
		return nil, fault.New(fault.Invalid, "content.search_redirect")
	}
	address, err := url.Parse(strings.TrimSuffix(strings.TrimSuffix(web.SearXNGURL, "/"), "/search") + "/search")
	if err != nil {
		return nil, err
	}
	address.RawQuery = url.Values{"q": {query}, "format": {"json"}}.Encode()
	reply, err := getJSON[struct {
		Results []struct {
			Title   string `json:"title"`
			URL     string `json:"url"`
			Snippet string `json:"content"`
		} `json:"results"`
		Unresponsive []jsontext.Value `json:"unresponsive_engines"`
	}](ctx, trusted, "SearXNG", outbound.Request{URL: address, Header: http.Header{}, Refusal: searXNGRefusal})
	switch {
	case err != nil:
		return nil, err
	case reply.Results == nil:
		return nil, notSearchResults("SearXNG")
	case len(reply.Results) == 0 && len(reply.Unresponsive) > 0:
		return nil, fault.New(fault.Unavailable, "content.searxng_engines_failed", len(reply.Unresponsive))
	}
	hits := make([]Hit, len(reply.Results))
	for i, result := range reply.Results {
		hits[i] = Hit(result)
	}
	return hits, nil
}

func searXNGRefusal(status int, _ http.Header) error {
	switch status {
	case http.StatusForbidden:
		return fault.New(fault.Unavailable, "content.searxng_no_json")
	case http.StatusTooManyRequests:
		return fault.New(fault.Unavailable, "content.searxng_limited")
	}
	return nil
}

func (b Browser) searchBrave(ctx context.Context, web *settings.Web, query string) ([]Hit, error) {
	token, err := web.BraveAPIKey.Decrypt(b.Key)
	if err != nil {
		return nil, err
	}
	address := &url.URL{Scheme: "https", Host: "api.search.brave.com", Path: "/res/v1/web/search", RawQuery: url.Values{
		"q": {query}, "count": {"20"}, "result_filter": {"web"}, "text_decorations": {"false"},
	}.Encode()}
	reply, err := getJSON[struct {
		Type string `json:"type"`
		// Web is absent when nothing was found.
		Web struct {
			Results []struct {
				Title   string `json:"title"`
				URL     string `json:"url"`
				Snippet string `json:"description"`
			} `json:"results"`
		} `json:"web"`
	}](ctx, b.Outbound, "Brave Search", outbound.Request{
		URL: address, Refusal: braveRefusal,
		Header: http.Header{"X-Subscription-Token": {token}, "Cache-Control": {"no-cache"}},
	})
	if err == nil && reply.Type != "search" {
		err = notSearchResults("Brave Search")
	}
	var hits []Hit
	for _, result := range reply.Web.Results {
		hits = append(hits, Hit{html.UnescapeString(result.Title), result.URL, html.UnescapeString(result.Snippet)})
	}
	return hits, err
}

func braveRefusal(status int, header http.Header) error {
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusUnprocessableEntity:
		return fault.New(fault.Unavailable, "content.brave_refused", status)
	case http.StatusTooManyRequests:
		failure := fault.Wait(braveWait(header), "content.brave_limited")
		failure.Kind = fault.Unavailable // it is not the caller who asked too often
		return failure
	}
	return nil
}

// braveWait is the time until every window that is used up resets.
// Each header has a number per window, such as a second and a month.
func braveWait(header http.Header) (wait time.Duration) {
	numbers := func(name string) []string { return strings.Split(strings.ReplaceAll(header.Get(name), " ", ""), ",") }
	limits, remaining := numbers("X-RateLimit-Limit"), numbers("X-RateLimit-Remaining")
	for i, reset := range numbers("X-RateLimit-Reset") {
		unlimited := i < len(limits) && limits[i] == "0"
		if seconds, err := strconv.ParseInt(reset, 10, 32); err == nil && i < len(remaining) && remaining[i] == "0" &&
			!unlimited {
			wait = max(wait, time.Duration(seconds)*time.Second)
		}
	}
	return cmp.Or(wait, time.Second)
}
