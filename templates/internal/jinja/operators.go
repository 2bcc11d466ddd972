package jinja

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gns3kit/gns3kit/templates/internal/whole"
	"github.com/gns3kit/gns3kit/templates/values"
)

// maxExactFloat is the largest whole number whose neighbours a float64 can all hold.
const maxExactFloat = 1 << 53

func asFloat(value any) (float64, bool) {
	if number, ok := asInt(value); ok {
		if number > maxExactFloat || number < -maxExactFloat {
			panic(fail("%d is too large for decimal arithmetic; divide with //", number))
		}
		return float64(number), true
	}
	number, ok := value.(float64)
	return number, ok
}

func needFloat(value any) float64 {
	number, ok := asFloat(value)
	if !ok {
		panic(expected("a number", value))
	}
	return number
}

func finite(number float64) float64 {
	if math.IsInf(number, 0) || math.IsNaN(number) {
		panic(fail("the number is too large"))
	}
	return number
}

func isNumber(value any) bool {
	switch value.(type) {
	case bool, int64, float64:
		return true
	}
	return false
}

func signed(negative bool, value any) any {
	factor := int64(1)
	if negative {
		factor = -1
	}
	return calculate("*", value, factor)
}

func (r *run) arithmetic(operator string, left, right any) any {
	text, leftIsText := left.(string)
	switch {
	case operator == "~":
		return r.concatenate(r.str(left), r.str(right))
	case isNumber(left) && isNumber(right):
		return calculate(operator, left, right)
	case operator == "%" && leftIsText:
		return r.percentFormat(text, right)
	case operator == "*" && isNumber(left):
		return r.repeat(right, needInt(left))
	case operator == "*":
		return r.repeat(left, needInt(right))
	case operator == "+":
		if other, ok := right.(string); ok && leftIsText {
			return r.concatenate(text, other)
		}
		first, firstKind, firstOK := asList(left)
		if second, secondKind, ok := asList(right); ok && firstOK && firstKind == secondKind {
			r.allocate((len(first) + len(second)) * itemBytes / 2)
			return &list{firstKind, slices.Concat(first, second)}
		}
	}
	panic(mismatch(operator, left, right))
}

func mismatch(operator string, left, right any) failure {
	return fail("%s cannot be used on %s and %s; |int turns text into a number, and ~ joins values as text", operator, kindOf(left), kindOf(right))
}

func (r *run) concatenate(left, right string) string {
	r.reserve(len(left) + len(right))
	return left + right
}

func (r *run) repeat(value any, times int64) any {
	count := int(max(0, min(times, math.MaxInt32)))
	if text, ok := value.(string); ok {
		r.reserve(len(text) * count)
		return strings.Repeat(text, count)
	}
	items, kind, ok := asList(value)
	if !ok {
		panic(expected("a number, text or list to multiply", value))
	}
	r.allocate(len(items) * count * itemBytes)
	return &list{kind, slices.Repeat(items, count)}
}

func calculate(operator string, left, right any) any {
	a, leftIsWhole := asInt(left)
	if b, ok := asInt(right); ok && leftIsWhole && operator != "/" {
		result, err := whole.Calculate(operator, a, b)
		must(err)
		return result
	}
	x, y := needFloat(left), needFloat(right)
	switch operator {
	case "+":
		return finite(x + y)
	case "-":
		return finite(x - y)
	case "*":
		return finite(x * y)
	case "/":
		if y == 0 {
			panic(failure{whole.ErrDivisionByZero})
		}
		return finite(x / y)
	case "//", "%":
		return floorDivide(operator, x, y)
	}
	panic(fail("%s is supported for whole numbers only; add |int", operator))
}

// floorDivide gives Python's quotient or remainder, in which the remainder has the sign of y.
func floorDivide(operator string, x, y float64) float64 {
	if y == 0 {
		panic(failure{whole.ErrDivisionByZero})
	}
	remainder := math.Mod(x, y)
	quotient := (x - remainder) / y
	if remainder != 0 && (remainder < 0) != (y < 0) {
		remainder, quotient = remainder+y, quotient-1
	}
	if operator == "%" {
		return math.Copysign(remainder, y)
	}
	return finite(math.Copysign(math.Ceil(quotient-0.5), x/y))
}

// holds applies a comparison.
func (r *run) holds(operator string, left, right any) bool {
	switch operator {
	case "==", "!=":
		return r.equal(left, right) == (operator == "==")
	case "in", "not in":
		return r.contains(unblank(right), defined(unblank(left))) == (operator == "in")
	case "<":
		return r.compare(left, right) < 0
	case "<=":
		return r.compare(left, right) <= 0
	case ">":
		return r.compare(left, right) > 0
	}
	return r.compare(left, right) >= 0
}

func (r *run) equal(left, right any) bool {
	must(r.meter.Enter())
	defer r.meter.Leave()
	left, right = unblank(left), unblank(right)
	r.checkTypes(left, right)
	r.checkTypes(right, left)
	for _, side := range [...]any{left, right} {
		switch side.(type) {
		case nil, bool, int64, float64, string, []any, *list, values.Map, *dict:
		default:
			panic(fail("%s cannot be compared", kindOf(side)))
		}
	}
	if isNumber(left) && isNumber(right) {
		return r.compare(left, right) == 0
	}
	if first, firstKind, ok := asList(left); ok {
		second, secondKind, ok := asList(right)
		return ok && firstKind == secondKind && slices.EqualFunc(first, second, r.equal)
	}
	if first, ok := asMap(left); ok {
		second, ok := asMap(right)
		return ok && r.equalFields(first, second)
	}
	return left == right
}

func (r *run) equalFields(first, second values.Map) bool {
	for key, value := range first.All() {
		if other, found := second.Get(key); !found || !r.equal(value, other) {
			return false
		}
	}
	return first.Len() == second.Len()
}

func (r *run) compare(left, right any) int {
	must(r.meter.Enter())
	defer r.meter.Leave()
	a, leftIsWhole := asInt(left)
	if b, ok := asInt(right); ok && leftIsWhole {
		return cmp.Compare(a, b)
	}
	if isNumber(left) && isNumber(right) {
		return cmp.Compare(needFloat(left), needFloat(right))
	}
	text, leftIsText := left.(string)
	if other, ok := right.(string); ok && leftIsText {
		return cmp.Compare(text, other)
	}
	first, firstKind, leftIsList := asList(left)
	if second, secondKind, ok := asList(right); ok && leftIsList && firstKind == secondKind {
		return slices.CompareFunc(first, second, func(a, b any) int {
			if r.equal(a, b) {
				return 0
			}
			return r.compare(a, b)
		})
	}
	panic(mismatch("< or >", left, right))
}

func (r *run) contains(container, item any) bool {
	r.check()
	if text, ok := container.(string); ok {
		return strings.Contains(text, needText(item))
	}
	if fields, ok := asMap(container); ok {
		if item == nil {
			return false
		}
		_, found := fields.Get(needKey(item))
		if !found {
			r.checkKeyType(fields, item)
		}
		return found
	}
	numbers, isSpan := container.(span)
	if number, ok := item.(int64); ok && isSpan && number == number%maxExactFloat {
		offset := number - numbers.start
		return offset%numbers.step == 0 && offset/numbers.step >= 0 && offset/numbers.step < numbers.length
	}
	for candidate := range r.iterate(container).all {
		if r.equal(candidate, item) {
			return true
		}
	}
	return false
}
