package changes

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
)

// mediaTypes has the extensions of those types of file that their first bytes tell for certain.
var mediaTypes = map[string]string{
	".pdf": "application/pdf", ".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
}

// extension matches the end of a name that says what the file is, unlike that of "Offer v1.2" or "Acme S.A".
var extension = regexp.MustCompile(`(?i)\.[a-z][a-z0-9]{1,3}$`)

func extensionOf(name string) string {
	return strings.Replace(strings.ToLower(extension.FindString(name)), ".jpeg", ".jpg", 1)
}

// nameFor gives a proposed name the extension of the file that it turned out to be, since Odoo goes by that.
// uploaded is the name that the file had on the person's device, if they uploaded it.
func nameFor(data []byte, proposed, uploaded string) string {
	right := cmp.Or(extensionOf(uploaded), extensionOf(proposed))
	if mediaTypes[right] != "" { // any other may be a format that is built on one of these, as .ai is on PDF
		detected := http.DetectContentType(data)
		for candidate, mediaType := range mediaTypes {
			if mediaType == detected {
				right = candidate
			}
		}
	}
	if right == extensionOf(proposed) {
		return proposed
	}
	return extension.ReplaceAllString(proposed, "") + right
}
