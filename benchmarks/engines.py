"""Real search engines on loopback, for benchmarks and tests."""

import json
import os
import shutil
import time
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from servers import DIRECT, Server, free_port, program


def fetch(url: str, body: Any = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with DIRECT.open(request, timeout=120) as response:
        return bytes(response.read())


class Solr(Server):
    """One node without ZooKeeper. Each core starts from Solr's default, schemaless settings."""

    def __init__(self) -> None:
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}/solr"
        script = Path(str(program("solr")))
        self._defaults = script.resolve().parent.parent / "server/solr/configsets/_default"
        self.command = [str(script), "start", "-f", "--force", "-p", str(self.port)]
        variables = {
            "SOLR_HOME": self.folder,
            "SOLR_LOGS_DIR": self.folder / "logs",
            "SOLR_PID_DIR": self.folder,
            "SOLR_JETTY_HOST": "127.0.0.1",
            "STOP_PORT": free_port(),
            "SOLR_SECURITY_MANAGER_ENABLED": "false",  # Java 24 removed it
            "SOLR_OPTS": "-XX:TieredStopAtLevel=1",  # starts sooner
            # conda-forge puts the Java that Solr needs beside it.
            "PATH": f"{script.parent}{os.pathsep}{os.environ['PATH']}",
        }
        self.popen = {"env": os.environ | {name: str(value) for name, value in variables.items()}}

    def answers(self) -> bool:
        return bool(fetch(f"{self.url}/admin/cores"))

    def index(self, core: str, documents: list[dict[str, Any]]) -> None:
        """Creates a core that holds these documents."""
        shutil.copytree(self._defaults, self.folder / core)
        fetch(f"{self.url}/admin/cores?action=CREATE&name={core}")
        fetch(f"{self.url}/{core}/update?commit=true", documents)

    def search(self, core: str, **parameters: Any) -> bytes:
        """The raw response. Two underscores in a parameter's name stand for a dot."""
        asked = {name.replace("__", "."): value for name, value in parameters.items()}
        return fetch(f"{self.url}/{core}/select?{urlencode(asked)}")


class Meilisearch(Server):
    def __init__(self) -> None:
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = ["meilisearch", "--no-analytics", "--http-addr", f"127.0.0.1:{self.port}"]
        self.popen = {"cwd": self.folder}

    def index(self, name: str, documents: list[dict[str, Any]]) -> None:
        number = json.loads(fetch(f"{self.url}/indexes/{name}/documents", documents))["taskUid"]
        while not (task := json.loads(fetch(f"{self.url}/tasks/{number}")))["finishedAt"]:
            time.sleep(0.05)
        if task["error"]:
            raise RuntimeError(task["error"])

    def search(self, name: str, **parameters: Any) -> bytes:
        return fetch(f"{self.url}/indexes/{name}/search", parameters)
