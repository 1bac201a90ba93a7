package odoo

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// exception is a Python exception as Odoo reports it. Its traceback is never even decoded.
type exception struct {
	Name    string `json:"name"`
	Message Text   `json:"message"`
}

func errRejected() *fault.Error {
	return fault.New(fault.Unauthenticated, "odoo.credential_rejected")
}

func (e exception) fault() error {
	class := e.Name[strings.LastIndexByte(e.Name, '.')+1:]
	message := cleanMessage(string(e.Message))
	switch class {
	case "SessionExpiredException", "CheckIdentityException", "Unauthorized":
		return errRejected().Because(pythonError(class))
	case "AccessDenied":
		// The plain refusal has a fixed, untranslated text. Any other is about the moment, such as the login cooldown.
		if strings.EqualFold(message, "Access Denied") {
			return errRejected()
		}
		if strings.Contains(message, cooldownText) {
			cooldown := fault.New(fault.Unavailable, "odoo.login_cooldown")
			cooldown.RetryAfter = cooldownTime
			return cooldown
		}
		return fault.New(fault.Unavailable, "odoo.sign_ins_refused", message)
	case "AccessError":
		return fault.New(fault.OdooDenied, "odoo.refused", message)
	case "MissingError", "NotFound":
		return fault.New(fault.NotFound, "odoo.not_found", message)
	case "UserError", "ValidationError", "RedirectWarning", "LockError":
		return fault.New(fault.OdooRefused, "odoo.refused", message)
	}
	reason := locale.Text(message)
	if strings.HasPrefix(e.Name, "psycopg") { // its message quotes SQL and values
		reason = locale.New("odoo.query_refused")
	}
	return fault.New(fault.OdooFailed, "odoo.failed", fault.Safe(class), reason).Because(pythonError(class))
}

// pythonError lets this package recognise an exception by its class.
type pythonError string

func (e pythonError) Error() string { return string(e) }

var (
	debugDetails = regexp.MustCompile(
		`(?s)(Traceback \(most recent|File "[^"]*", line \d|\bLINE \d+:|\b(DETAIL|CONTEXT|QUERY):` +
			`|\bSELECT\s.+\sFROM\s|\bINSERT INTO\s|\bUPDATE\s+\S+\s+SET\s|\bDELETE FROM\s).*`,
	)
	filePath = regexp.MustCompile(
		`(^|[\s'"(])(/(usr|opt|var|home|etc|tmp|srv|mnt|root|data)/[^\s'")]*|/[^\s'")]*\.(py|xml)\b|[A-Z]:\\[^\s'")]*)`,
	)
	blankLines = regexp.MustCompile(`\s*\n\s*`)
)

// cleanMessage keeps what a message says to a person, and drops tracebacks, SQL, file paths and tokens.
func cleanMessage(message string) string {
	message = debugDetails.ReplaceAllString(fmt.Sprintf("%.1500s", message), "")
	message = filePath.ReplaceAllString(message, "${1}[path]")
	return linktoken.Redact(strings.TrimSpace(blankLines.ReplaceAllString(message, "\n")))
}

// errProxyUnavailable is the cause of an HTTP 503. Some proxies answer so when Odoo is down, and others,
// such as Envoy, Varnish and Heroku's, also when it has taken the request and is slow.
var errProxyUnavailable = errors.New("a proxy answered in Odoo's place")

// errMailServerHungUp comes when it is too late to roll back, since Odoo sends mail after it has committed.
const errMailServerHungUp = pythonError("SMTPServerDisconnected")

// MayHaveActed reports whether Odoo may have carried out a call that ended with err.
func MayHaveActed(err error) bool {
	return fault.Is(err, fault.Unanswered, fault.Internal) || errors.Is(err, errProxyUnavailable) ||
		errors.Is(err, errMailServerHungUp)
}
