package replicas

import (
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/storetest"
)

func TestAFormThatReachesTwoReplicasIsHandledOnce(t *testing.T) {
	t.Parallel()
	const keys = "/mcp/console/keys"
	p := startPair(t, storetest.Postgres(t))
	page := p.browser.Get(t, keys)
	form := url.Values{
		"csrf": {page.Field("csrf")}, "form_id": {page.Field("form_id")}, "name": {"Nightly"}, "days": {"1"},
	}
	var answers [2]gt.Page
	var taps sync.WaitGroup
	for replica := range answers {
		browser := p.browserAt(t, replica)
		taps.Go(func() { answers[replica] = browser.Post(t, keys, form) })
	}
	taps.Wait()
	key := regexp.MustCompile(`mcpd_key_\w+`).FindString(answers[0].Expect(t, http.StatusOK).Text())
	answers[1].Expect(t, http.StatusOK, key)
	p.gateways[1].App(key).Tools(t)
}
