import os
import subprocess
import sys
from pathlib import Path

import pytest
import schemathesis

from corymb.options.cluster import ClusterOptions
from servers import program


def test_the_document_is_valid_and_follows_the_options(client):
    document = client.get("/openapi.json").json
    schemathesis.openapi.from_dict(document).validate()
    body = document["paths"]["/v1/cluster"]["post"]["requestBody"]["content"]["application/json"]
    named = body["schema"]["properties"].keys()
    assert named == {"documents", *ClusterOptions.model_fields} - {"encoder"}
    operations = [one for path in document["paths"].values() for one in path.values()]
    assert len({one["operationId"] for one in operations}) == len(operations)
    assert all(one["summary"] for one in operations)


def test_the_api_page_renders_with_no_network(server, tmp_path):
    if not (chromium := program("chromium")):
        pytest.skip("Chromium is not installed")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom virtual-time-budget=20000"
    flags += " no-sandbox" if os.geteuid() == 0 else ""
    command = [chromium, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path}"]
    command.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    page = subprocess.run([*command, f"{server.url}/docs"], capture_output=True, timeout=90)
    assert b"Group documents by topic, and name the groups." in page.stdout


def test_generated_requests_meet_no_failure():
    fuzz = Path(__file__).parents[3] / "benchmarks/fuzz.py"
    run = subprocess.run([sys.executable, fuzz, "--examples", "8"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr
