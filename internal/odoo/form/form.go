// Package form reads an Odoo form view: its buttons, and when it lets a person press them or edit a field.
// Odoo enforces most of that only in the browser. The package does no I/O.
package form

import (
	"cmp"
	"encoding/xml"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/odoo/domain"
)

// Parent starts the name by which a line's condition refers to a field of the record that the line belongs to.
const Parent = "parent."

// Form is what one user's form of a model offers. It is shared and must not be changed.
type Form struct {
	Buttons []Button
	// Fields has the places of each field, and under "list.field" those of the fields of a list's lines.
	Fields map[string]Places
}

// Button is a button that calls a method of the form's own model.
type Button struct {
	Method, Label string
	// Context is what the form adds to the context, if that is the same constant on every button with this method.
	Context map[string]any
	// Hidden holds when the form shows no button with this method.
	Hidden domain.Node
}

// Place is one appearance of a field.
type Place struct {
	Hidden, Readonly domain.Node
	// ViewOnly marks a place in a view that edits nothing.
	ViewOnly bool
}

func (place Place) forLines() Place {
	return Place{ofParent(place.Hidden), ofParent(place.Readonly), place.ViewOnly}
}

// Places is all appearances of a field.
type Places []Place

// Locked reports whether the values make the field read-only somewhere, and leave it editable nowhere.
// A field that is always read-only is not locked: such fields are often set from a list, a board or a dialog.
func (places Places) Locked(values Values) (locked bool) {
	for _, place := range places {
		readonly := Holds(place.Readonly, values)
		if !readonly && !place.ViewOnly && !Holds(place.Hidden, values) {
			return false
		}
		locked = locked || readonly && !Holds(place.Readonly, nil)
	}
	return locked
}

// ForLines rewrites the places of a list for its lines, to which the record's fields are the parent's.
func (places Places) ForLines() (restated Places) {
	for _, place := range places {
		restated = append(restated, place.forLines())
	}
	return restated
}

// Names lists the fields that Locked may ask about.
func (places Places) Names() (names []string) {
	if !slices.ContainsFunc(places, func(place Place) bool { return len(Names(place.Readonly)) > 0 }) {
		return nil
	}
	for _, place := range places {
		names = append(names, Names(domain.Or{place.Hidden, place.Readonly})...)
	}
	return names
}

// element is a node of a view.
type element struct {
	XMLName         xml.Name
	Name            string `xml:"name,attr"`
	Type            string `xml:"type,attr"`
	Label           string `xml:"string,attr"`
	Title           string `xml:"title,attr"`
	Context         string `xml:"context,attr"`
	Edit            string `xml:"edit,attr"`
	Readonly        string `xml:"readonly,attr"`
	Invisible       string `xml:"invisible,attr"`
	ColumnInvisible string `xml:"column_invisible,attr"`
	// Modifiers, up to Odoo 16, gives the three above as domains.
	Modifiers string    `xml:"modifiers,attr"`
	Text      string    `xml:",chardata"`
	Children  []element `xml:",any"`
}

// Parse reads a form. Up to Odoo 15, the views of its lists come apart from it: lists has them by field.
func Parse(arch string, lists map[string][]string) (*Form, error) {
	var root element
	if err := xml.Unmarshal([]byte(arch), &root); err != nil {
		return nil, err
	}
	r := parser{&Form{Fields: map[string]Places{}}, map[string][]element{}}
	for name, views := range lists {
		for _, arch := range views {
			var view element
			if err := xml.Unmarshal([]byte(arch), &view); err != nil {
				return nil, err
			}
			r.lists[name] = append(r.lists[name], view)
		}
	}
	r.walk(root, "", Place{Hidden: never, Readonly: never})
	return r.Form, nil
}

type parser struct {
	*Form
	lists map[string][]element
}

// walk reads an element that lies in the form itself or in the view of a list, within what its ancestors impose.
func (r parser) walk(e element, list string, within Place) {
	own := e.place()
	here := Place{
		either(within.Hidden, own.Hidden), either(within.Readonly, own.Readonly), within.ViewOnly || own.ViewOnly,
	}
	switch tag := e.XMLName.Local; {
	// up to Odoo 15, what the user's groups do not cover is only made invisible
	case Holds(here.Hidden, nil) || tag == "kanban":
	case tag == "button" && e.Type == "object" && list == "":
		r.addButton(e, here.Hidden)
	case tag == "field" && list != "":
		r.Fields[list+"."+e.Name] = append(r.Fields[list+"."+e.Name], here)
	case tag == "field":
		r.Fields[e.Name] = append(r.Fields[e.Name], here)
		for _, view := range slices.Concat(e.Children, r.lists[e.Name]) {
			r.walk(view, e.Name, here.forLines())
		}
	default:
		for _, child := range e.Children {
			r.walk(child, list, here)
		}
	}
}

func (e element) place() Place {
	viewOnly := strings.EqualFold(e.Edit, "false") || e.Edit == "0"
	if e.Modifiers == "" {
		return Place{
			either(parseExpression(e.Invisible), parseExpression(e.ColumnInvisible)), parseExpression(e.Readonly),
			viewOnly,
		}
	}
	var modifiers map[string]jsontext.Value
	if json.Unmarshal([]byte(e.Modifiers), &modifiers) != nil {
		return Place{unknown, unknown, viewOnly}
	}
	return Place{
		either(parseModifier(modifiers["invisible"]), parseModifier(modifiers["column_invisible"])),
		parseModifier(modifiers["readonly"]), viewOnly,
	}
}

func (r parser) addButton(e element, hidden domain.Node) {
	literal, _ := domain.ParseLiteral(e.Context) // anything but a constant is left out
	keys, _ := literal.(map[string]any)
	at := slices.IndexFunc(r.Buttons, func(b Button) bool { return b.Method == e.Name })
	if at < 0 {
		r.Buttons = append(r.Buttons, Button{e.Name, e.label(), keys, hidden})
		return
	}
	known := &r.Buttons[at]
	if known.Hidden = (domain.And{known.Hidden, hidden}); !reflect.DeepEqual(known.Context, keys) {
		known.Context = nil
	}
}

func (e element) label() string {
	label := cmp.Or(e.Label, strings.Join(strings.Fields(e.Text), " "), e.Title)
	for _, child := range e.Children {
		label = cmp.Or(label, child.label())
	}
	return label
}
