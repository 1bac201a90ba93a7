package identity

import "strings"

// mark is a word in a User-Agent header, and what people call the thing that sends it.
type mark struct{ word, name string }

// Each list has the more specific first: Edge also claims to be Chrome and Safari, and Android to be Linux.
var (
	browsers = []mark{
		{"Edg", "Edge"},
		{"OPR/", "Opera"},
		{"SamsungBrowser/", "Samsung Internet"},
		{"Firefox/", "Firefox"},
		{"FxiOS/", "Firefox"},
		{"CriOS/", "Chrome"},
		{"Chrome/", "Chrome"},
		{"Safari/", "Safari"},
	}
	systems = []mark{
		{"iPhone", "iPhone"},
		{"iPad", "iPad"},
		{"Android", "Android"},
		{"Windows", "Windows"},
		{"CrOS", "ChromeOS"},
		{"Macintosh", "Mac"},
		{"Linux", "Linux"},
	}
)

// describeDevice names a browser as in "Firefox on Windows", or is "". None of the header's own text gets through.
func describeDevice(userAgent string) string {
	var names []string
	for _, marks := range [][]mark{browsers, systems} {
		for _, m := range marks {
			if strings.Contains(userAgent, m.word) {
				names = append(names, m.name)
				break
			}
		}
	}
	return strings.Join(names, " on ")
}
