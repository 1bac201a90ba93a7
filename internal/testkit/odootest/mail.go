package odootest

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Mail is a message that the lab's mail server has taken from Odoo.
type Mail struct {
	From, Subject string
	// Recipients are the addresses that it was delivered to, whatever its headers say.
	Recipients []string
	// Text and HTML are the two forms of its body.
	Text, HTML string
	// Attachments has the content of each file, by its name.
	Attachments map[string][]byte

	received time.Time
}

// NewAddress returns an email address that no other test uses.
func NewAddress() string { return uniqueName("contact") + "@example.com" }

// WaitForMails returns the mails for an address, the oldest first, once there are at least n.
// The lab runs no scheduled jobs, so a mail that Odoo has only queued never comes.
func WaitForMails(t testing.TB, address string, n int) (mails []Mail) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if mails = Mails(t, address); len(mails) >= n {
			return mails
		}
	}
	t.Fatalf("%s has got %d mails, and wants %d", address, len(mails), n)
	return nil
}

// Mails returns the mails that have come for an address so far, the oldest first.
func Mails(t testing.TB, address string) (mails []Mail) {
	t.Helper()
	folder := filepath.Join(os.Getenv("ODOO_TEST_MAILDIR"), "new")
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatalf("reading the Maildir that ODOO_TEST_MAILDIR names: %v", err)
	}
	for _, file := range files {
		m, err := readMail(filepath.Join(folder, file.Name()), address)
		if err != nil {
			t.Fatalf("reading the mail %s: %v", file.Name(), err)
		}
		if m != nil {
			mails = append(mails, *m)
		}
	}
	slices.SortFunc(mails, func(a, b Mail) int { return a.received.Compare(b.received) })
	return mails
}

// readMail returns nil if the mail is not for the address.
func readMail(path, address string) (*Mail, error) {
	file, err := os.Open(path) //nolint:gosec // the lab's own folder
	if err != nil {
		return nil, err
	}
	defer file.Close()
	message, err := mail.ReadMessage(file)
	if err != nil {
		return nil, err
	}
	recipients := strings.Split(strings.ToLower(message.Header.Get("X-RcptTo")), ", ") // the server adds it
	if !slices.Contains(recipients, strings.ToLower(address)) {
		return nil, nil //nolint:nilnil // as documented
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	m := &Mail{
		From: decodeHeader(message.Header.Get("From")), Subject: decodeHeader(message.Header.Get("Subject")),
		Recipients: recipients, Attachments: map[string][]byte{}, received: info.ModTime(),
	}
	return m, m.addPart(textproto.MIMEHeader(message.Header), message.Body)
}

func decodeHeader(header string) string {
	if decoded, err := new(mime.WordDecoder).DecodeHeader(header); err == nil {
		return decoded
	}
	return header
}

func (m *Mail) addPart(header textproto.MIMEHeader, body io.Reader) error {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if strings.HasPrefix(mediaType, "multipart/") {
		return m.addParts(multipart.NewReader(body, parameters["boundary"]))
	}
	if header.Get("Content-Transfer-Encoding") == "base64" { // multipart decodes quoted-printable itself
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	content, err := io.ReadAll(body)
	switch _, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition")); {
	case disposition["filename"] != "":
		m.Attachments[decodeHeader(disposition["filename"])] = content
	case mediaType == "text/html":
		m.HTML = string(content)
	default:
		m.Text = string(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	}
	return err
}

func (m *Mail) addParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = m.addPart(part.Header, part)
		}
		if err != nil {
			return err
		}
	}
}
