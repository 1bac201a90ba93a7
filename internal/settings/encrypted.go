package settings

import (
	"encoding/base64"
	"fmt"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/store/secrets"
)

const encryptionPurpose = "setting"

// Encrypted is a secret setting. It stays encrypted in the store and in a Config, so only its use needs the key.
// An edit gives it in the clear, and Source.Update encrypts it.
type Encrypted string

// Decrypt returns the secret.
func (s Encrypted) Decrypt(key *secrets.Key) (string, error) {
	plain, err := s.transform(key.Decrypt)
	return string(plain), err
}

func (s Encrypted) transform(use secrets.Transform) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(string(s))
	if err == nil {
		data, err = use(encryptionPurpose, data)
	}
	if err != nil {
		return nil, fmt.Errorf("a secret setting is damaged; set it again: %w", err)
	}
	return data, nil
}

func encodeCiphertext(data []byte) Encrypted {
	return Encrypted(base64.StdEncoding.EncodeToString(data))
}

// encryptedFields lists the secret settings.
func (s *Settings) encryptedFields() (fields []*Encrypted) {
	for _, d := range Declarations {
		if d.Secret {
			fields = append(fields, d.field(s).Addr().Interface().(*Encrypted))
		}
	}
	return fields
}

// encryptSecrets encrypts the secrets that an edit has given.
// It returns false, having done nothing, if there are some and key is nil.
func (s *Settings) encryptSecrets(before Settings, key *secrets.Key) bool {
	for i, field := range s.encryptedFields() {
		stored := *before.encryptedFields()[i]
		if *field == stored || *field == "" {
			continue
		}
		if key == nil {
			return false
		}
		if plain, err := stored.Decrypt(key); err == nil && plain == string(*field) {
			*field = stored // or the log would report a change each time a file is applied
		} else {
			*field = encodeCiphertext(key.Encrypt(encryptionPurpose, []byte(*field)))
		}
	}
	return true
}

// ReencryptSecrets is a [secrets.ConfigReencrypter].
func ReencryptSecrets(document string, reencrypt secrets.Transform) (string, error) {
	config, err := decode(document)
	if err != nil {
		return "", err
	}
	for _, field := range config.encryptedFields() {
		var ciphertext []byte
		if *field != "" && reencrypt != nil {
			if ciphertext, err = field.transform(reencrypt); err != nil {
				return "", err
			}
		}
		*field = encodeCiphertext(ciphertext)
	}
	if config.WebSearch == Brave && config.BraveAPIKey == "" {
		config.WebSearch = NoSearch
	}
	edited, err := yaml.Marshal(config)
	return string(edited), err
}
