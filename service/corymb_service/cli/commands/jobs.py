"""Submit long clustering as a job, and fetch its result later."""

import signal
import threading
from collections.abc import Sequence
from typing import Any

import click

import corymb_service
from corymb.options.cluster import ClusterOptions
from corymb_service.cli import files as shared
from corymb_service.cli.flags import flags
from corymb_service.cli.listing import FORMAT, show, table
from corymb_service.cli.progress import progress_bar
from corymb_service.cli.sources import collection_option, require_one
from corymb_service.settings import Settings

ID = click.argument("job_id", metavar="ID")


@click.group("jobs")
def command() -> None:
    """Submit long clustering as a job, and fetch its result later.

    `corymb serve` runs the jobs. Without it, `corymb jobs work` or `corymb jobs result` does.

    \b
      job=$(corymb jobs submit tickets.csv --k 50)
      corymb jobs result $job --output topics.json
    """


@command.command()
@shared.files_argument
@collection_option
@flags(ClusterOptions)
@shared.encoding_option
@FORMAT
def submit(
    files: tuple[str, ...],
    collection: str | None,
    options: ClusterOptions,
    encoding: str | None,
    form: str,
) -> None:
    """Queue a job on files or on a collection, and print its id."""
    require_one(files, collection)
    with progress_bar():
        job = corymb_service.Job.submit(
            corymb_service.Collection(collection)
            if collection
            else shared.read_files(files, encoding, options.fields),
            **dict(options),
        )
    show(form, job.info(), [job.id])


@command.command("list")
@FORMAT
def list_all(form: str) -> None:
    """List the jobs, newest first."""
    jobs = corymb_service.list_jobs()
    show(form, {"jobs": jobs}, _lines(jobs) if jobs else ["There are no jobs."])


@command.command()
@ID
@FORMAT
def info(job_id: str, form: str) -> None:
    """Show a job's status and progress."""
    job = corymb_service.Job(job_id).info()
    show(form, job, _lines([job]))


@command.command()
@ID
@click.option("--format", "form", type=click.Choice(["table", "json"]), help="[default: table]")
@shared.output_option
def result(job_id: str, form: str | None, output: str | None) -> None:
    """Wait for a job, and print its result. Ctrl-C ends the wait, but not the job."""
    from corymb.writers.files import check_target

    if (form := shared.result_format(form, output)) not in ("table", "json"):
        raise click.UsageError("A job keeps no rows. Write its result to a .json or .txt file.")
    if output:
        check_target(output, [])
    with progress_bar():
        found = corymb_service.Job(job_id).result()
    shared.print_result(found, form, output)


@command.command()
@ID
def cancel(job_id: str) -> None:
    """End a job that is queued or running."""
    corymb_service.Job(job_id).cancel()


@command.command()
@ID
def delete(job_id: str) -> None:
    """Forget a job and its result, and end it if it runs."""
    corymb_service.Job(job_id).delete()


@command.command()
def work() -> None:
    """Run the store's jobs until stopped, as `corymb serve` does."""
    from corymb_service.jobs.runner import run_jobs
    from corymb_service.store.collections import open_store

    settings, stopping = Settings.load(), threading.Event()
    if not settings.max_running_jobs:
        raise click.ClickException("The setting 'max_running_jobs' is 0, so no job would run.")
    store = open_store(settings)
    store.expire()  # a store that cannot be used at the start is an error, and later an outage
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    run_jobs(store, settings, stopping)


def _lines(jobs: Sequence[dict[str, Any]]) -> list[str]:
    rows = [job | {"progress": job["progress"] and _progress(**job["progress"])} for job in jobs]
    return table(rows, "id", "status", "progress", "collection", "created", "attempts", "error")


def _progress(stage: str, done: int, total: int) -> str:
    return f"{stage} {done / total:.0%}" if total else stage
