"""Parses [{"Platform", "Command", "Output"}] with ntc-templates, and answers with the records and the templates' folder."""

import json
import os
import sys
from pathlib import Path

import ntc_templates
from ntc_templates.parse import parse_output

folder = os.environ.get("NTC_TEMPLATES_DIR", str(Path(ntc_templates.__file__).parent / "templates"))
records = [parse_output(case["Platform"], case["Command"], case["Output"], folder) for case in json.load(sys.stdin)]
json.dump({"folder": folder, "records": records}, sys.stdout)
