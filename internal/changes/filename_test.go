package changes

import (
	"testing"
)

func TestNameFollowsTheFile(t *testing.T) {
	const png, pdf, jpeg = "\x89PNG\r\n\x1a\n", "%PDF-1.7", "\xff\xd8\xff"
	for _, c := range []struct{ data, proposed, uploaded, want string }{
		{png, "order.pdf", "scan.png", "order.png"},
		{png, "order.pdf", "order.pdf", "order.png"},
		{pdf, "order.PDF", "scan.pdf", "order.PDF"},
		{pdf, "Offer v1.2", "a.pdf", "Offer v1.2.pdf"},
		{pdf, "Offer", "", "Offer"},
		{pdf, "logo.ai", "logo.ai", "logo.ai"},
		{jpeg, "photo.png", "", "photo.jpg"},
		{jpeg, "photo.jpeg", "IMG.JPG", "photo.jpeg"},
		{"PK", "order.pdf", "Order 7.DOCX", "order.docx"},
		{"a,b", "prices.csv", "blob", "prices.csv"},
		{"", "order.pdf", "", "order.pdf"},
	} {
		if got := nameFor([]byte(c.data), c.proposed, c.uploaded); got != c.want {
			t.Errorf("%q proposed as %q and uploaded as %q is named %q, want %q",
				c.data, c.proposed, c.uploaded, got, c.want)
		}
	}
}
