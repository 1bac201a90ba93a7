package locale

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Message is a code with its arguments, or else a text that is the same in every language, such as a record's name.
// The zero Message is the empty text.
type Message struct {
	code Code
	args []Message
	text string
}

// New returns the message of a code. An argument that is not a Message becomes text, as fmt.Sprint writes it.
func New(code Code, args ...any) Message {
	m := Message{code: code}
	for _, arg := range args {
		nested, ok := arg.(Message)
		if !ok {
			nested = Text(fmt.Sprint(arg))
		}
		m.args = append(m.args, nested)
	}
	return m
}

// Text returns a message that is never translated.
func Text(text string) Message { return Message{text: text} }

// joined is the code of what Join returns. Its first argument is the separator.
const joined Code = "join"

// Join puts a separator between those of the messages that are not empty.
func Join(separator string, messages ...Message) Message {
	messages = slices.DeleteFunc(slices.Clone(messages), Message.IsZero)
	switch len(messages) {
	case 0:
		return Message{}
	case 1:
		return messages[0]
	}
	return Message{code: joined, args: append([]Message{Text(separator)}, messages...)}
}

// IsZero reports whether the message is empty.
func (m Message) IsZero() bool { return m.code == "" && m.text == "" }

// Equal reports whether two messages have the same code and arguments, or the same text.
func (m Message) Equal(other Message) bool {
	return m.code == other.code && m.text == other.text && slices.EqualFunc(m.args, other.args, Message.Equal)
}

// Has reports whether the message, or one among its arguments, has a code.
func (m Message) Has(code Code) bool {
	return m.code == code || slices.ContainsFunc(m.args, func(arg Message) bool { return arg.Has(code) })
}

// Args returns the arguments of the message that has a code, which may be among this one's arguments, or else nil.
func (m Message) Args(code Code) []Message {
	if m.code == code {
		return m.args
	}
	for _, arg := range m.args {
		if args := arg.Args(code); args != nil {
			return args
		}
	}
	return nil
}

// String puts the message into English.
func (m Message) String() string { return m.In(language.English) }

// In puts the message into English, with its numbers as a reader of some language writes them.
func (m Message) In(reader language.Tag) string {
	if m.code == "" {
		return m.text
	}
	words, args := make([]string, len(m.args)), make([]any, len(m.args))
	for i, arg := range m.args {
		words[i] = arg.In(reader)
		args[i] = words[i]
	}
	if m.code == joined && len(words) > 0 {
		return strings.Join(words[1:], words[0])
	}
	if m.code == numeric && len(words) == 1 {
		return formatNumber(reader, words[0])
	}
	return fmt.Sprintf(m.code.Format(), args...)
}

type storedMessage struct {
	Code Code      `json:"code"`
	Args []Message `json:"args,omitempty"`
	// English is what a release reads that does not know the code, or gives it other arguments.
	English string `json:"en"`
}

// MarshalJSON writes a text as a JSON string, and a code with its arguments as an object.
func (m Message) MarshalJSON() ([]byte, error) {
	if m.code == "" {
		return json.Marshal(m.text, jsontext.AllowInvalidUTF8(true))
	}
	return json.Marshal(storedMessage{m.code, m.args, m.String()}, jsontext.AllowInvalidUTF8(true))
}

// UnmarshalJSON reverses MarshalJSON, and so also reads a sentence that was stored in words.
func (m *Message) UnmarshalJSON(data []byte) error {
	*m = Message{}
	if jsontext.Value(data).Kind() != '{' {
		return json.Unmarshal(data, &m.text)
	}
	var stored storedMessage
	err := json.Unmarshal(data, &stored)
	if format := stored.Code.Format(); stored.Code == joined || stored.Code == numeric ||
		format != "" && arity(format) == len(stored.Args) {
		m.code, m.args = stored.Code, stored.Args
	} else {
		m.text = stored.English
	}
	return err
}
