package locale

// Code is the message's own code, or "" for a text.
func (m Message) Code() Code { return m.code }
