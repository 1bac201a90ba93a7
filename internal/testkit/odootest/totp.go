package odootest

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // RFC 6238 prescribes it
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// seededTOTPSecret belongs to the user "totp" of scripts/seed/base.py.
const seededTOTPSecret = "N5SG63ZNNVRXAZBNNRQWELLTMVRXEZLU" //nolint:gosec // opens only the local test database

const totpStep = 30 // seconds

// EnableTOTP turns on two-factor authentication as a person does, under Preferences.
func (u *User) EnableTOTP(t testing.TB) {
	t.Helper()
	button := "action_totp_enable_wizard"
	if u.odoo.Major == 14 {
		button = "totp_enable_wizard"
	}
	wizard := u.press(t, "res.users", u.ID, button, nil)
	secret, _ := u.Read(t, wizard.Model, wizard.ID, "secret")["secret"].(string)

	u.totp.mu.Lock()
	u.totp.secret = strings.ReplaceAll(secret, " ", "")
	u.totp.mu.Unlock()

	code := u.TOTPCode()
	u.Write(t, wizard.Model, wizard.ID, map[string]any{"code": code})
	u.press(t, wizard.Model, wizard.ID, "enable", withContext("code", code))
}

// TOTPCode returns a code that Odoo accepts now. Odoo 19 takes each code once, so every call
// gives a later one, and may wait up to 30 s for it to become valid. The first after
// [User.EnableTOTP] never waits.
func (u *User) TOTPCode() string { return u.totp.next() }

// authenticator is the app on the user's phone.
type authenticator struct {
	mu       sync.Mutex
	secret   string
	lastStep int64
}

func (a *authenticator) next() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	key, err := base32.StdEncoding.DecodeString(a.secret)
	if err != nil || len(key) == 0 {
		panic("odootest: TOTPCode needs EnableTOTP first")
	}
	a.lastStep = max(time.Now().Unix()/totpStep, a.lastStep+1)
	// Odoo accepts a code one step early.
	time.Sleep(time.Until(time.Unix((a.lastStep-1)*totpStep, 0)))
	return hotp(key, a.lastStep)
}

// hotp is the six-digit one-time password of RFC 4226.
func hotp(key []byte, counter int64) string {
	mac := hmac.New(sha1.New, key)
	_ = binary.Write(mac, binary.BigEndian, counter) // a hash never fails to write
	sum := mac.Sum(nil)
	offset := sum[len(sum)-1] & 0x0f
	return fmt.Sprintf("%06d", binary.BigEndian.Uint32(sum[offset:])&0x7fffffff%1_000_000)
}

var csrfField = regexp.MustCompile(`name="csrf_token" value="([^"]+)"`)

// submitTOTP completes a sign-in that Odoo holds for a second factor.
func (u *User) submitTOTP() error {
	if u.totp.secret == "" {
		return errors.New("a second factor is needed, and its secret is not known")
	}
	const path = "/web/login/totp"
	page, err := u.browser.send(http.MethodGet, path, "", nil, http.StatusOK)
	if err != nil {
		return err
	}
	token := csrfField.FindSubmatch(page)
	if token == nil {
		return errors.New("the two-factor page has no CSRF token")
	}
	form := url.Values{"csrf_token": {string(token[1])}, "totp_token": {u.TOTPCode()}}
	_, err = u.browser.send(http.MethodPost, path, "application/x-www-form-urlencoded", []byte(form.Encode()),
		http.StatusSeeOther)
	return err
}
