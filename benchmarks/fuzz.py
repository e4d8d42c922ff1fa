"""Schemathesis on the OpenAPI document, against a real server with a collection in it.

    uv run python benchmarks/fuzz.py --examples 300 --seed 1

It fails on a 5xx, a hang, or an answer that the document does not describe. Subscribing to a feed
is left out, because the service would look up the addresses that Schemathesis makes up.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import corymb
from common import call
from servers import Corymb

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
CONFIG = """
[[operations]]
include-path-regex = "/feeds"
include-method = "POST"
enabled = false

# Most operations get the collection that exists. Those that would drop it get made-up names.
[[operations]]
include-path-regex = "^/v1/collections/[{]name[}]/"
parameters = {"path.name" = "news"}
"""

if __name__ == "__main__":
    line = argparse.ArgumentParser(description=__doc__)
    line.add_argument("--examples", default="100", help="for each operation")
    line.add_argument("--seed", default="0")
    line.add_argument("--phases", default="examples,fuzzing", help="`coverage` adds edge cases")
    arguments = line.parse_args()
    os.environ["HF_HUB_OFFLINE"] = "1"  # no request may start a download
    with Corymb(feed_poll_seconds=0) as server:
        call(f"{server.url}/v1/collections/news/documents", list(corymb.example()))
        (server.folder / "schemathesis.toml").write_text(CONFIG)
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
        ]
        command += ["--checks", CHECKS, "--phases", arguments.phases, "--seed", arguments.seed]
        command += ["--max-examples", arguments.examples, "--request-timeout", "60"]
        command += ["--suppress-health-check", "all", "--generation-database", "none"]
        status = subprocess.run(command, cwd=server.folder).returncode
        print(*(line for line in server.log.splitlines() if '"level":"error"' in line), sep="\n")
    sys.exit(status)
