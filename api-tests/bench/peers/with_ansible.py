"""Ansible's network_cli on libssh, with no facts, no pause after a prompt, and no host waiting for another."""

import json
import os
import subprocess
import sys
from pathlib import Path

from job import HOST, LOGIN, TIMEOUT, Job, measure


def work(job: Job) -> str:
    variables = {
        "ansible_host": HOST,
        "ansible_user": LOGIN,
        "ansible_password": LOGIN,
        "ansible_connection": "ansible.netcommon.network_cli",
        "ansible_network_os": "cisco.ios.ios",
        "ansible_network_cli_ssh_type": "libssh",
        "ansible_buffer_read_timeout": 0,
        "ansible_command_timeout": TIMEOUT,
        "ansible_connect_timeout": TIMEOUT,
    }
    hosts = {f"r{port}": {"ansible_port": port} for port in job.ports}
    task = {"ansible.netcommon.cli_config": {"config": "\n".join(job.lines), "diff_match": "none"}}
    Path("hosts.json").write_text(json.dumps({"all": {"hosts": hosts, "vars": variables}}))
    Path("play.json").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "strategy": "free", "tasks": [task]}]))
    programs = Path(sys.executable).parent
    environment = os.environ | {"HOME": os.getcwd(), "ANSIBLE_HOST_KEY_CHECKING": "false", "PATH": f"{programs}:{os.environ['PATH']}"}
    command = [programs / "ansible-playbook", "--inventory", "hosts.json", "--forks", str(job.threads), "play.json"]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout


measure(work)
