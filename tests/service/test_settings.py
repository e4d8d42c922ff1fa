import re
import tomllib
from pathlib import Path

import pytest

from corymb import InputError
from corymb_service.settings import Settings

ROOT = Path(__file__).parents[2]


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    file = tmp_path / "corymb.toml"
    file.write_text(
        'port = 1\nworkers = 1\ncache_seconds = 1\nredis_url = "redis://a"', "utf-8-sig"
    )
    variables = {"CONFIG": str(file), "PORT": "2", "WORKERS": "2", "REDIS_URL": ""}
    variables |= {"API_KEYS": "one, two", "READ_ONLY_KEYS": '[""]', "ALLOW_PRIVATE_FEEDS": "True"}
    for name, value in variables.items():
        monkeypatch.setenv(f"CORYMB_{name}", value)
    settings = Settings.load(port=3, workers=None)
    assert (settings.cache_seconds, settings.workers, settings.port) == (1, 2, 3)
    assert (settings.redis_url, settings.api_keys) == ("redis://a", ["one", "two"])
    assert settings.read_only_keys == []
    assert settings.allow_private_feeds
    assert "two" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CORYMB_REDIS_ULR", "x", "CORYMB_REDIS_ULR .* Did you mean CORYMB_REDIS_URL"),
        ("CORYMB_PORT", "http", r"\(CORYMB_PORT\) takes a whole number .*not 'http'"),
        ("CORYMB_CONFIG", "missing.toml", "Cannot read the settings in missing.toml"),
    ],
)
def test_a_wrong_variable_is_an_error(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=message):
        Settings.load()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("api_key = 'secret'", "Did you mean api_keys"),
        ("api_keys = ['secret', 1]", "'api_keys' .* takes a list"),
        ("database_url = ['secret']", "'database_url' .* takes text"),
        ("api_keys = secret", "line 1"),
    ],
)
def test_a_wrong_file_is_an_error_that_shows_no_secret(tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(InputError, match=message) as caught:
        Settings.load(tmp_path / "c.toml")
    assert "secret" not in str(caught.value)


def test_the_example_and_the_manual_have_every_setting():
    text = (ROOT / "config/example.toml").read_text()
    example = tomllib.loads("\n".join(re.findall(r"^# (\w+ = .*)", text, re.MULTILINE)))
    assert example.keys() == Settings.model_fields.keys()
    parsed, defaults = Settings.parse(example), Settings()
    manual = (ROOT / "docs/settings.md").read_text()
    for name, value in defaults:
        assert f"| `{name}` |" in manual
        if value and name != "data_dir":
            assert getattr(parsed, name) == value, name
