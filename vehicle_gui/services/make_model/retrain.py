"""Trains a new version of the classifier on all that the site has been taught."""

from contextlib import suppress
from dataclasses import asdict
from uuid import uuid4

from filelock import FileLock, Timeout

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.services.make_model.active import current_recipe
from vehicle_gui.services.make_model.evaluation import held_out_arrays
from vehicle_gui.services.make_model.lessons import gather_lessons
from vehicle_gui.services.make_model.relabel import relabel
from vehicle_gui.services.make_model.schedule import basis, is_due
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, classifiers
from vehicle_gui.vision.make_model.training import train

TOO_LITTLE = (
    "At least two makes and models must be taught. Name more groups of faces, give a folder"
    " with one subfolder for each, or import a registry and scan."
)


def retrain(site: Site, progress: Progress = SILENT, recipe: Recipe | None = None) -> None:
    """At an operator's word. `recipe` is kept for later trainings. Every stored sighting is named again."""
    while True:
        with suppress(Timeout), _lock(site).acquire(timeout=0.2):
            version = _train(site, recipe or current_recipe(site), progress)
            break
        progress.step("Waiting for another training to end")
    with site.db.write() as c:
        detail = {"version": version.id, "models": len(version.basis["models"]), **version.basis["recipe"]}
        audit.record(c, site.operator, "train make-model", detail)
    relabel(site, progress)
    if version.file is None:
        raise UserError(TOO_LITTLE)


def retrain_if_still_due(site: Site, progress: Progress, wait: bool) -> None:
    """Without `wait`, nothing is done while another training runs."""
    with suppress(Timeout), _lock(site).acquire(blocking=wait):
        with site.db.read() as c:
            due = is_due(c)  # whoever held the lock may just have trained
        if due:
            _train(site, current_recipe(site), progress)


def _lock(site: Site) -> FileLock:
    return FileLock(site.folder / "make-model.lock")


def _train(site: Site, recipe: Recipe, progress: Progress) -> classifiers.Version:
    """With too little to learn from, the new version names nothing."""
    progress.step("Choosing faces to learn from")
    with site.db.read() as c:
        rests_on, before = basis(c) | {"recipe": asdict(recipe), "models": []}, classifiers.latest(c)
    lessons, file, names = gather_lessons(site), None, {}
    if len({lesson.name for lesson in lessons.values()} - {None}) >= 2:
        trained = train(list(lessons.values()), recipe, progress)
        arrays, meta = trained.classifier.stored()
        progress.check()
        file = f"make-model-{uuid4().hex[:12]}"
        names, rests_on["models"] = trained.classifier.vehicles, trained.classifier.names
        site.models.save(file, arrays | held_out_arrays(trained, list(lessons)), meta)
    with site.db.write() as c:
        version = classifiers.add(c, file, names, rests_on)
        # A scan may be loading the version before, which stays unless it knows a plate since erased.
        erased = before and before.basis["erasures"] != rests_on["erasures"]
        old_files = classifiers.drop_old(c, keep=1 if erased else 2)
    for old in old_files:
        site.models.remove(old)
    return version
