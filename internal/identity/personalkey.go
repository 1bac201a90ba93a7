package identity

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
)

// The limits of personal keys.
const (
	MaxKeyNameLength = 80
	MaxKeyDays       = 365
	maxKeysPerUser   = 25
)

// NewPersonalKey makes a key for a person's scripts. Only its hash is kept, so it can be shown only now.
func (s *Service) NewPersonalKey(
	ctx context.Context, person *Caller, name string, days int, readOnly bool,
) (string, error) {
	keys, err := s.PersonalKeys(ctx, person.User.ID)
	name = strings.Join(strings.Fields(name), " ")
	switch {
	case err != nil:
		return "", err
	case person.User.Portal:
		return "", fault.New(fault.Denied, "identity.keys_internal_only")
	case name == "" || utf8.RuneCountInString(name) > MaxKeyNameLength || !utf8.ValidString(name) ||
		strings.ContainsRune(name, 0):
		return "", fault.New(fault.Invalid, "identity.key_name_length", MaxKeyNameLength)
	case days < 1 || days > MaxKeyDays:
		return "", fault.New(fault.Invalid, "identity.key_days", MaxKeyDays)
	case slices.ContainsFunc(keys, func(key Connection) bool { return strings.EqualFold(key.App, name) }):
		return "", fault.New(fault.Invalid, "identity.key_name_taken")
	}
	connection, err := s.connect(ctx, person, PersonalKey, Terms{
		App: name, ReadOnly: readOnly, Expires: time.Now().AddDate(0, 0, days),
	}, maxKeysPerUser)
	if errors.Is(err, store.ErrTooManyConnections) {
		return "", fault.New(fault.Invalid, "identity.too_many_keys", maxKeysPerUser)
	} else if err != nil {
		return "", err
	}
	return s.issue(ctx, "key", connection.ID, connection.Expires)
}

// PersonalKeys lists a user's personal keys, newest first.
func (s *Service) PersonalKeys(ctx context.Context, userID int64) ([]Connection, error) {
	connections, err := s.Connections(ctx, userID)
	return slices.DeleteFunc(connections, func(c Connection) bool { return c.Kind != PersonalKey }), err
}
