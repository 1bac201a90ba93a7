// Package xmlrpc reads XML-RPC calls and writes their responses.
// Values are nil, bool, int64, float64, string, []any and map[string]any.
package xmlrpc

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
)

const (
	// maxDepth bounds how deeply arrays and structs nest.
	maxDepth = 40
	// maxValues bounds the memory of a call, since the smallest value takes only 8 bytes to write.
	maxValues = 200_000
)

// Call is a method call.
type Call struct {
	Method string
	Params []any
}

// ReadCall reads one call. It refuses a DTD, and with it every entity but XML's own five.
func ReadCall(r io.Reader) (Call, error) {
	d := decoder{xml: xml.NewDecoder(r)}
	d.xml.CharsetReader = charset.NewReaderLabel
	var call Call
	err := d.only("methodCall", func() error {
		return d.children(func(name string) (err error) {
			switch {
			case name == "methodName" && call.Method == "":
				call.Method, err = d.text()
				call.Method = strings.TrimSpace(call.Method)
			case name == "params" && call.Params == nil:
				call.Params, err = d.list("param", func() (param any, err error) {
					err = d.only("value", func() (err error) { param, err = d.value(0); return err })
					return param, err
				})
			default:
				err = unexpected(name)
			}
			return err
		})
	})
	if err == nil && call.Method == "" {
		err = errors.New("<methodName> is missing")
	}
	return call, err
}

type decoder struct {
	xml    *xml.Decoder
	values int
}

func unexpected(name string) error { return fmt.Errorf("<%.40s> does not belong here", name) }

// next returns the text up to the next tag, and that tag's name if it opens an element.
// The name is "" at the end of the current element or of the input.
func (d *decoder) next() (text, name string, err error) {
	var gathered strings.Builder
	for {
		token, err := d.xml.Token()
		if errors.Is(err, io.EOF) { // the decoder itself reports an element left open
			return gathered.String(), "", nil
		} else if err != nil {
			return "", "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			gathered.Write(token)
		case xml.StartElement:
			return gathered.String(), token.Name.Local, nil
		case xml.EndElement:
			return gathered.String(), "", nil
		case xml.Directive:
			return "", "", errors.New("a DTD is not accepted")
		}
	}
}

// children calls read at the start of each child of the current element; read consumes the child.
func (d *decoder) children(read func(name string) error) error {
	for {
		text, name, err := d.next()
		if err == nil && strings.Trim(text, " \t\r\n\ufeff") != "" {
			err = errors.New("there is text between the elements")
		}
		if err != nil || name == "" {
			return err
		}
		if err := read(name); err != nil {
			return err
		}
	}
}

// only reads the one child that the current element must have.
func (d *decoder) only(want string, read func() error) error {
	found := false
	err := d.children(func(name string) error {
		if name != want || found {
			return unexpected(name)
		}
		found = true
		return read()
	})
	if err == nil && !found {
		return fmt.Errorf("<%s> is missing", want)
	}
	return err
}

func (d *decoder) list(want string, read func() (any, error)) ([]any, error) {
	items := []any{}
	err := d.children(func(name string) error {
		if name != want {
			return unexpected(name)
		}
		item, err := read()
		items = append(items, item)
		return err
	})
	return items, err
}

func (d *decoder) text() (string, error) {
	text, name, err := d.next()
	if name != "" {
		return "", unexpected(name)
	}
	return text, err
}

func (d *decoder) value(depth int) (value any, err error) {
	if d.values++; depth > maxDepth || d.values > maxValues {
		return nil, fmt.Errorf("a call holds at most %d values, nested %d deep", maxValues, maxDepth)
	}
	text, kind, err := d.next()
	switch {
	case err != nil || kind == "": // a value without a type is a string
		return text, err
	case kind == "array":
		err = d.only("data", func() (err error) {
			value, err = d.list("value", func() (any, error) { return d.value(depth + 1) })
			return err
		})
	case kind == "struct":
		value, err = d.members(depth + 1)
	default:
		if text, err = d.text(); err == nil {
			value, err = scalar(kind, text)
		}
	}
	if err != nil {
		return nil, err
	}
	return value, d.children(unexpected)
}

func (d *decoder) members(depth int) (map[string]any, error) {
	members := map[string]any{}
	_, err := d.list("member", func() (any, error) {
		var key *string
		var value *any
		err := d.children(func(name string) (err error) {
			switch {
			case name == "name" && key == nil:
				key = new(string)
				*key, err = d.text()
			case name == "value" && value == nil:
				value = new(any)
				*value, err = d.value(depth)
			default:
				err = unexpected(name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if key == nil || value == nil {
			return nil, errors.New("a <member> needs a <name> and a <value>")
		}
		if _, twice := members[*key]; twice {
			return nil, fmt.Errorf("the member %.40q is given twice", *key)
		}
		members[*key] = *value
		return nil, nil
	})
	return members, err
}

// scalar reads a simple value. Binary data and times become the strings that Odoo takes for them.
func scalar(kind, text string) (value any, err error) {
	trimmed := strings.TrimSpace(text)
	switch kind {
	case "string":
		return text, nil
	case "nil":
		return nil, nil
	case "base64":
		return strings.Join(strings.Fields(text), ""), nil
	case "boolean":
		value, err = strconv.ParseBool(trimmed)
	case "int", "i4", "i8":
		value, err = strconv.ParseInt(trimmed, 10, 64)
	case "double":
		var number float64
		if number, err = strconv.ParseFloat(trimmed, 64); math.IsNaN(number) || math.IsInf(number, 0) {
			err = strconv.ErrRange
		}
		value = number
	case "dateTime.iso8601":
		var moment time.Time
		moment, err = time.Parse("20060102T15:04:05", strings.ReplaceAll(trimmed, "-", ""))
		value = moment.Format(time.DateTime)
	default:
		return nil, unexpected(kind)
	}
	if err != nil {
		return nil, fmt.Errorf("a <%s> holds something else", kind)
	}
	return value, nil
}
