package policy

import "odoo-mcpd/internal/catalog/linktoken"

// Scrubbed blanks, in place, the tokens in every text of a value from Odoo. If withheld is not nil, what it picks
// is taken out as well: a member of an object, or an item of a list, which has no key and becomes nil.
func Scrubbed(value any, withheld func(key string, member any) bool) any {
	switch value := value.(type) {
	case string:
		return linktoken.Redact(value)
	case []any:
		for i, item := range value {
			if value[i] = nil; withheld == nil || !withheld("", item) {
				value[i] = Scrubbed(item, withheld)
			}
		}
	case map[string]any:
		for key, member := range value {
			if withheld != nil && withheld(key, member) {
				delete(value, key)
			} else {
				value[key] = Scrubbed(member, withheld)
			}
		}
	}
	return value
}

// SecretMember reports whether a member of an object inside a value is a text that is named like a secret.
func SecretMember(key string, member any) bool {
	_, isText := member.(string)
	return isText && SecretName(key)
}
