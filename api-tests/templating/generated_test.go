package templating

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the generated templates")
	generated = flag.Int("generated", 4000, "number of generated templates")
)

// grammar gives, for each symbol, its forms separated by " ¦ ". The forms before " ‖ " hold no symbol of their own kind,
// and end the recursion. Nothing adds brackets, so precedence is put to the test too.
var grammar = map[string]string{
	"I": `0 ¦ 1 ¦ 2 ¦ 3 ¦ 10 ¦ -1 ¦ -7 ¦ id ¦ n ¦ bgp.asn ¦ allowed[1] ‖ (§I) ¦ §I + §I ¦ §I - §I ¦ §I * §I ¦ §I // §I ¦ §I % §I ¦ §k ** §k ¦ -(§I) ¦ §I|abs ¦ ` +
		`§S|int ¦ §S|int(§I) ¦ §F|int ¦ §B|int ¦ §S|length ¦ §L|length ¦ §L|sum ¦ §L|min ¦ §L|max ¦ §L|first ¦ §L|last ¦ §L[§k] ¦ §S.count(§S) ¦ §S.find(§S) ¦ ` +
		`(§I if §B else §I) ¦ §I or §I ¦ §I and §I ¦ §I|round ¦ §L.count(§I) ¦ range(§k, §k)|length ¦ asn`,
	"k": `0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ -1 ¦ -2 ¦ 12 ¦ id`,
	"F": `0.5 ¦ 2.675 ¦ -1.5 ¦ cost ¦ 1e15 ¦ 0.0 ¦ 1e-4 ‖ §I / §I ¦ §F * §I ¦ §F + §F ¦ §F / §F ¦ §F // §F ¦ §F % §I ¦ §I % §F ¦ -(§F) ¦ §F|round ¦ §F|round(§k) ¦ §F|round(§k, 'ceil') ¦ ` +
		`§I|round(§k, 'floor') ¦ §S|float ¦ §F|abs ¦ (§F)`,
	"S": `"" ¦ "a" ¦ " " ¦ "-" ¦ "." ¦ "aa" ¦ " 12 " ¦ "-3" ¦ "1.5e1" ¦ "1_0" ¦ "Ab cD-e(f" ¦ "it's" ¦ "a\n\nb\n" ¦ "aaa a" ¦ hostname ¦ site ¦ lan ¦ vlan_text ‖ (§S) ¦ §S + §S ¦ §A ~ §A ¦ ` +
		`§S * §k ¦ §A|string ¦ §A|upper ¦ §S|lower ¦ §S|title ¦ §S|capitalize ¦ §S|trim ¦ §S|trim(§S) ¦ §S|reverse ¦ §S[§k] ¦ §S[§k:] ¦ §S[§k:§k:§k] ¦ §S[::§k] ¦ ` +
		`§S|replace(§A, §A) ¦ §S.replace(§S, §S, §k) ¦ §S.zfill(§k) ¦ §S.ljust(§k) ¦ §S.rjust(§k, §S) ¦ §S.lstrip(§S) ¦ §S.rstrip() ¦ §S.removeprefix(§S) ¦ ` +
		`§S|indent(§k, §B, §B) ¦ §S|truncate(§k, §B, §S, §k) ¦ §L|join(§A) ¦ §S.join(§T) ¦ §T|min ¦ §T|max ¦ §T|last ¦ "%§p" % §A ¦ "%§p %§p"|format(§A, §A) ¦ ` +
		`"%§p" % (§I,) ¦ "{§b}".format(§A) ¦ "{§b}{§b}".format(§I, §S) ¦ "{§b}".format(§F) ¦ (§S if §B) ¦ §A|default(§S, §B)`,
	"p": `s ¦ d ¦ 5s ¦ -5s ¦ 05s ¦ .2s ¦ 03d ¦ -03d ¦ +d ¦  d ¦ +05i ¦ x ¦ 04X ¦ o ¦ f ¦ .0f ¦ 08.2f ¦ +s ¦ r ¦ .3d`,
	"b": ` ¦ : ¦ :5 ¦ :05 ¦ :<05 ¦ :^6 ¦ :*>7 ¦ :x<04d ¦ :+d ¦ :+06 ¦ : d ¦ :x ¦ :#x ¦ :08b ¦ :s ¦ :.2 ¦ :.1f ¦ :07.2f ¦ :, ¦ !r ¦ 0`,
	"B": `true ¦ false ¦ enabled ‖ (§B) ¦ not §A ¦ §B and §B ¦ §B or §B ¦ §A == §A ¦ §A != §A ¦ §I < §I ¦ §I <= §F ¦ §I < §I < §I ¦ §S >= §S ¦ §L > §L ¦ §I in §L ¦ ` +
		`§S not in §S ¦ §A in §M ¦ §I in range(§k, §k, §k) ¦ §I is odd ¦ §I is not even ¦ §I is divisibleby §k ¦ §I is gt(§I) ¦ (§A is §t) ¦ §S.startswith(§S) ¦ §S.isdigit() ¦ §I is in §L`,
	"t": `defined ¦ undefined ¦ none ¦ string ¦ number ¦ integer ¦ float ¦ boolean ¦ mapping ¦ sequence ¦ iterable ¦ true ¦ false`,
	"L": `[] ¦ allowed ¦ [3, 1, 3] ¦ (2, 1) ‖ [§I, §I] ¦ (§I,) ¦ (§L) ¦ §L + §L ¦ §L * §k ¦ §L[§k:§k] ¦ §L[:§k:§k] ¦ §G|list ¦ §G|sort ¦ §G|sort(reverse=§B) ¦ §M|list`,
	"G": `allowed ¦ vlans.keys() ¦ range(4) ‖ §L ¦ range(§k, §k, §k) ¦ §G|reverse ¦ §G|unique ¦ §G|select ¦ §G|select("odd") ¦ §G|reject("lt", §I) ¦ §T|map("length") ¦ ` +
		`§G|map("abs") ¦ §G|batch(§k)|map("sum") ¦ §G|batch(§k, §I)|map("last") ¦ interfaces|map(attribute="area", default=§I)`,
	"T": `ntp ¦ ["b", "A", "a", "B"] ‖ [§S, §S] ¦ §S.split() ¦ §S.split(§S) ¦ §S.split(§S, §k) ¦ §S.rsplit(§S, §k) ¦ §S.split(none, §k) ¦ §S.rsplit(none, §k) ¦ §S.splitlines() ¦ ` +
		`§S|list ¦ §T|sort(§B, §B) ¦ §T|unique(§B)|list ¦ §G|map("string")|list`,
	"M": `{} ¦ vlans ¦ snmp ‖ {§S: §A, §I: §A} ¦ {§S: §I, §S: §I} ¦ dict(z=§A, a=§A) ¦ dict(§M, contact=§A) ¦ dict(§M|dictsort)`,
	"A": `none ¦ nothing ¦ gone ¦ id ¦ "a" ‖ §I ¦ §I ¦ §S ¦ §S ¦ §F ¦ §B ¦ §L ¦ §T ¦ §M ¦ §G ¦ §M.get(§A) ¦ §M[§A] ¦ §A.name ¦ §A.count ¦ §M|dictsort(§B) ¦ §M.items()|list ¦ ` +
		`§T|groupby(0) ¦ §A or §A ¦ §A if §A else §A ¦ [§A] ¦ §A + §A ¦ §A|first ¦ §A|length ¦ §A|list`,
	// Whitespace around tags, under each header.
	"H": " ¦ #jinja2:lstrip_blocks:True\n ¦ #jinja2: trim_blocks: False, lstrip_blocks: True\n",
	"+": ` ¦  ¦  ¦ - ¦ +`,
	"_": " ¦ \n ¦ \n\n ¦ \n\t  ¦  \n ¦   ¦ a",
	"W": `§_{{§- id §-}}§_ ¦ §_{#§+ c §+#}§_ ¦ §_{%§+ raw §-%}§_{%§+ endraw §+%}§_ ¦ §_ ‖ §W§W ¦ §_{%§+ if id §+%}§W{%§+ endif §+%}§_`,
	// Statements, for scopes and whitespace control.
	"v": `x ¦ y ¦ id`,
	"-": ` ¦  ¦  ¦ -`,
	"V": `§v|default("u") ¦ §v|default("u") ~ "+" ¦ §k`,
	"X": `{{§- §V §-}} ¦ {{ §v is defined }} ¦ {%§- set §v = §V §-%} ¦ {% set §v = §V %} ¦ a ¦ ` + " \n " + ` ¦ {#§- c §-#} ¦ {{ loop.index if loop is defined }} ‖ §X§X ¦ §X §X§X ¦ §X§X§X ¦ ` +
		`{%§- if §v is defined §-%}§X{%§- endif §-%} ¦ {% if §B %}§X{% elif §B %}§X{% else %}§X{% endif %} ¦ {%§- for §v in range(§k) §-%}§X{%§- endfor §-%} ¦ ` +
		`{% for §v in [1, 2] if §V != 1 %}§X{{ loop.last }}{% else %}§X{% endfor %} ¦ {% for §v in [1, 2] %}§X{% if §B %}{% break %}{% endif %}§X{% endfor %} ¦ ` +
		`{% with §v = §V %}§X{% endwith %} ¦ {% set §v §-%}§X{%§- endset %} ¦ {% filter upper %}§X{% endfilter %} ¦ ` +
		`{% macro m(§v=§V) %}§X{% endmacro %}§X{{ m() }}§X{{ m(§V) }} ¦ {%§- raw §-%} {{ a }} {%§- endraw §-%}`,
}

