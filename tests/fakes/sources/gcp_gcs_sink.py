"""The `gcp` source reading a Cloud Storage bucket."""

from functools import partial

from tests.fakes.sources._gcp_sinks import Storage, sink_stand_in

stand_in = partial(sink_stand_in, Storage)
