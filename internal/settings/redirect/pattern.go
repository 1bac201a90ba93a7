package redirect

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
)

const wildcard = "*"

var patternForm = regexp.MustCompile(`^([^:/]+)://(\[[^\]]*\]|[^:/?]+)(?::([^/?]+))?(/[^?]*)?$`)

// pattern is scheme://host[:port][/path].
type pattern struct{ scheme, host, port, path string }

// Patterns is the redirect URIs that an administrator allows.
type Patterns []pattern

// ParsePatterns reads patterns of the form scheme://host[:port][/path].
func ParsePatterns(texts []string) (Patterns, error) {
	patterns := make(Patterns, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = parsePattern(text); err != nil {
			return nil, fault.New(fault.Invalid, "redirect.pattern", text, err)
		}
	}
	return patterns, nil
}

func parsePattern(text string) (pattern, error) {
	parts := patternForm.FindStringSubmatch(text)
	if parts == nil {
		return pattern{}, fault.New(fault.Invalid, "redirect.bad_pattern")
	}
	p := pattern{scheme: strings.ToLower(parts[1]), host: strings.ToLower(parts[2]), port: parts[3], path: parts[4]}
	// A pattern is valid if a URI that it stands for is.
	example := p.host
	if p.host == wildcard || strings.HasPrefix(p.host, "*.") {
		example = "localhost" + p.host[1:]
	}
	if p.port != "" && p.port != wildcard {
		example += ":" + p.port
	}
	_, err := Parse(p.scheme + "://" + example + p.path)
	p.host, p.port = strings.Trim(p.host, "[]"), cmp.Or(p.port, defaultPorts[p.scheme])
	return p, err
}

// Allow returns the parsed URI if it is valid and one of the patterns matches it. Its error is a sentence.
func (ps Patterns) Allow(uri string) (*url.URL, error) {
	parsed, err := Parse(uri)
	if err == nil && !slices.ContainsFunc(ps, func(p pattern) bool { return p.matches(parsed) }) {
		err = fault.New(fault.Invalid, "redirect.no_match")
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "redirect.uri", uri, err)
	}
	return parsed, nil
}

func (p pattern) matches(uri *url.URL) bool {
	return uri.Scheme == p.scheme && p.matchesHost(strings.ToLower(uri.Hostname())) &&
		(p.port == wildcard || p.port == cmp.Or(uri.Port(), defaultPorts[uri.Scheme])) &&
		p.matchesPath(cmp.Or(uri.RawPath, uri.EscapedPath(), "/"))
}

func (p pattern) matchesHost(host string) bool {
	if parent, oneMoreLabel := strings.CutPrefix(p.host, "*."); oneMoreLabel {
		_, rest, _ := strings.Cut(host, ".")
		return rest == parent
	}
	return p.host == wildcard || p.host == host
}

func (p pattern) matchesPath(path string) bool {
	if top, andBelow := strings.CutSuffix(p.path, "/*"); andBelow {
		return path == top || strings.HasPrefix(path, top+"/")
	}
	return p.path == "" || p.path == path
}
