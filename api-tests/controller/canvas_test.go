package controller

var canvasScenarios = []scenario{
	{name: "figures", tools: "drawing_create_text drawing_create_rectangle drawing_create_ellipse", run: func(l *lab) {
		stored := func(drawn doc) doc { return l.get("~/drawings/" + drawn.Get("drawing.drawing_id").Str) }
		stored(l.ok("drawing_create_text", args{"x": 1, "y": 2, "text": "a <b> & c\nd", "bold": true}).is("height", 50)).
			is("z", 1).has("svg", `font-weight="bold">a &lt;b&gt; &amp; c`)
		stored(l.ok("drawing_create_rectangle", args{"x": 0, "y": 0, "width": 40, "height": 20, "fill": "none", "stroke": "#333", "dashed": true})).
			is("z", 0).has("svg", `fill-opacity="0" stroke="#333" stroke-width="1" stroke-dasharray="10,6"`)
		stored(l.ok("drawing_create_ellipse", args{"x": 0, "y": 0, "width": 41, "height": 20}).is("width", 40)).has("svg", `rx="20" ry="10"`)
		l.fails("drawing_create_ellipse", args{"x": 0, "y": 0, "width": 40, "height": 20, "fill": `red" onload="x`}, "#RRGGBB")
		l.fails("drawing_create_rectangle", args{"x": 0, "y": 0, "width": 40, "height": 20, "rx": 11}, "from 0 to 10")
	}},

	{name: "markers", tools: "link_marker marker_definition link_available_filters", run: func(l *lab) {
		id := l.addressedPair("local")
		l.ok("link_available_filters", args{"link_id": "a"}).has("#.type", "packet_loss")
		l.fails("link_update", args{"link_id": "a", "filters": args{"bpf": "icpm"}}, `did you mean "icmp"`)
		create := args{"link_id": "a", "action": "create", "bpf": "icmp", "capture_node_id": "b", "direction": "tx"}
		if l.lacks("link_marker", create) {
			l.lacks("marker_definition", args{"action": "list"})
			return
		}
		name := l.ok("link_marker", create).is("capture_node_id", l.node("b").Get("node_id").Str).Get("name").Str
		l.ok("link_marker", args{"link_id": "a", "action": "update", "marker_name": name, "enabled": false, "direction": "both"})
		l.get("~/links/"+id).is("markers."+name+".enabled", false).is("markers."+name+".direction", nil)
		l.ok("link_marker", args{"link_id": "a", "action": "delete", "marker_name": name})
		l.fails("link_marker", args{"link_id": "a", "action": "delete", "marker_name": name}, "there is no marker")

		l.ok("marker_definition", args{"action": "create", "name": "arp", "bpf": "arp"})
		l.ok("marker_definition", args{"action": "update", "def_name": "arp", "color": "#ff0000"})
		l.ok("marker_definition", args{"action": "list"}).is("arp.link_ids", list(id)).is("arp.bpf", "arp")
		l.ok("link_get", args{"link_id": id}).is("markers.global-arp.color", "#ff0000")
		l.ok("marker_definition", args{"action": "delete", "def_name": "arp"})
		l.get("~/marker-definitions").is("@keys", list())
	}},
}
