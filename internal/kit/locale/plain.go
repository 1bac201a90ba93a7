package locale

// plainPrefix leads from a code to its entry in plain.yaml.
const plainPrefix Code = "plain."

// Plain returns the message for a reader who does not run the gateway: it names no flag and no setting.
func (m Message) Plain() Message {
	plain := Message{code: m.code, text: m.text}
	args := m.args
	if code := plainPrefix + m.code; code.Format() != "" {
		plain.code, args = code, args[:min(len(args), arity(code.Format()))]
	}
	for _, arg := range args {
		plain.args = append(plain.args, arg.Plain())
	}
	return plain
}
