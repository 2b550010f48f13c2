"""What the agents need from the outside world. With `agents.models`, this is ARIA's public Python API."""

from agents.ports.errors import Failure, UpstreamError
from agents.ports.fixing import Fixer
from agents.ports.language import Conversation, LanguageModel, Ledger
from agents.ports.logs import LogFile, LogListing, LogSource
from agents.ports.notifying import Notification, Notifier
from agents.ports.records import Changes, Cmdb, Memories, Runbooks, Tickets
from agents.ports.running import Arguments, Progress, Result, Workers
from agents.ports.signals import SignalSource
from agents.ports.spark import ListedApplication, SparkHistory

__all__ = [
    "Arguments",
    "Changes",
    "Cmdb",
    "Conversation",
    "Failure",
    "Fixer",
    "LanguageModel",
    "Ledger",
    "ListedApplication",
    "LogFile",
    "LogListing",
    "LogSource",
    "Memories",
    "Notification",
    "Notifier",
    "Progress",
    "Result",
    "Runbooks",
    "SignalSource",
    "SparkHistory",
    "Tickets",
    "UpstreamError",
    "Workers",
]
