package web

import (
	"crypto/sha256"
	"fmt"
)

// Version fingerprints what a form edits, which must hold no pointer. The form
// sends it back, which shows whether anyone saved in between.
func Version(edited any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", edited)))
}
