"""The first release's schema. A new store gets its tables from the code, so this makes none."""

revision, down_revision = "0001", None


def upgrade() -> None:
    pass
