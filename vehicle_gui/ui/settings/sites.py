"""Opening another site, the demo, backup and restore."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import backup
from vehicle_gui.services.site import is_site, open_site
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.jobs import Job
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import choose_folder, confirm


def choose_site(parent: QWidget, context: Context) -> None:
    title = tr("Choose a site's folder, or an empty one for a new site")
    choose_folder(parent, title, lambda folder: open_folder(parent, context, folder))


def open_folder(parent: QWidget, context: Context, folder: Path) -> None:
    """The site is tried first, so that this one stays open if that one is refused."""

    def exists() -> bool:
        if not folder.is_dir():
            raise UserError(tr("The folder {folder} does not exist.").format(folder=folder))
        if not is_site(folder) and any(folder.iterdir()):
            text = tr("{folder} is not a site. Choose a site's folder, or an empty one for a new site.")
            raise UserError(text.format(folder=folder))
        return is_site(folder)

    def switch() -> None:
        context.jobs.start(
            tr("Opening the site"),
            lambda _: open_site(folder).close(),
            lambda _: context.site_requested.emit(folder),
        )

    def ask(found: bool) -> None:
        if found:
            switch()
        else:
            text = tr("{folder} is empty. A new site has its own cameras, cases and settings.")
            confirm(parent, tr("Start a new site?"), text.format(folder=folder), tr("Start a site"), switch)

    context.jobs.query(exists, ask, parent, "site")


def try_demo(context: Context) -> Job:
    """Builds the sample site beside the operator's own, then opens it."""

    def build(progress: Progress) -> Path:
        from vehicle_gui.demo.sample_site import build_demo

        return build_demo(None, progress)

    title = tr("Preparing the demo")
    running = next((job for job in context.jobs.shown() if job.title == title), None)
    return running or context.jobs.start(title, build, context.site_requested.emit)


def back_up(parent: QWidget, context: Context) -> None:
    def start(target: Path) -> None:
        context.jobs.start(
            tr("Backing up"),
            lambda progress: backup.backup(context.site, target, progress),
            lambda path: context.notify(tr("Backed up to {path}").format(path=path)),
        )

    choose_folder(parent, tr("Choose a folder for the backup, best on another disk"), start)


def restore(parent: QWidget, context: Context) -> None:
    site = context.site

    def start(source: Path) -> None:
        context.jobs.start(
            tr("Restoring"),
            lambda progress: backup.restore(site.folder, source, progress, site.operator),
            lambda _: context.site_requested.emit(site.folder),
        )

    def ask(source: Path) -> None:
        text = tr(
            "The site goes back to {source}. Sightings and verdicts made since then leave it."
            " The site as it is now is backed up first."
        )
        # A watch or a training that went on would write what it knew before into the restored site.
        go = partial(context.jobs.stop_all, partial(start, source))
        confirm(
            parent, tr("Restore this backup?"), text.format(source=source), tr("Restore"), go, danger=True
        )

    def find(folder: Path) -> None:
        context.jobs.query(lambda: backup.choose(site.folder, folder), ask, parent, "backup")

    choose_folder(parent, tr("Choose the backup to restore, or a folder of backups for its latest"), find)
