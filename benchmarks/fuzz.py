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
# Jobs are submitted faster than they run, and a full queue rightly answers 503.
FULL_QUEUE = """
[[operations]]
include-name-regex = "^POST .*/jobs$"
checks.not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
"""
# Once with the collection that exists, which is then not dropped, and once with made-up names.
PASSES = (
    ('[parameters]\n"path.name" = "news"', ["--exclude-name", "DELETE /v1/collections/{name}"]),
    ("", ["--include-path-regex", "^/v1/collections/"]),
)

if __name__ == "__main__":
    line = argparse.ArgumentParser(description=__doc__)
    line.add_argument("--examples", default="100", help="for each operation")
    line.add_argument("--seed", default="0")
    line.add_argument("--phases", default="examples,fuzzing", help="`coverage` adds edge cases")
    arguments = line.parse_args()
    os.environ["HF_HUB_OFFLINE"] = "1"  # no request may start a download
    with Corymb(feed_poll_seconds=0) as server:
        call(f"{server.url}/v1/collections/news/documents", list(corymb.example()))
        command = [Path(sys.executable).with_name("schemathesis"), "run"]
        command += [f"{server.url}/openapi.json", "--exclude-name-regex", "^(POST|PUT) .*/feeds"]
        command += ["--checks", CHECKS, "--phases", arguments.phases, "--seed", arguments.seed]
        command += ["--max-examples", arguments.examples, "--request-timeout", "60"]
        command += ["--suppress-health-check", "all", "--generation-database", "none"]
        failed = False
        for config, selection in PASSES:
            (server.folder / "schemathesis.toml").write_text(config + FULL_QUEUE)
            failed |= subprocess.run([*command, *selection], cwd=server.folder).returncode != 0
        print(*(entry for entry in server.log.splitlines() if '"level":"error"' in entry), sep="\n")
    sys.exit(failed)
