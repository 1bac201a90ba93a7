package settings

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// The services that web_search can ask.
const (
	NoSearch = "none"
	SearXNG  = "searxng"
	Brave    = "brave"
)

// Web is the settings of the tools that reach the web.
type Web struct {
	WebHosts    List      `yaml:"web_hosts,flow" title:"Allowed hosts" help:"The only sites that apps may read, such as example.com, each with its subdomains. Empty allows the whole public web. An address can carry data out, so list hosts where that matters."`
	WebSearch   string    `yaml:"web_search" default:"none" choices:"none searxng brave" title:"Search service" help:"The service behind web_search. It sees every query."`
	SearXNGURL  string    `yaml:"searxng_url" title:"SearXNG address" help:"Your SearXNG, which may be on a private network. Its settings.yml must list json under search.formats."`
	BraveAPIKey Encrypted `yaml:"brave_api_key" secret:"true" title:"Brave Search API key" help:"The subscription token of a Brave Search API plan."`
}

func (w *Web) check() error {
	for i, typed := range w.WebHosts {
		name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(typed, "https://"), "http://"), "/")
		host, err := hostName(strings.TrimPrefix(strings.TrimPrefix(name, "*"), "."))
		if err != nil || host == "" {
			return invalid("settings.bad_web_host", typed)
		}
		w.WebHosts[i] = host
	}
	if w.SearXNGURL != "" || w.WebSearch == SearXNG {
		address, err := url.Parse(w.SearXNGURL)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" ||
			address.User != nil || address.RawQuery != "" {
			return invalid("settings.bad_searxng_url")
		}
	}
	if w.WebSearch == Brave && w.BraveAPIKey == "" {
		return invalid("settings.brave_needs_key")
	}
	return nil
}

// hostName spells a host as DNS does.
func hostName(host string) (string, error) { return idna.Lookup.ToASCII(strings.TrimSuffix(host, ".")) }

// AllowsHost reports whether apps may read a site.
func (w *Web) AllowsHost(host string) bool {
	host, err := hostName(host)
	return len(w.WebHosts) == 0 || err == nil && slices.ContainsFunc(w.WebHosts, func(allowed string) bool {
		return host == allowed || strings.HasSuffix(host, "."+allowed)
	})
}
