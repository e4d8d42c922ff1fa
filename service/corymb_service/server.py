"""The production server: Gunicorn, with a process for each core."""

from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from corymb_service.settings import Settings


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        super().__init__()

    def load_config(self) -> None:
        config: dict[str, Any] = {
            "bind": f"{self.settings.host}:{self.settings.port}",
            "workers": self.settings.workers or 2,
            "worker_class": "gthread",
            "threads": 16,
            "timeout": 300,
            "control_socket_disable": True,
            "worker_exit": lambda _, worker: worker.wsgi.extensions["corymb"].stop(),
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        from corymb_service.api import create_app

        app = create_app(self.settings)
        app.extensions["corymb"].start()
        return app


def serve(settings: Settings) -> None:
    Server(settings).run()
