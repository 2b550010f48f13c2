from dataclasses import dataclass

from agents.pipeline import Pipeline
from agents.ports import Tickets
from bot.health.status import Health
from bot.intake.intake import Intake
from bot.intake.lifecycle import Lifecycle
from bot.settings.config import Config
from bot.settings.environment import Environment
from storage.store import Store


@dataclass(frozen=True)
class Services:
    """What the routes work with."""

    environment: Environment
    config: Config
    store: Store
    pipeline: Pipeline
    tickets: Tickets
    intake: Intake
    lifecycle: Lifecycle
    health: Health