var symbol = regexp.MustCompile(`§.`)

func expand(random *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		forms, recursive, found := strings.Cut(grammar[strings.TrimPrefix(name, "§")], " ‖ ")
		if found && depth > 0 && random.IntN(5) > 0 {
			forms = recursive
		}
		choices := strings.Split(forms, " ¦ ")
		return expand(random, choices[random.IntN(len(choices))], depth-1)
	})
}

func TestGeneratedTemplatesGivePythonsTextOrARefusal(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 0))
	starts := []string{"{{ §I }}", "{{ §F }}", "{{ §S }}", "{{ §S }}", "{{ §B }}", "{{ §L }}", "{{ §T }}", "{{ §A }}", "§X§X", "§X§X"}
	sources := make([]string, *generated)
	for i := range sources {
		// The comment marks the template as Jinja2 whatever follows.
		sources[i] = "{# #}" + expand(random, starts[i%len(starts)], 1+random.IntN(3))
	}
	ours, python := renderBoth(t, sources)
	var same, refused int
	for i, source := range sources {
		switch {
		case strings.Contains(ours[i].Error, "internal error"), ours[i].Error == "" && ours[i] != python[i]:
			t.Errorf("%q:\n ours   %q\n Python %q", source, ours[i], python[i])
		case ours[i].Error == "":
			same++
		case python[i].Error == "":
			refused++
		}
	}
	t.Logf("of %d templates, Python rendered %d: %d gave the same text here and %d were refused", len(sources), same+refused, same, refused)
	if same < len(sources)/2 || refused > same/5 {
		t.Errorf("too few templates were compared: %d the same, %d refused", same, refused)
	}
}
