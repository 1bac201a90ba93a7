package odoo

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func orderSpec() Spec {
	taxes, lines := &Field{Name: "taxes", Type: Many2many}, &Field{Name: "lines", Type: One2many}
	return Spec{
		{Name: "party", Type: Many2one}: nil, {Name: "total", Type: Monetary}: nil,
		lines: {{Name: "price", Type: Float}: nil, taxes: nil},
	}
}

var onchangeAnswers = map[string]struct{ answer, want string }{
	"a link as an object":  {`{"party":{"id":7,"display_name":"Acme"}}`, `{"party":[7,"Acme"]}`},
	"a link as a pair":     {`{"party":[7,"Acme"]}`, `{"party":[7,"Acme"]}`},
	"an unsaved link":      {`{"party":{"id":false}}`, `{"party":false}`},
	"what was not asked":   {`{"total":5,"cost":3}`, `{"total":5}`},
	"a list that is false": {`{"lines":false}`, `{"lines":[]}`},
	"whole records":        {`{"lines":[{"id":1,"price":2}]}`, `{"lines":[{"id":1,"price":2}]}`},
	"new lines after clear": {
		`{"lines":[[4,9],[5],[0,0,{"price":1}],[0,0,{"price":2}]]}`, `{"lines":[{"price":1},{"price":2}]}`,
	},
	"a line that is linked and then updated": {
		`{"lines":[[4,1,{"price":2,"taxes":[{"id":5},{"id":6}]}],[1,1,{"price":3,"taxes":[[3,5]]}]]}`,
		`{"lines":[{"id":1,"price":3,"taxes":[{"id":6}]}]}`,
	},
	"a deleted line":      {`{"lines":[[4,1],[4,2],[4,2],[2,1],[2,8]]}`, `{"lines":[{"id":2}]}`},
	"a list that is set":  {`{"lines":[[0,0,{"taxes":[[6,0,[4,5]]]}]]}`, `{"lines":[{"taxes":[{"id":4},{"id":5}]}]}`},
	"ids that are no ids": {`{"lines":[[4,[1]],[1,[1],{}],{"id":{}}]}`, `{"lines":[]}`},
	"no commands":         {`{"lines":[7,"x",[],["y"]]}`, `{"lines":[]}`},
}

func TestSpecAppliesAnAnswer(t *testing.T) {
	for name, test := range onchangeAnswers {
		var answer Record
		if err := json.Unmarshal([]byte(test.answer), &answer); err != nil {
			t.Fatal(err)
		}
		got, err := json.Marshal(orderSpec().apply(Record{}, answer), json.Deterministic(true))
		if err != nil || string(got) != test.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, test.want)
		}
	}
}

func FuzzSpecApply(f *testing.F) {
	for _, test := range onchangeAnswers {
		f.Add(test.answer)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var answer Record
		if json.Unmarshal([]byte(text), &answer) != nil {
			return
		}
		for name, value := range orderSpec().apply(Record{}, answer) {
			if _, isList := value.([]Record); isList != (name == "lines") {
				t.Errorf("%s is %#v", name, value)
			}
		}
	})
}

func TestSourcesComeFirst(t *testing.T) {
	schema := &Schema{Fields: map[string]*Field{
		"discount": {Depends: []string{"price"}}, "price": {Depends: []string{"unit", "product.list_price"}},
		"unit": {
			Depends: []string{"product"},
		}, "product": {}, "a": {Depends: []string{"b"}}, "b": {
			Depends: []string{"a"},
		},
	}}
	got, err := json.Marshal(SourcesFirst{schema, Values{"discount": 5, "product": 1, "unit": 2, "a": 3, "b": 4}})
	if want := `{"b":4,"a":3,"product":1,"unit":2,"discount":5}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
