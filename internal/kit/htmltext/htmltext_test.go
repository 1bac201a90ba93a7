package htmltext

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestRead(t *testing.T) {
	for source, want := range map[string]string{
		"<div><p>\n Hello,\n <br/><br/>\n Your <b>order</b>\n is ready.<br/></p></div>": "Hello,\n\nYour order is ready.",

		"<p>One</p><p>Two &amp; three</p>":                                 "One\n\nTwo & three",
		"<div>--<br><div>Ann</div></div>":                                  "--\nAnn",
		`<a href="https://a.example/pay">Pay</a>`:                          "Pay (https://a.example/pay)",
		`<a href="mailto:ann@a.example">ann@a.example</a>`:                 "ann@a.example",
		`<style>p {}</style><span style="display:none">Hidden</span>`:      "Hidden",
		"<table><tr><th>No.<th>Due</tr>\n<tr> <td>A1<td>5.00</tr></table>": "No. | Due\nA1 | 5.00",
	} {
		if got := Read(source); got != want {
			t.Errorf("%q reads %q, want %q", source, got, want)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add("Dear <b>Ann</b> & co,\r\n\r\n{{ object.name }} &amp; <script>x</script>\nBye")
	f.Fuzz(func(t *testing.T, text string) {
		Read(text)
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		if got := Read(Paragraphs(text)); !slices.Equal(strings.Fields(got), strings.Fields(text)) {
			t.Errorf("%q comes back as %q", text, got)
		}
	})
}
