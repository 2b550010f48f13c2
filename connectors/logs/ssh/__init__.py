"""Reads logs from hosts over SFTP and runs a few fixed probes: no writes, and host keys always checked."""

from connectors.logs.ssh.settings import SshSettings
from connectors.logs.ssh.source import SshSource

__all__ = ["SshSettings", "SshSource"]
