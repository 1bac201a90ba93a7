// Package redirect decides where a person may be sent back to with an authorization code. It does no I/O.
package redirect

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

// The limits on one app's redirect URIs.
const (
	MaxURIs   = 10
	MaxLength = 2048
)

var (
	forbiddenSchemes = []string{"javascript", "data", "file", "vbscript"}
	loopbackHosts    = []string{"127.0.0.1", "localhost", "::1"}
	defaultPorts     = map[string]string{"http": "80", "https": "443"}

	// plainAuthority leaves out every spelling of a host and port that browsers and Go could read differently.
	plainAuthority = regexp.MustCompile(`^(?i:[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(:[1-9][0-9]{0,4})?$`)
)

// Parse reads a URI, and applies the rules that no pattern can lift. Its error completes the sentence "The URI …".
func Parse(uri string) (*url.URL, error) {
	switch {
	case len(uri) > MaxLength:
		return nil, fault.New(fault.Invalid, "redirect.too_long", MaxLength)
	case strings.ContainsFunc(uri, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }):
		return nil, fault.New(fault.Invalid, "redirect.bad_character")
	case strings.Contains(uri, "#"):
		return nil, fault.New(fault.Invalid, "redirect.fragment")
	}
	parsed, err := url.Parse(uri)
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "redirect.malformed")
	case slices.Contains(forbiddenSchemes, parsed.Scheme):
		return nil, fault.New(fault.Invalid, "redirect.forbidden_scheme", parsed.Scheme)
	case parsed.Scheme == "" || parsed.Host == "":
		return nil, fault.New(fault.Invalid, "redirect.relative")
	case parsed.User != nil:
		return nil, fault.New(fault.Invalid, "redirect.user_info")
	case !plainAuthority.MatchString(parsed.Host) || !validPort(cmp.Or(parsed.Port(), "1")):
		return nil, fault.New(fault.Invalid, "redirect.bad_host")
	case parsed.Scheme == "http" && !OnLoopback(parsed):
		return nil, fault.New(fault.Invalid, "redirect.plain_http")
	case slices.ContainsFunc(strings.FieldsFunc(parsed.Path, endsSegment), isDots):
		return nil, fault.New(fault.Invalid, "redirect.dot_segment")
	}
	return parsed, nil
}

// endsSegment includes what some servers, once they have decoded a path, take for the end of a segment.
func endsSegment(r rune) bool { return r == '/' || r == '\\' || r == ';' }

func isDots(segment string) bool { return segment == "." || segment == ".." }

func validPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil
}

// OnLoopback reports whether an address is on the computer of whoever opens it.
func OnLoopback(uri *url.URL) bool {
	return slices.Contains(loopbackHosts, strings.ToLower(uri.Hostname()))
}

// Same reports whether asked is the registered URI: letter for letter, except for the
// port of an http loopback address, which a desktop app picks anew each time (RFC 8252).
func Same(registered, asked string) bool {
	return withoutLoopbackPort(registered) == withoutLoopbackPort(asked)
}

func withoutLoopbackPort(uri string) string {
	parsed, err := Parse(uri)
	if err != nil || parsed.Scheme != "http" || parsed.Port() == "" {
		return uri
	}
	return strings.Replace(uri, parsed.Host, strings.TrimSuffix(parsed.Host, ":"+parsed.Port()), 1)
}
