"""Nornir with scrapli over SSH, on libssh2, which its manual names as the fastest transport."""

from job import HOST, LOGIN, TIMEOUT, Job, measure
from nornir.core import Nornir
from nornir.core.inventory import ConnectionOptions, Host, Hosts, Inventory
from nornir.core.plugins.connections import ConnectionPluginRegister
from nornir.plugins.runners import ThreadedRunner
from nornir_scrapli.tasks import send_configs

EXTRAS = {"transport": "ssh2", "auth_strict_key": False, "timeout_socket": TIMEOUT, "timeout_transport": TIMEOUT, "timeout_ops": TIMEOUT}


def work(job: Job) -> str:
    options = {"scrapli": ConnectionOptions(extras=EXTRAS)}
    hosts = Hosts({str(port): Host(str(port), HOST, port, LOGIN, LOGIN, "ios", connection_options=options) for port in job.ports})
    results = Nornir(Inventory(hosts), runner=ThreadedRunner(job.threads)).run(send_configs, configs=job.lines, stop_on_failed=True)
    results.raise_on_error()
    return "".join(result.result for result in results.values())


ConnectionPluginRegister.auto_register()
measure(work)
