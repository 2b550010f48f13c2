"""Failed tasks' logs from Airflow 2 and 3."""

from connectors.logs.airflow.settings import AirflowSettings
from connectors.logs.airflow.source import AirflowSource

__all__ = ["AirflowSettings", "AirflowSource"]
