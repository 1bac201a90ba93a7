package identity

import "testing"

func TestDevicesAreNamedAsPeopleKnowThem(t *testing.T) {
	const webKit = " AppleWebKit/537.36 (KHTML, like Gecko) "
	for header, want := range map[string]string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + webKit +
			"Chrome/140.0 Safari/537.36 Edg/140.0": "Edge on Windows",
		"Mozilla/5.0 (Linux; Android 10; K)" + webKit +
			"Chrome/140.0 Mobile Safari/537.36": "Chrome on Android",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)" + webKit +
			"Version/18.0 Safari/604.1": "Safari on iPhone",
		"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0": "Firefox on Linux",
		"Your own laptop, surely": "",
	} {
		if got := describeDevice(header); got != want {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}
