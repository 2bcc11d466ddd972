"""Parses [{"Platform", "Command", "Output"}] with ntc-templates, and answers with the records and the templates' folder."""

import json
import sys
from pathlib import Path

import ntc_templates
from ntc_templates.parse import ParsingException, parse_output


def parse(case: dict[str, str]) -> list[dict[str, object]] | None:
    try:
        return parse_output(case["Platform"], case["Command"], case["Output"])
    except ParsingException:
        return None  # the index has no template for it


records = [parse(case) for case in json.load(sys.stdin)]
json.dump({"folder": str(Path(ntc_templates.__file__).parent / "templates"), "records": records}, sys.stdout)
