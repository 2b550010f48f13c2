"""The size of the first request to the model, and whether it holds the key evidence, as a server receives it.

python -m benchmarks.first_request SET
"""

import asyncio
import json
import os
import statistics
import sys
from pathlib import Path

from bot.cli.triage import Options, open_triage
from bot.sandbox.serving import serve
from tests.fakes.anthropic_server import AnthropicServer, prompt_of


async def main(folder: Path, labels: list[dict]) -> None:
    server, sizes, holds_key = AnthropicServer(), [], []
    async with serve(server.app) as url:
        os.environ.update(ANTHROPIC_API_KEY=server.api_key, ANTHROPIC_BASE_URL=url)
        async with open_triage(Options()) as triage:
            for label in labels:
                server.requests.clear()
                await triage.of(str(folder / label["case"]))
                first = server.requests[0]
                sizes.append(len(json.dumps(first, ensure_ascii=False, separators=(",", ":"))))
                if keys := label["key_evidence"]:
                    holds_key.append(any(key in prompt_of(first) for key in keys))
    print(f"{len(sizes)} cases: median {statistics.median(sizes):,.0f} characters of JSON, largest {max(sizes):,}")
    print(f"key evidence in {sum(holds_key)} of {len(holds_key)}")


if __name__ == "__main__":
    cases = Path(sys.argv[1])
    asyncio.run(main(cases, [json.loads(line) for line in (cases / "labels.jsonl").read_text().splitlines()]))
