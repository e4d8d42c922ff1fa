"""Which names and addresses mean this machine."""

from functools import lru_cache
from ipaddress import ip_address


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    """Decided without DNS, whose answers a web page's owner controls."""
    name = host.lower().strip("[]").removesuffix(".")
    try:
        return ip_address(name.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
