"""Prints, for each inventory named, the hosts, groups and variables that its own tool finds."""

import json
import os
import sys
from collections.abc import Mapping

from ansible.constants import INTERNAL_STATIC_VARS
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultSecret, VaultSecretsContext
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager
from nornir.plugins.inventory.simple import SimpleInventory


def plain(value):
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return value if value is None or isinstance(value, (bool, int, float)) else str(value)


def from_ansible(path):
    loader = DataLoader()
    loader.set_vault_secrets(secrets)
    inventory = InventoryManager(loader, [path])
    manager = VariableManager(loader, inventory)
    HostVars(inventory, manager, loader)
    hosts = {}
    for host in inventory.get_hosts():
        found = manager.get_vars(host=host, stage="all")
        own = {name: Templar(loader, found).template(value) for name, value in found.items() if name not in INTERNAL_STATIC_VARS}
        hosts[host.name] = {"groups": found["group_names"], "vars": plain(own)}
    return hosts


def from_nornir(path):
    files = [os.path.join(os.path.dirname(path), name + ".yaml") for name in ("hosts", "groups", "defaults")]
    return {
        name: {"groups": [group.name for group in host.extended_groups()], "vars": plain(host.extended_data())}
        for name, host in SimpleInventory(*files).load().hosts.items()
    }


init_plugin_loader()
secrets = [("default", VaultSecret(sys.argv[1].encode()))]
VaultSecretsContext.initialize(VaultSecretsContext(secrets))
json.dump({path: from_nornir(path) if "nornir" in path else from_ansible(path) for path in sys.argv[2:]}, sys.stdout)
