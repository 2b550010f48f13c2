"""What Splunk and Elasticsearch have in common: a store of many hosts' records, which has to be searched."""

from connectors.logs.aggregators.search import ERROR_PREFIX, ERROR_WORDS, LARGEST_PAGE_BYTES, Page, Search
from connectors.logs.aggregators.source import Aggregator, AggregatorSettings

__all__ = [
    "ERROR_PREFIX",
    "ERROR_WORDS",
    "LARGEST_PAGE_BYTES",
    "Aggregator",
    "AggregatorSettings",
    "Page",
    "Search",
]
