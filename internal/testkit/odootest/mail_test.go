package odootest

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

func TestMailArrives(t *testing.T) {
	t.Parallel()
	admin, address := Open(t).Admin(), NewAddress()
	file := admin.Create(t, "ir.attachment", map[string]any{
		"name": "Preț.txt", "datas": base64.StdEncoding.EncodeToString([]byte("twelve")),
	})
	queued := admin.Create(t, "mail.mail", map[string]any{
		"email_to": address, "subject": "Ofertă", "body_html": "<p>Bună ziua</p>", "attachment_ids": []int64{file},
	})
	if early := Mails(t, address); early != nil {
		t.Fatalf("a queued mail has come: %v", early)
	}
	admin.Call(t, nil, "mail.mail", "send", []any{[]int64{queued}}, nil)

	got := WaitForMails(t, address, 1)[0]
	if got.Subject != "Ofertă" || !strings.Contains(got.Text, "Bună ziua") || !strings.Contains(got.HTML, "<p>") ||
		string(got.Attachments["Preț.txt"]) != "twelve" || !slices.Equal(got.Recipients, []string{address}) {
		t.Errorf("got %+v", got)
	}
}
