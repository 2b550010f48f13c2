"""How close in meaning each runbook is to a query, by all-MiniLM-L6-v2 on this machine."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from operator import mul
from pathlib import Path

from agents.common.events import log_event
from connectors.runbooks.index import Page

MODEL = "Xenova/all-MiniLM-L6-v2"
WAIT_SECONDS = 3
_WEIGHTS, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"
_MOST_TOKENS = 160
_RETRY_SECONDS = 300

Embed = Callable[[str], list[float]]


class Embeddings:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, the model comes from the Hugging Face hub on first use."""
        if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
            raise ValueError('embeddings need an extra; run pip install ".[embeddings]"')
        if folder and not all(path.is_file() for path in _files_in(folder)):
            raise ValueError(f"the embeddings folder {folder} should hold {_TOKENIZER} and {_WEIGHTS}")
        self._folder = folder
        self._embed: Embed | None = None
        self._vectors: dict[Page, list[float]] = {}
        self._lock = threading.Lock()
        self._retry_at = 0.0

    async def closeness(self, text: str, pages: Sequence[Page]) -> dict[Page, float]:
        """Empty while the model is loading, catching up or broken, which leaves the full-text rank as it is."""
        try:
            return await asyncio.wait_for(asyncio.to_thread(self._closeness, text, pages), WAIT_SECONDS)
        except TimeoutError:
            return {}

    def _closeness(self, text: str, pages: Sequence[Page]) -> dict[Page, float]:
        if time.monotonic() < self._retry_at or not self._lock.acquire(timeout=WAIT_SECONDS):
            return {}
        try:
            embed = self._embed = self._embed or _load(self._folder)
            self._vectors = {page: self._vectors.get(page) or embed(_opening(page)) for page in pages}
            wanted = embed(text)
            return {page: sum(map(mul, wanted, vector)) for page, vector in self._vectors.items()}
        except Exception as error:  # noqa: BLE001  These libraries' errors share no base class.
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            log_event("embeddings_unavailable", logging.WARNING, reason=str(error), error_class=type(error).__name__)
            return {}
        finally:
            self._lock.release()


def _opening(page: Page) -> str:
    """A runbook says first what it is for, and the model reads only so far."""
    return "\n".join([page.runbook.title, *(section.text for section in page.runbook.sections[:3])])[:2000]


def _files_in(folder: Path) -> tuple[Path, Path]:
    beside = folder / Path(_WEIGHTS).name
    return beside if beside.is_file() else folder / _WEIGHTS, folder / _TOKENIZER


def _from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(MODEL, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(MODEL, name))


def _load(folder: Path | None) -> Embed:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    weights, vocabulary = _files_in(folder) if folder else (_from_hub(_WEIGHTS), _from_hub(_TOKENIZER))
    definition = Tokenizer.from_file(str(vocabulary))
    definition.padding, definition.truncation = None, Truncation(max_length=_MOST_TOKENS)
    tokenizer = definition.compile()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # More threads would take the cores that read logs.
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])

    def embed(text: str) -> list[float]:
        tokens = tokenizer.encode(text)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        by_token = model.run(None, {wanted.name: [given[wanted.name]] for wanted in model.get_inputs()})[0][0]
        mean = by_token.mean(axis=0).tolist()
        length = math.hypot(*mean)
        return [value / length for value in mean]

    return embed
