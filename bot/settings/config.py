"""What conf.yaml may hold."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from agents.models import OperatingMode
from agents.redaction.masking import checked_site_pattern
from bot.settings.lineage import LineageSettings
from bot.settings.metrics import MetricSettings
from bot.settings.policy import FixName, PolicySettings, check_rules, offers_of
from bot.settings.slack import SlackSettings
from bot.settings.source_entry import CheckedSourceEntry
from connectors.common.network import NetworkSettings
from connectors.common.settings import LocalPath, Section, one_or_more
from connectors.fixes.registry import FixEntry
from connectors.llm.settings import ModelSettings
from connectors.notifiers.settings import ChannelEntry
from connectors.runbooks.settings import RunbookSettings
from connectors.secrets.settings import SecretStoreSettings
from connectors.servicenow.settings import ServiceNowSettings
from connectors.trackers.settings import FollowUpSettings


class HttpSettings(Section):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)


class InvestigationSettings(Section):
    """Caps on the model. All but the last are for one run or one question."""

    most_tokens: int = Field(default=200_000, gt=0)
    most_usd: float = Field(default=0.5, gt=0)
    most_seconds: float = Field(default=90, gt=0)
    most_usd_a_day: float = Field(default=20, gt=0)


class ScanSettings(Section):
    """For each host in each source."""

    most_megabytes: float = Field(default=2048, gt=0, allow_inf_nan=False)
    most_seconds: float = Field(default=30, gt=0, allow_inf_nan=False)


class SparkSettings(Section):
    event_log_hosts: Annotated[tuple[str, ...], BeforeValidator(one_or_more)] = ()
    """Looked in for every ticket, through the `files` or `ssh` source that covers them."""


class RedactionSettings(Section):
    patterns: Annotated[
        tuple[Annotated[str, AfterValidator(checked_site_pattern)], ...], BeforeValidator(one_or_more)
    ] = ()


class RuntimeSettings(Section):
    operating_mode: OperatingMode = "hitm"
    follow_seconds: float = Field(default=60, gt=0, allow_inf_nan=False)
    second_look_seconds: float = Field(default=240, ge=0, allow_inf_nan=False)
    takeover_seconds: float = Field(default=30, ge=1, le=3600)
    retention_days: int | None = Field(default=None, ge=1, le=36_500)


class Config(Section):
    slack: SlackSettings = Field(default_factory=SlackSettings)
    servicenow: ServiceNowSettings = Field(default_factory=ServiceNowSettings)
    http: HttpSettings = Field(default_factory=HttpSettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    investigation: InvestigationSettings = Field(default_factory=InvestigationSettings)
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    secrets: SecretStoreSettings = Field(default_factory=SecretStoreSettings)
    redaction: RedactionSettings = Field(default_factory=RedactionSettings)
    scan: ScanSettings = Field(default_factory=ScanSettings)
    runtime: RuntimeSettings = Field(default_factory=RuntimeSettings)
    runbooks: RunbookSettings = Field(default_factory=RunbookSettings)
    signatures: LocalPath | None = None
    sources: tuple[CheckedSourceEntry, ...] = ()
    lineage: LineageSettings = Field(default_factory=LineageSettings)
    metrics: MetricSettings = Field(default_factory=MetricSettings)
    spark: SparkSettings = Field(default_factory=SparkSettings)
    fixes: dict[FixName, FixEntry] = Field(default_factory=dict)
    policy: PolicySettings = Field(default_factory=PolicySettings)
    channels: tuple[ChannelEntry, ...] = ()
    follow_up: FollowUpSettings = Field(default_factory=FollowUpSettings)

    @field_validator("fixes")
    @classmethod
    def _have_approvers(cls, fixes: dict[str, FixEntry], info: ValidationInfo) -> dict[str, FixEntry]:
        if fixes and "slack" in info.data and not info.data["slack"].approvers:
            raise ValueError("fixes need named approvers; list them in slack.approvers")
        return fixes

    @field_validator("policy")
    @classmethod
    def _names_known_actions(cls, policy: PolicySettings, info: ValidationInfo) -> PolicySettings:
        if "fixes" in info.data:
            check_rules(policy, offers_of(info.data["fixes"]))
        return policy
