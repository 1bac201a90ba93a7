package settings

import (
	"encoding/base64"
	"fmt"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/store/secrets"
)

const sealedPurpose = "setting"

// Sealed is a secret setting. It stays sealed in the store and in a Config, so only its use needs the key.
// An edit gives it in the clear, and Source.Update seals it.
type Sealed string

// Open returns the secret.
func (s Sealed) Open(key *secrets.Key) (string, error) {
	plain, err := s.through(key.Decrypt)
	return string(plain), err
}

func (s Sealed) through(use secrets.Move) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(string(s))
	if err == nil {
		data, err = use(sealedPurpose, data)
	}
	if err != nil {
		return nil, fmt.Errorf("a secret setting is damaged; set it again: %w", err)
	}
	return data, nil
}

func sealedAs(data []byte) Sealed { return Sealed(base64.StdEncoding.EncodeToString(data)) }

// sealed lists the secret settings.
func (s *Settings) sealed() (fields []*Sealed) {
	for _, d := range Declarations {
		if d.Secret {
			fields = append(fields, d.field(s).Addr().Interface().(*Sealed))
		}
	}
	return fields
}

// seal seals the secrets that an edit has given.
// It returns false, having done nothing, if there are some and key is nil.
func (s *Settings) seal(before Settings, key *secrets.Key) bool {
	for i, field := range s.sealed() {
		stored := *before.sealed()[i]
		if *field == stored || *field == "" {
			continue
		}
		if key == nil {
			return false
		}
		if plain, err := stored.Open(key); err == nil && plain == string(*field) {
			*field = stored // or the log would report a change each time a file is applied
		} else {
			*field = sealedAs(key.Encrypt(sealedPurpose, []byte(*field)))
		}
	}
	return true
}

// MoveSecrets is a [secrets.ConfigMover].
func MoveSecrets(document string, move secrets.Move) (string, error) {
	config, err := decode(document)
	if err != nil {
		return "", err
	}
	for _, field := range config.sealed() {
		var moved []byte
		if *field != "" && move != nil {
			if moved, err = field.through(move); err != nil {
				return "", err
			}
		}
		*field = sealedAs(moved)
	}
	if config.WebSearch == Brave && config.BraveAPIKey == "" {
		config.WebSearch = NoSearch
	}
	edited, err := yaml.Marshal(config)
	return string(edited), err
}
