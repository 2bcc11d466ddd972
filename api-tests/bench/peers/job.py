"""What the peers' scripts share: a job in on stdin, its timing out on stdout."""

import json
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HOST = "127.0.0.1"
LOGIN = "bench"  # The user name and the password.
TIMEOUT = 60


@dataclass
class Job:
    ports: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    show: str = ""  # Run this command instead of sending lines.
    threads: int = 1
    tuned: bool = False
    project: str = ""
    pcs: int = 0


def measure(work: Callable[[Job], str]) -> None:
    job = Job(**json.load(sys.stdin))
    start = time.perf_counter()
    output = work(job)
    seconds = time.perf_counter() - start
    # getrusage would report the parent's peak if that were higher.
    kibibytes = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    json.dump({"seconds": seconds, "peak_mb": kibibytes * 1024 / 1e6, "output": output}, sys.stdout)
