"""The `gcp` source reading a BigQuery table."""

from functools import partial

from tests.fakes.sources._gcp_sinks import BigQuery, sink_stand_in

stand_in = partial(sink_stand_in, BigQuery)
