package odoo

import (
	"net/url"
	"testing"
)

func TestOnlyAnUnconfirmedPrivateAddressNeedsTheGuard(t *testing.T) {
	for host, private := range map[string]bool{
		"127.0.0.1:8069": true, "127.1": true, "0.0.0.0": true, "10.1.2.3": true, "172.17.0.2": true,
		"192.168.1.5": true, "100.64.0.1": true,
		"[::1]:8069": true, "[fd00::1]": true, "[::ffff:10.0.0.1]": true, "localhost": true, "odoo:8069": true,
		"Odoo.LOCAL.":          true,
		"host.docker.internal": true, "odoo.erp.svc": true, "odoo.erp.svc.cluster.local": true,
		"erp.example.com": false, "local.example.com": false, "203.0.113.7": false, "[2001:db8::1]": false,
	} {
		address := &url.URL{Scheme: "http", Host: host}
		if got := New(Options{URL: address}).MayRewriteBaseURL(); got != private {
			t.Errorf("%s: %t", host, got)
		}
		if New(Options{URL: address, Upstream: address}).MayRewriteBaseURL() {
			t.Errorf("%s is confirmed, yet guarded", host)
		}
	}
}
