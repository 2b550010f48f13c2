"""The sandbox's Airflow, at the time of the tests' ticket."""

from contextlib import asynccontextmanager
from functools import partial

from agents.models import LogQuery, Reference, Target
from bot.sandbox.airflow import AirflowSandbox
from connectors.logs.airflow import AirflowSettings, AirflowSource
from tests.fakes.sources import OPENED, PLANTED, SECRET, WINDOW, misbehaving

IMPOSSIBLE = ("empty_page",)  # It pages by offset, over rows that are already filtered.

Airflow = partial(AirflowSandbox, now=OPENED, read_token=SECRET)


@asynccontextmanager
async def serving(airflow, network, behaviour="records", **credentials):
    async with airflow.serving(misbehaving(behaviour)) as url:
        settings = AirflowSettings(type="airflow", url=url, **(credentials or {"token": SECRET}))
        source = AirflowSource(settings, network)
        try:
            yield source
        finally:
            await source.close()


@asynccontextmanager
async def stand_in(behaviour, network):
    airflow = Airflow()
    if behaviour != "nothing":
        airflow.add_task(airflow.add_run("failed"), "failed", [PLANTED])
    async with serving(airflow, network, behaviour, user="aria", password=SECRET) as source:
        yield source, LogQuery(target=Target.of(Reference(kind="dag", value="orders_daily")), window=WINDOW)
