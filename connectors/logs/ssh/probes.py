"""The probes: fixed commands that only read, and their output put into sentences for agents/signatures/probes.yaml.

Records that differ only in numbers are folded into one, so an alarming value is told apart by its words.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from connectors.logs.ssh.settings import ProbeName

NEARLY_FULL_PERCENT = 95
FULL_BELOW_KB = 1024
"""A file system refuses writes a little before its last block is gone."""
SCARCE_MEMORY_SHARE = 0.03
OVERLOAD_PER_CPU = 4

_SMALLEST_VOLUME_KB = 64 * 1024
_ALWAYS_FULL = ("squashfs", "iso9660", "udf", "erofs", "fuse.snapfuse", "fuse.squashfuse")
_DF_ROW = re.compile(r"^.+? +(\S+) +(\d+) +\d+ +(-?\d+) +(\d+)% +(/.*)$", re.MULTILINE)
_MEMINFO_ROW = re.compile(r"^(\w+): +(\d+) kB$", re.MULTILINE)
_KILL = re.compile(
    r"^(\d{4}-\S+) (.{0,60})Killed process (\d+)\D{0,20}\((.{1,40})\).{0,80}anon-rss:(\d+)kB", re.MULTILINE
)

Records = list[tuple[datetime, str]]


@dataclass(frozen=True)
class Probe:
    command: str
    read: Callable[[str, datetime], Records]
    """Takes the output and the time now. Raises ValueError or LookupError for output that it does not know."""
    describes_now: bool = True


class _Volume(NamedTuple):
    percent: int
    mount: str
    size: int
    free: int


def _volumes(output: str) -> list[_Volume]:
    """The fullest first. No job writes to /boot, which is often full."""
    if not output.startswith("Filesystem"):
        raise ValueError("not the output of df")
    volumes = [
        _Volume(int(percent), mount, int(size), max(int(free), 0))
        for kind, size, free, percent, mount in _DF_ROW.findall(output)
        if kind not in _ALWAYS_FULL and int(size) and not f"{mount}/".startswith("/boot/")
    ]
    return sorted(volumes, key=lambda volume: (-volume.percent, volume.free))


def _worst(volumes: list[_Volume]) -> list[_Volume]:
    """Those in trouble, or else the fullest."""
    return [volume for volume in volumes if volume.percent >= NEARLY_FULL_PERCENT] or volumes[:1]


def _amount_left(volume: _Volume, is_full: bool) -> str:
    return "none" if is_full else "little" if volume.percent >= NEARLY_FULL_PERCENT else "enough"


def _disk(output: str, now: datetime) -> Records:
    return [
        (
            now,
            f"disk probe: {each.mount} has {_amount_left(each, each.free < FULL_BELOW_KB)} of its space left, "
            f"{each.percent}% used, {_gb(each.free)} of {_gb(each.size)} free",
        )
        for each in _worst([volume for volume in _volumes(output) if volume.size >= _SMALLEST_VOLUME_KB])
    ]


def _inodes(output: str, now: datetime) -> Records:
    return [
        (
            now,
            f"inode probe: {each.mount} has {_amount_left(each, not each.free)} of its inode table left, "
            f"{each.percent}% used, {each.free} of {each.size} free",
        )
        for each in _worst(_volumes(output))
    ]


def _memory(output: str, now: datetime) -> Records:
    sizes = {name: int(kilobytes) for name, kilobytes in _MEMINFO_ROW.findall(output)}
    total, available = sizes["MemTotal"], sizes["MemAvailable"]
    amount = "little" if available < total * SCARCE_MEMORY_SHARE else "enough"
    figures = f"{_gb(available)} of {_gb(total)} available, {_gb(sizes['SwapTotal'] - sizes['SwapFree'])} in swap"
    return [(now, f"memory probe: the host has {amount} to spare, {figures}")]


def _load(output: str, now: datetime) -> Records:
    words = output.split()
    load, cpus = float(words[1]), int(words[5])
    verdict = "far too much work" if load >= OVERLOAD_PER_CPU * cpus else "a bearable amount of work"
    return [(now, f"load probe: the host has {verdict} queued, a five-minute load of {load:.1f} on {cpus} CPUs")]


def _kernel_kills(output: str, _now: datetime) -> Records:
    return [
        (
            datetime.fromisoformat(stamp),
            f"kernel probe: the kernel ended {name} (pid {pid}) to free memory "
            f"{'in its cgroup' if 'cgroup' in reason else 'on the host'}; it held {_gb(int(kilobytes))}",
        )
        for stamp, reason, pid, name, kilobytes in _KILL.findall(output)
    ]


def _gb(kilobytes: int) -> str:
    return f"{kilobytes / 2**20:.1f} GB"


# `df -l` keeps to local volumes, since a dead NFS mount would hang it.
PROBES: dict[ProbeName, Probe] = {
    "disk": Probe("env LC_ALL=C df -PTlk", _disk),
    "inodes": Probe("env LC_ALL=C df -PTli", _inodes),
    "memory": Probe("cat /proc/meminfo", _memory),
    "load": Probe("cat /proc/loadavg && getconf _NPROCESSORS_ONLN", _load),
    "kernel_kills": Probe("env LC_ALL=C dmesg --level=err --time-format=iso", _kernel_kills, describes_now=False),
}
