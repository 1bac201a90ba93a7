package store

import (
	"database/sql"
	"database/sql/driver"
	"net/netip"
	"time"

	"github.com/go-json-experiment/json"
)

// timeColumn reads and writes a time as Unix milliseconds, and the zero time as NULL.
type timeColumn struct{ *time.Time }

// at is a time as a query argument.
func at(t time.Time) timeColumn { return timeColumn{&t} }

func (m timeColumn) Value() (driver.Value, error) {
	if m.IsZero() {
		return nil, nil
	}
	return m.UnixMilli(), nil
}

func (m timeColumn) Scan(column any) error {
	var millis sql.NullInt64
	err := millis.Scan(column)
	if *m.Time = (time.Time{}); millis.Valid {
		*m.Time = time.UnixMilli(millis.Int64).UTC()
	}
	return err
}

// jsonColumn reads and writes a value as JSON text.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (d jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(d.value, json.Deterministic(true))
	return string(text), err
}

func (d jsonColumn[T]) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), d.value)
}

// blob reads and writes bytes that are never NULL.
// SQLite's driver reads empty ones as nil, and would write that as NULL.
type blob struct{ sql.Null[[]byte] }

func (b blob) Value() (driver.Value, error) {
	if b.V == nil {
		return []byte{}, nil
	}
	return b.V, nil
}

// AddressText is an IP address as the store holds it: "" if there is none.
func AddressText(address netip.Addr) string {
	if !address.IsValid() {
		return ""
	}
	return address.String()
}
