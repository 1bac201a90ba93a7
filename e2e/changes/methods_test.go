package changes

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesRefuseAMethodThatOdooLacks(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	c.Allow(t, "actions", "sale.order: {allow: [read], methods: [action_confrim, action_confirms, action_confirm]}, "+
		"res.currency: {methods: [round]}")
	order, _ := c.NewOrder(t)
	key := c.Gateway.App(gt.NewKey(t, c.User))

	for name, app := range map[string]*gt.App{"session": c.App, "API key": key} {
		t.Run(name, func(t *testing.T) {
			refusal := app.Fails(t, "call_model_method", gt.Action("sale.order", order, "action_confrim"),
				"changes.no_such_method", "action_confrim", "sale.order", "action_confirm")
			gt.Lacks(t, refusal, "action_confirms")
			gt.SameJSON(t, gt.Decode[any](t, app.Call(t, "list_actions", gt.Args{"model": "sale.order"})),
				`{"actions":[{"method":"action_confirm","label":"Confirm"}]}`)
			gt.Contains(t, app.Call(t, "list_actions", gt.Args{"model": "res.currency"}), `"method":"round"`)
		})
	}
	gt.Same(t, c.Gateway.CountRows(t, "proposals"), 0)
}

// An API key goes to /json/2 from Odoo 19 on, and to /jsonrpc before.
func TestHasMethod(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	credentials := map[string]func(*testing.T, *odoo.Client) (odoo.Credential, error){
		"session": func(t *testing.T, client *odoo.Client) (odoo.Credential, error) {
			session, _, err := client.SignIn(t.Context(), c.User.Login, c.User.Password, odoo.Device{})
			return session, err
		},
		"API key": func(t *testing.T, client *odoo.Client) (odoo.Credential, error) {
			return client.IdentifyKey(t.Context(), c.User.Login, c.User.NewAPIKey(t), netip.Addr{})
		},
	}
	for name, open := range credentials {
		t.Run(name, func(t *testing.T) {
			tap := gt.NewTap(t)
			client := odoo.New(odoo.Options{
				URL: gt.ParseURL(t, c.Gateway.Odoo.URL), Upstream: gt.ParseURL(t, tap.URL),
				Database: c.Gateway.Odoo.DB,
			})
			credential, err := open(t, client)
			gt.Must(t, err)
			conn, err := client.As(t.Context(), credential, netip.Addr{})
			gt.Must(t, err)

			t.Run("answers", func(t *testing.T) { expectMethodAnswers(t, conn, tap) })
			t.Run("runs nothing", func(t *testing.T) { expectMethodsNotRun(t, conn, tap, c) })
			t.Run("outages", func(t *testing.T) { expectOutagesNotCached(t, conn, tap) })
		})
	}
}

func expectMethod(t *testing.T, conn *odoo.Conn, model, method string, want bool) {
	t.Helper()
	if got, err := conn.HasMethod(t.Context(), model, method); got != want || err != nil {
		t.Errorf("HasMethod(%s, %s) = %t, %v, want %t", model, method, got, err, want)
	}
}

func expectMethodAnswers(t *testing.T, conn *odoo.Conn, tap *gt.Tap) {
	for _, test := range []struct {
		model, method string
		want          bool
		requests      int // for asking twice
	}{
		{"res.currency", "round", true, 1},
		{"sale.order", "round", false, 2},
		{"sale.order", "action_confrim", false, 2},
		{"ir.config_parameter", "set_param", true, 1}, // on a model that is closed to the user
		{"no.such.model", "model", true, 1},           // Odoo's answer is not about the method
	} {
		before := tap.Requests.Load()
		expectMethod(t, conn, test.model, test.method, test.want)
		expectMethod(t, conn, test.model, test.method, test.want)
		gt.Same(t, tap.Requests.Load()-before, test.requests)
	}
	if conn.Server().Version.Major >= 19 {
		expectMethod(t, conn, "sale.order", "ensure_one", false) // @api.private
	}
}

// The probe names no records, so unchanged records prove little. Odoo's answer shows where the call ended.
func expectMethodsNotRun(t *testing.T, conn *odoo.Conn, tap *gt.Tap, c *persona.Clerk) {
	order, _ := c.NewOrder(t)
	lead := c.User.Create(t, "crm.lead", gt.Args{"name": gt.Unique("Probed")})
	calls := []odoo.Call{
		{Model: "sale.order", Method: "action_confirm", IDs: []int64{order}},
		{Model: "crm.lead", Method: "action_set_lost", IDs: []int64{lead}}, // takes **kwargs
		{Model: "res.users", Method: "context_get"},                        // @api.model
		{Model: "res.partner", Method: "create", Args: []odoo.Arg{
			{Name: "vals_list", Value: []gt.Args{{"name": gt.Unique("Probed")}}},
		}},
	}
	answers := make(chan string, len(calls))
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		tap.Odoo.ServeHTTP(answer, r)
		answers <- answer.Body.String()
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // the caller reports a broken answer
	})
	for _, call := range calls {
		expectMethod(t, conn, call.Model, call.Method, true)
		answer := <-answers
		if !stoppedEarly.MatchString(answer) {
			t.Errorf("the probe of %s did not stop before the method: %s", call.Method, answer)
		}
		gt.Lacks(t, answer, ", in "+call.Method+`\n`) // no frame of the traceback
	}
	tap.Inject(nil)
	c.ExpectField(t, "sale.order", order, "state", "draft")
	c.ExpectField(t, "crm.lead", lead, "active", true)

	for _, call := range calls { // the same methods do act when they are called
		gt.Must(t, conn.Call(t.Context(), call, nil))
	}
	c.ExpectField(t, "sale.order", order, "state", "sale")
	c.ExpectField(t, "crm.lead", lead, "active", false)
}

// stoppedEarly matches what Odoo says of the malformed context or ids.
var stoppedEarly = regexp.MustCompile(`'float' (object )?is not iterable|cannot call \S+ with ids`)

func expectOutagesNotCached(t *testing.T, conn *odoo.Conn, tap *gt.Tap) {
	tap.Inject(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	_, err := conn.HasMethod(t.Context(), "sale.order", "missing")
	gt.Same(t, fault.Has(err, "odoo.unavailable"), true)

	tap.Inject(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "A proxy's own page", http.StatusInternalServerError)
	})
	expectMethod(t, conn, "sale.order", "missing", true)

	tap.Inject(nil)
	expectMethod(t, conn, "sale.order", "missing", false)
}
