package jinja

import (
	"errors"
	"slices"
	"sync"

	"github.com/gns3kit/gns3kit/templates/values"
)

// The methods of lists and mappings.

var listMethods = sync.OnceValue(func() map[string]builtin {
	return map[string]builtin{
		"append": taking("item", func(r *run, owner any, args []any) any {
			r.append(changeable(owner), args[0])
			return nil
		}),
		"extend": taking("iterable", func(r *run, owner any, args []any) any {
			target := changeable(owner)
			for item := range r.iterate(args[0]).all {
				r.append(target, item)
			}
			return nil
		}),
		"insert": taking("index item", func(r *run, owner any, args []any) any {
			target := changeable(owner)
			r.allocate(len(target.items) + 2*itemBytes)
			target.items = slices.Insert(target.items, len(sliceOf(target.items, nil, needInt(args[0]), nil)), defined(args[1]))
			return nil
		}),
		"pop": taking("index?", func(r *run, owner any, args []any) any {
			return r.pop(changeable(owner), needInt(orElse(args[0], int64(-1))))
		}),
		"remove": taking("item", func(r *run, owner any, args []any) any {
			r.pop(changeable(owner), r.indexOf(owner, args[0]))
			return nil
		}),
		"sort": taking("reverse?", func(r *run, owner any, args []any) any {
			changeable(owner).items = r.withoutKeys(r.sorted(owner, r.getter(nil, nil), flag(args[0]))).items
			return nil
		}),
		"reverse": plain(func(_ *run, owner any) any {
			slices.Reverse(changeable(owner).items)
			return nil
		}),
		"copy":  plain(func(r *run, owner any) any { return r.listOf(owner) }),
		"index": taking("item", func(r *run, owner any, args []any) any { return r.indexOf(owner, args[0]) }),
		"count": taking("item", func(r *run, owner any, args []any) any {
			return int64(len(r.items(r.iterate(owner).where(func(item any) bool { return r.equal(item, args[0]) }))))
		}),
	}
})

func (r *run) indexOf(owner, wanted any) int64 {
	at := slices.IndexFunc(needList(owner), func(item any) bool { return r.equal(item, wanted) })
	if at < 0 {
		panic(fail("%.40s is not in the list", r.str(wanted)))
	}
	return int64(at)
}

func (r *run) pop(from *list, index int64) any {
	item := defined(r.item(from, index))
	at := (int(index) + len(from.items)) % len(from.items)
	from.items = slices.Delete(from.items, at, at+1)
	return item
}

var errShared = errors.New("this list or mapping cannot be changed; change a copy made with |list or dict()")

func changeable(owner any) *list {
	made, ok := owner.(*list)
	if !ok {
		panic(failure{errShared})
	}
	if made.kind != plainList {
		panic(fail("a tuple cannot be changed; change a copy made with |list"))
	}
	return made
}

var mappingMethods = sync.OnceValue(func() map[string]builtin {
	return map[string]builtin{
		"keys":   plain(func(_ *run, owner any) any { return view{owner, pickKey} }),
		"values": plain(func(_ *run, owner any) any { return view{owner, pickValue} }),
		"items":  plain(func(r *run, owner any) any { return view{owner, r.pair} }),
		"update": update,
		"copy":   plain(func(r *run, owner any) any { return r.merge(needMap(owner), values.Map{}, false, "replace") }),
		"setdefault": taking("key default?", func(r *run, owner any, args []any) any {
			if _, found := needMap(owner).Get(needKey(args[0])); !found {
				r.put(changeableMap(owner), args[0], orElse(args[1], nil))
			}
			return field(needMap(owner), args[0])
		}),
		"pop": taking("key default?", func(r *run, owner any, args []any) any {
			target, kept := changeableMap(owner), r.newDict()
			value, found := target.fields.Get(needKey(args[0]))
			if !found {
				return defined(orElse(args[1], field(target.fields, args[0])))
			}
			for key, item := range target.fields.All() {
				if key != args[0] {
					r.put(kept, key, item)
				}
			}
			target.fields, target.changes = kept.fields, target.changes+1
			return value
		}),
		"get": taking("key default?", func(r *run, owner any, args []any) any {
			if value, found := needMap(owner).Get(needKey(args[0])); found {
				return value
			}
			r.checkKeyType(needMap(owner), args[0])
			return orElse(args[1], nil)
		}),
	}
})

func changeableMap(owner any) *dict {
	target, ok := owner.(*dict)
	if !ok || target.pending != nil {
		panic(failure{errShared})
	}
	return target
}

func update(r *run, name string, owner any, args arguments) any {
	target := changeableMap(owner)
	source := orElse(arguments{positional: args.positional}.bind(name, []string{"mapping?"})[0], values.Map{})
	if _, isMap := asMap(source); isMap {
		source = view{source, r.pair}
	}
	for _, entry := range r.items(source) {
		pair, _, _ := asList(entry)
		if len(pair) != 2 {
			panic(fail("%s takes a mapping, pairs or name=value arguments", name))
		}
		r.put(target, pair[0], pair[1])
	}
	for _, given := range args.named {
		r.put(target, given.name, given.value)
	}
	return nil
}
