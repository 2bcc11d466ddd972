"""Run gns3-server on loopback alone, with the changes that no setting gives."""

import collections
import errno
import importlib.metadata
import importlib.util
import ipaddress
import os
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any


def require_local(host: str | bytes | None) -> None:
    if host in (None, "", "localhost"):
        return
    try:
        address = ipaddress.ip_address(host)
        if address.is_loopback or address.is_unspecified:
            return
    except ValueError:
        pass
    raise OSError(errno.ENETUNREACH, f"the sandbox reaches only loopback, not {host!r}")


def local_lookup(lookup: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(host: str | bytes | None, *args: Any, **kwargs: Any) -> Any:
        require_local(host)
        return lookup(host, *args, **kwargs)

    return guarded


def local_connect(connect: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(self: socket.socket, address: Any) -> Any:
        if self.family in (socket.AF_INET, socket.AF_INET6):
            require_local(address[0])
        return connect(self, address)

    return guarded


def confine() -> None:
    """Refuse other hosts: installing an appliance makes GNS3 download files."""
    sys.modules["sentry_sdk"] = None  # Makes the crash reporter's import fail, which GNS3 allows.
    socket.getaddrinfo = local_lookup(socket.getaddrinfo)
    socket.gethostbyname = local_lookup(socket.gethostbyname)
    socket.socket.connect = local_connect(socket.socket.connect)
    socket.socket.connect_ex = local_connect(socket.socket.connect_ex)


def link_computes_on_loopback() -> None:
    """GNS3 finds no common subnet for two computes that are both at 127.0.0.1."""
    import aiohttp.web  # noqa: F401 (2.2 uses it in the next import without importing it)
    from gns3server.controller.compute import Compute

    async def both_on_loopback(self: Compute, other: Compute) -> tuple[str, str]:
        return "127.0.0.1", "127.0.0.1"

    Compute.get_ip_on_same_subnet = both_on_loopback


def lock_udp_ports() -> None:
    """3.0 can give one UDP port to two clients that link or start nodes at the same moment, as parallel tests do."""
    from gns3server.compute.port_manager import PortManager

    allocate, lock = PortManager.get_free_udp_port, threading.Lock()

    def allocate_alone(self: PortManager, project: Any) -> int:
        with lock:
            return allocate(self, project)

    PortManager.get_free_udp_port = allocate_alone


def vary_tcp_ports() -> None:
    """GNS3 finds a free port by binding and closing, so nodes that start together can get the same one, and hang."""
    bind, recent = socket.socket.bind, collections.deque[int](maxlen=200)

    def bind_fresh(self: socket.socket, address: Any) -> None:
        while self.type == socket.SOCK_STREAM and self.family == socket.AF_INET and address[1] == 0:
            with socket.socket() as probe:
                bind(probe, address)
                if probe.getsockname()[1] not in recent:
                    address = probe.getsockname()
                    recent.append(address[1])
        bind(self, address)

    socket.socket.bind = bind_fresh


def use_own_docker(socket_path: str) -> None:
    """Keep GNS3 from the machine's Docker, and ask for less than a privileged container, which a nested machine cannot start."""
    import aiohttp.web  # noqa: F401 (as above)
    from gns3server.compute.docker import Docker

    construct, query = Docker.__init__, Docker.query

    def construct_private(self: Docker) -> None:
        construct(self)
        self._server_url = socket_path

    async def query_unprivileged(self: Docker, method: str, path: str, **options: Any) -> Any:
        if path.startswith("containers/create"):
            if "GRACEFUL_STOP=1" not in options["data"]["Env"]:
                options["data"]["StopSignal"] = "SIGKILL"  # A shell as process 1 ignores SIGTERM, at five seconds a stop.
            options["data"]["HostConfig"].update(
                Privileged=False,
                CapAdd=["NET_ADMIN", "NET_RAW", "SYS_ADMIN"],
                SecurityOpt=["apparmor=unconfined"],
                # Only the container's own network settings can be written.
                ReadonlyPaths=["/proc/bus", "/proc/fs", "/proc/irq", "/proc/sysrq-trigger"]
                + [f"/proc/sys/{name}" for name in os.listdir("/proc/sys") if name != "net"],
            )
        return await query(self, method, path, **options)

    Docker.__init__, Docker.query = construct_private, query_unprivileged


def drop_ai_stubs() -> None:
    """Without its AI extra, 3.1 has a catch-all route that also answers 501 for API keys."""
    from fastapi import APIRouter

    include = APIRouter.include_router

    def include_unless_stub(self: APIRouter, router: APIRouter, **options: Any) -> None:
        if not any(getattr(route, "name", "") == "ai_not_available" for route in router.routes):
            include(self, router, **options)

    APIRouter.include_router = include_unless_stub


def keep_ai_offline() -> None:
    """The AI extra downloads a tokenizer and clones its skills as it starts. Its MCP service needs neither."""
    import git
    import tiktoken

    def refuse(*args: Any, **options: Any) -> None:
        raise git.GitCommandError("clone", "the sandbox reaches only loopback")

    tiktoken.get_encoding = lambda name: None
    git.Repo.clone_from = refuse


if __name__ == "__main__":
    confine()
    vary_tcp_ports()
    release = importlib.metadata.version("gns3-server")
    if release.startswith("3.0."):
        lock_udp_ports()
    if release.startswith("3.1."):
        drop_ai_stubs()
    if importlib.util.find_spec("tiktoken"):
        keep_ai_offline()
    if os.environ.get("GNS3KIT_SECOND_COMPUTE") == "true":
        link_computes_on_loopback()
    use_own_docker(os.environ.get("DOCKER_HOST", "/nonexistent").removeprefix("unix://"))
    from gns3server.main import main

    main()
