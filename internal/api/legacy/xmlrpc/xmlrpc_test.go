package xmlrpc

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
)

func callWith(value string) string {
	return "<methodCall><methodName>m</methodName><params><param><value>" + value +
		"</value></param></params></methodCall>"
}

func TestReadCall(t *testing.T) {
	for text, want := range map[string]any{
		callWith(" plain "):                                                          " plain ",
		callWith("<string/>"):                                                        "",
		callWith("\n<i4> -7 </i4>\n"):                                                int64(-7),
		callWith("<double>1.0</double>"):                                             1.0,
		callWith("<boolean>0</boolean>"):                                             false,
		callWith("<nil/>"):                                                           nil,
		callWith("<base64>aGk\n=\n</base64>"):                                        "aGk=",
		callWith("<string>a&lt;<![CDATA[<b>]]><!-- no --></string>"):                 "a<<b>",
		callWith("<dateTime.iso8601>20260714T10:00:00</dateTime.iso8601>"):           "2026-07-14 10:00:00",
		callWith("<array><data/></array>"):                                           []any{},
		callWith("<struct><member><value>1</value><name>a</name></member></struct>"): map[string]any{"a": "1"},
		`<?xml version="1.0" encoding="iso-8859-1"?>` + callWith("caf\xe9"):          "café",
		"\ufeff" + callWith("marked"):                                                "marked",
	} {
		call, err := ReadCall(strings.NewReader(text))
		if err != nil || !reflect.DeepEqual(call, Call{"m", []any{want}}) {
			t.Errorf("%s\ngot %#v (%v), want %#v", text, call, err, want)
		}
	}
}

func TestReadCallRefuses(t *testing.T) {
	const member = "<member><name>a</name><value/></member>"
	for text, want := range map[string]string{
		`<!DOCTYPE x [<!ENTITY a "b">]>` + callWith("&a;"): "DTD",
		callWith("&a;"): "entity",
		callWith(strings.Repeat("<array><data><value>", 10_000)):                  "nested",
		callWith("<array><data>" + strings.Repeat("<value/>", maxValues)):         "at most",
		callWith("<int>1.5</int>"):                                                "<int>",
		callWith("<double>NaN</double>"):                                          "<double>",
		callWith("<int>1</int><int>2</int>"):                                      "does not belong",
		callWith("<struct>" + member + member + "</struct>"):                      "twice",
		callWith("<struct><member><name>a</name></member></struct>"):              "needs",
		callWith("a") + callWith("b"):                                             "does not belong",
		"<methodCall><methodName>m</methodName><params><param><value><string>cut": "EOF",
		"<methodCall/>": "methodName",
		"":              "methodCall",
	} {
		if _, err := ReadCall(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngot %v, want %s", text, err, want)
		}
	}
}

// FuzzReadCall checks that whatever is read can be written, and then reads the same.
func FuzzReadCall(f *testing.F) {
	f.Add(
		callWith(
			"<array><data><value><struct><member><name>a&#13;</name>" +
				"<value><double>1e3</double></value></member></struct></value></data></array>",
		),
	)
	f.Add(callWith("<i8>9007199254740993</i8>"))
	f.Fuzz(func(t *testing.T, text string) {
		call, err := ReadCall(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, param := range call.Params {
			var written bytes.Buffer
			if err := writeValue(&written, param); err != nil {
				t.Fatal(err)
			}
			again, err := ReadCall(
				strings.NewReader(callWith(written.String()[len("<value>") : written.Len()-len("</value>")])),
			)
			if err != nil || !reflect.DeepEqual(again.Params[0], param) {
				t.Fatalf("%#v came back as %#v (%v)", param, again.Params, err)
			}
		}
	})
}
