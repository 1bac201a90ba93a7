package account

import (
	"net/http"
	"strconv"

	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

var keysPage = web.Page(templates, "templates/keys.html", "templates/parts.html")

// keyForm is what a person asks of a new key.
type keyForm struct {
	Name     string
	Days     int
	ReadOnly bool
}

var blankKeyForm = keyForm{Days: 90, ReadOnly: true}

type keysView struct {
	listing
	Form          keyForm
	Lifetimes     []int
	MaxNameLength int
	MayChange     bool
	// NewKey is shown in the answer that made it, and never again.
	NewKey, Problem string
}

func (p Pages) keys(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	return p.showKeys(w, r, v, http.StatusOK, keysView{Form: blankKeyForm})
}

func (p Pages) showKeys(
	w http.ResponseWriter, r *http.Request, v *signin.Request, status int, view keysView,
) (err error) {
	if view.listing, err = p.list(r, v, p.Identity.PersonalKeys); err != nil {
		return err
	}
	view.AreKeys, view.MayChange = true, !v.Frame.Unconfirmed && p.Tools.OfferTo(*v.Caller).MayChange
	view.Lifetimes, view.MaxNameLength = []int{1, 7, 30, 90, identity.MaxKeyDays}, identity.MaxKeyNameLength
	return keysPage.Render(w, status, v.Frame, "Personal keys", view)
}

func (p Pages) makeKey(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	days, _ := strconv.Atoi(r.PostFormValue("days")) // what is no number is out of range
	writes := r.PostFormValue("access") == "write" && p.Tools.OfferTo(*v.Caller).MayChange
	form := keyForm{Name: r.PostFormValue("name"), Days: days, ReadOnly: !writes}
	key, err := p.Identity.NewPersonalKey(r.Context(), v.Caller, form.Name, form.Days, form.ReadOnly)
	if fault.Is(err, fault.Invalid) {
		return p.showKeys(w, r, v, http.StatusBadRequest, keysView{Form: form, Problem: v.Frame.Describe(err)})
	} else if err != nil {
		return err
	}
	if err := p.log(r, v, "make-key", form.Name); err != nil {
		return err
	}
	return p.showKeys(w, r, v, http.StatusOK, keysView{Form: blankKeyForm, NewKey: key})
}
