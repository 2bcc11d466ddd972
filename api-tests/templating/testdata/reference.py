"""Renders templates with Python's jinja2: {"vars": YAML, "templates": [...]} in, [{"text"} or {"error"}] out."""

import copy
import ipaddress
import json
import sys
from typing import Any

import jinja2
import yaml

Interface = ipaddress.IPv4Interface | ipaddress.IPv6Interface


class Undefined(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """Strict, but as in Ansible a field of a missing value is missing too."""


def interface(value: Any) -> Interface:
    return ipaddress.ip_interface(str(value).replace(" ", "/"))


def mask(value: Any) -> Interface:
    text = str(value)
    return interface(text if "/" in text or " " in text else "0.0.0.0/" + text)


HELPERS = {
    "address": lambda value: str(interface(value).ip),
    "network": lambda value: str(interface(value).network.network_address),
    "broadcast": lambda value: str(interface(value).network.broadcast_address),
    "prefixlen": lambda value: mask(value).network.prefixlen,
    "netmask": lambda value: str(mask(value).netmask),
    "wildcard": lambda value: str(mask(value).hostmask),
    "nthhost": lambda value, n: str(interface(value).network[int(n)]),
}


def render(environment: jinja2.Environment, source: str, variables: dict[str, Any]) -> dict[str, str]:
    try:
        return {"text": environment.from_string(source).render(copy.deepcopy(variables))}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def main() -> None:
    environment = jinja2.Environment(
        undefined=Undefined,
        keep_trailing_newline=True,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    )
    environment.filters.update(HELPERS, bool=lambda value: str(value).lower() in ("true", "yes", "on", "1"))
    environment.globals.update(nthhost=HELPERS["nthhost"], wildcard=HELPERS["wildcard"])
    request = json.load(sys.stdin)
    variables = yaml.safe_load(request["vars"])
    json.dump([render(environment, source, variables) for source in request["templates"]], sys.stdout)


if __name__ == "__main__":
    main()
