package odootest

import (
	"encoding/json"
	"testing"
)

// NewAPIKey creates an API key as a person does, under Preferences.
func (u *User) NewAPIKey(t testing.TB) string {
	t.Helper()
	values := map[string]any{"name": uniqueName("key")}
	if u.odoo.Major >= 18 {
		values["duration"] = "7" // days; the default, 1, would end at the next midnight
	}
	const model = "res.users.apikeys.description"
	key := u.press(t, model, u.Create(t, model, values), "make_key", nil).Context.Key
	if key == "" {
		t.Fatalf("Odoo showed %s no API key", u.Login)
	}
	return key
}

// DeleteAPIKeys deletes all of the user's API keys.
func (u *User) DeleteAPIKeys(t testing.TB) {
	t.Helper()
	const model = "res.users.apikeys"
	for _, id := range u.Search(t, model, []any{[]any{"user_id", "=", u.ID}}) {
		u.press(t, model, id, "remove", nil)
	}
}

// action is the dialog that a button opens.
type action struct {
	Model   string `json:"res_model"`
	ID      int64  `json:"res_id"`
	Context struct {
		Key string `json:"default_key"`
	} `json:"context"`
}

// press clicks a button of a record, and confirms the password if Odoo asks for it.
func (u *User) press(t testing.TB, model string, id int64, button string, kwargs map[string]any) action {
	t.Helper()
	click := func(model string, id int64, button string, kwargs map[string]any) (opened action) {
		t.Helper()
		var result json.RawMessage
		u.Call(t, &result, model, button, []any{[]int64{id}}, kwargs)
		// A button that opens nothing returns None or a boolean.
		if len(result) > 0 && result[0] == '{' {
			if err := json.Unmarshal(result, &opened); err != nil {
				t.Fatalf("%s.%s returned %s: %v", model, button, result, err)
			}
		}
		return opened
	}

	opened := click(model, id, button, kwargs)
	if opened.Model != "res.users.identitycheck" {
		return opened
	}
	// Older versions take the password from the dialog's field, newer ones from the context.
	u.Write(t, opened.Model, opened.ID, map[string]any{"password": u.Password})
	return click(opened.Model, opened.ID, "run_check", withContext("password", u.Password))
}
