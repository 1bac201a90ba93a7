package redact

import "testing"

func TestAmounts(t *testing.T) {
	for given, want := range map[string]string{
		"amounting in $&nbsp;25,191.34 is ready": "amounting in $\u00a0[hidden] is ready",
		"de 25\u202f191,34\u00a0€.":              "de [hidden]\u00a0€.",
		"25.191,34 or 25’191.34 or 2,51,913.40":  "[hidden] or [hidden] or [hidden]",
		"as Python has it: 25191.0":              "as Python has it: [hidden]",
		"¥500, 500 EUR, USD 500, $-5":            "¥[hidden], [hidden] EUR, USD [hidden], $-[hidden]",
		`<span class="v">500</span>&nbsp;Ft`:     "<span class=\"v\">[hidden]</span>\u00a0Ft",
		`kr&nbsp;<b>500</b>`:                     "kr\u00a0<b>[hidden]</b>",
		"a < 2.5 > b":                            "a < [hidden] > b",

		`<a style="top:0.5px" href="?id=7&amp;sum=19.5">`: `<a style="top:0.5px" href="?id=7&amp;sum=[hidden]">`,
	} {
		if got := Amounts(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
	const ordinary = "S00012 and INV/2027/00001 for PO 4711: 3 desks by 02.01.2027, 01/02/2027 at 10:30."
	if got := Amounts(ordinary); got != ordinary {
		t.Errorf("got %q", got)
	}
}
