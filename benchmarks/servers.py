"""Real servers on loopback, for benchmarks and tests: corymb, Redis and PostgreSQL."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

COMMAND = str(Path(sys.executable).with_name("corymb"))
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def program(name: str) -> str | None:
    """A program on PATH, or where Debian keeps PostgreSQL's."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian[-1]) if debian else None)


def children(parent: int) -> list[int]:
    found = subprocess.run(["pgrep", "-P", str(parent)], stdout=subprocess.PIPE)
    return [int(pid) for pid in found.stdout.split()]


class Server:
    """A process group with a port and a folder, both of which it keeps across restarts."""

    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="corymb-"))
        self.command: list[str] = []
        self.popen: dict[str, Any] = {}
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def answers(self) -> bool:
        socket.create_connection(("127.0.0.1", self.port), 1).close()
        return True

    def start(self) -> None:
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.popen
            )
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if self.answers():
                    return
            time.sleep(0.05)
        raise RuntimeError(f"{self.log}\n{self.command[0]} did not start")

    def send(self, number: int) -> None:
        """Signals the whole group: SIGSTOP freezes it, and SIGCONT thaws it."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)

    def children(self) -> list[int]:
        assert self.process
        return children(self.process.pid)

    def kill(self) -> None:
        if self.process:
            self.send(signal.SIGKILL)
            self.process.wait()
            self.process = None

    def stop(self) -> None:
        if self.process:
            self.send(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(40)
            self.kill()


class Corymb(Server):
    """`corymb serve`, with an empty store unless told otherwise. Settings go by their own names."""

    def __init__(self, **settings: object) -> None:
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [COMMAND, "serve", "--port", str(self.port)]
        settings = {"data_dir": self.folder / "data", **settings}
        variables = {f"CORYMB_{name.upper()}": str(value) for name, value in settings.items()}
        self.popen = {"env": os.environ | variables}

    def answers(self) -> bool:
        DIRECT.open(f"{self.url}/healthz", timeout=5).close()
        return True


class Redis(Server):
    def __init__(self) -> None:
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port)]
        self.command += ["--save", "", "--dir", str(self.folder)]


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # waits neither for clients nor for a checkpoint

    def __init__(self) -> None:
        super().__init__()
        self.url = f"postgresql://corymb@127.0.0.1:{self.port}/postgres"
        self.popen = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self.popen["user"] = "nobody"
        initdb = [str(program("initdb")), "-Ddata", "-Ucorymb", "-Atrust", "-EUTF8", "--no-sync"]
        subprocess.run([*initdb, "--no-locale"], check=True, capture_output=True, **self.popen)
        self.command = [str(program("postgres")), "-Ddata", "-h127.0.0.1", f"-p{self.port}", "-k."]

    def answers(self) -> bool:
        check = [str(program("pg_isready")), "-qh127.0.0.1", f"-p{self.port}", "-Ucorymb"]
        return subprocess.run([*check, "-dpostgres"]).returncode == 0

    def kill(self) -> None:
        # Each backend leads a process group of its own.
        for pid in self.children() if self.process and self.process.poll() is None else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        super().kill()

    def new_database(self) -> str:
        """The URL of a new, empty database."""
        name = f"db{time.monotonic_ns()}"
        create = [str(program("createdb")), "-h127.0.0.1", f"-p{self.port}", "-Ucorymb", name]
        subprocess.run(create, check=True)
        return f"{self.url.removesuffix('postgres')}{name}"
