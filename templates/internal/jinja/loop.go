package jinja

import (
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/gns3kit/gns3kit/templates/nearest"
)

func (c *compiler) forTag(args []*tokens.Token) statement {
	names, rest, found := cut(args, "in")
	if !found {
		panic(fail("write {%% for name in list %%}"))
	}
	if last := len(rest) - 1; last > 0 && isWord(rest[last], "recursive") && rest[last-1].Type != tokens.Dot {
		panic(fail("recursive loops are not supported; use a macro"))
	}
	rest, filter, filtered := cut(rest, "if")
	sequence, line := c.expression(parse(rest)), c.line

	leave := c.enterFrame()
	c.frame.inLoop = true
	assign := c.target(parse(names))
	var keep expression
	if filtered {
		leaveFilter := c.enterFrame()
		keep = c.expression(parse(filter))
		leaveFilter()
	}
	body, end := c.body("else", "endfor")
	// An included file sees "loop" only if the loop's own body names it.
	named := c.frame.reads("loop")
	otherwise := c.loopElse(end, leave)

	return func(s *scope) flow {
		s.allocate(objectBytes)
		state := &loop{run: s.run, pull: s.iterate(sequence(s))}
		if filtered {
			trial := s.inner()
			state.pull = state.pull.where(func(item any) bool {
				assign(trial, item)
				return condition(keep(trial))
			})
		}
		inner := s.inner()
		for s.line = line; state.advance(); s.line = line {
			if inner.bindings = inner.bindings[:0]; named {
				inner.set("loop", state)
			}
			assign(inner, state.current)
			if body(inner) == breakLoop {
				break
			}
		}
		if state.index == 0 && otherwise != nil {
			otherwise(s.inner())
		}
		return onward
	}
}

// loopElse leaves the loop's frame and compiles its else block, if it has one.
func (c *compiler) loopElse(end ending, leaveLoop func()) statement {
	jumps := c.frame.jumps
	leaveLoop()
	if end.name != "else" {
		return nil
	}
	if jumps {
		panic(fail("a loop with break or continue cannot have an else block here, since Jinja2 may run both"))
	}
	defer c.enterFrame()()
	otherwise, _ := c.body("endfor")
	return otherwise
}

func (c *compiler) jumpTag(name string) statement {
	if !c.frame.inLoop {
		panic(fail("{%% %s %%} must be in a loop, with only if blocks between", name))
	}
	c.frame.jumps = true
	if name == "break" {
		return func(*scope) flow { return breakLoop }
	}
	return func(*scope) flow { return continueLoop }
}

// loop is the "loop" variable. Like Jinja2's it looks ahead only when asked to, which a loop's condition can notice.
type loop struct {
	run               *run
	pull              iterator
	ahead             []any
	index             int64
	current, previous any
	watched           []any // the last arguments of changed
	length            int64 // 0 until it is asked for
}

func (l *loop) advance() bool {
	if !l.lookAhead(1) {
		return false
	}
	l.previous, l.current, l.index = l.current, l.ahead[0], l.index+1
	if len(l.ahead) == 1 {
		l.ahead = l.ahead[:0]
	} else {
		l.ahead = l.ahead[1:]
	}
	return true
}

func (l *loop) lookAhead(count int) bool {
	for len(l.ahead) < count {
		item, ok := l.pull()
		if !ok {
			return false
		}
		l.ahead = append(l.ahead, item)
	}
	return true
}

func (l *loop) total() int64 {
	if l.length == 0 {
		for l.lookAhead(len(l.ahead) + 1) {
			l.run.allocate(itemBytes)
		}
		l.length = l.index + int64(len(l.ahead))
	}
	return l.length
}

func (l *loop) attribute(name string) any {
	switch name {
	case "index":
		return l.index
	case "index0":
		return l.index - 1
	case "revindex":
		return l.total() - l.index + 1
	case "revindex0":
		return l.total() - l.index
	case "length":
		return l.total()
	case "first":
		return l.index == 1
	case "last":
		return !l.lookAhead(1)
	case "previtem":
		if l.index == 1 {
			return missing("there is no previous item")
		}
		return l.previous
	case "nextitem":
		if !l.lookAhead(1) {
			return missing("there is no next item")
		}
		return l.ahead[0]
	}
	supported := []string{"index", "index0", "revindex", "revindex0", "length", "first", "last", "previtem", "nextitem"}
	panic(fail("loop.%s is not supported%s", name, nearest.Hint(name, supported)))
}
