"""Renders templates as Ansible's template module does: [{"Vars": YAML, "Paths": [...]}] in, [{"text"} or {"error"}] out."""

import json
import os
import sys
from pathlib import Path
from typing import Any

os.environ.update(ANSIBLE_DEPRECATION_WARNINGS="0", ANSIBLE_NOCOLOR="1")

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template
from ansible.utils.display import Display


def render(loader: DataLoader, variables: dict[str, Any], path: Path) -> dict[str, str]:
    templar = Templar(loader, variables={"ansible_managed": "Ansible managed", **variables})
    templar = templar.copy_with_new_env(searchpath=[str(path.parent)])
    try:
        text = templar.template(trust_as_template(path.read_text()), escape_backslashes=False)
        return {"text": "" if text is None else str(text)}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def main() -> None:
    Display().warning = lambda *args, **kwargs: None
    init_plugin_loader()
    loader = DataLoader()
    outcomes = []
    for request in json.load(sys.stdin):
        variables = loader.load(trust_as_template(request["Vars"]))
        outcomes += [render(loader, variables, Path(path)) for path in request["Paths"]]
    json.dump(outcomes, sys.stdout)


if __name__ == "__main__":
    main()
