import threading
import time

from PySide6.QtCore import QObject, QTimer
from shiboken6 import delete

from vehicle_gui.domain.errors import UserError
from vehicle_gui.ui.page import Page


def until_cancelled(progress):
    while True:
        progress.step("Waiting", 1, 2)
        time.sleep(0.005)


def test_work_runs_on_a_worker_and_answers_on_the_gui_thread(context, settle):
    threads = []
    context.jobs.query(threading.get_ident, lambda worker: threads.extend([worker, threading.get_ident()]))
    settle()
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_newer_query_supersedes_only_its_owners_older_one(context, settle):
    one, other, results = QObject(), QObject(), []
    for owner, value in ((one, "old"), (other, "other"), (one, "new")):
        context.jobs.query(lambda value=value: value, results.append, owner, key="list")
    settle()
    assert sorted(results) == ["new", "other"]


def test_nothing_is_delivered_to_a_deleted_owner(context, settle):
    owner, results = QObject(), []
    context.jobs.query(lambda: 1, results.append, owner)
    delete(owner)
    settle()
    assert results == []


def test_a_cancelled_job_ends_without_result_or_error(context, settle, eventually):
    events = []
    job = context.jobs.start("Long", until_cancelled, events.append, on_end=lambda: events.append("end"))
    eventually(lambda: job.stage == "Waiting")
    job.cancel()
    settle()
    assert events == ["end"]
    assert context.jobs.shown() == []


def test_errors_reach_the_operator_as_one_sentence(context, settle, errors):
    def refuse():
        raise UserError("The folder is gone.")

    context.jobs.query(refuse)
    settle()
    assert errors.pop() == "The folder is gone."
    context.jobs.query(lambda: 1 / 0)
    settle()
    assert "division by zero" in errors.pop()


def test_closing_stops_jobs_but_finishes_every_queued_write(context):
    written = []
    context.jobs.start("Long", until_cancelled)
    for number in range(20):
        context.jobs.query(lambda number=number: time.sleep(0.005) or written.append(number))
    assert context.jobs.close(60_000)
    assert sorted(written) == list(range(20))


def test_a_write_does_not_wait_for_reads_that_hang(context, eventually):
    share_answers, written = threading.Event(), []
    for key in range(20):
        context.jobs.query(share_answers.wait, key=key)
    context.jobs.query(lambda: "verdict", written.append)
    try:
        eventually(lambda: written)
    finally:
        share_answers.set()


def test_what_a_job_holds_is_released_on_the_gui_thread(context, settle):
    released = []

    class Held:
        def __del__(self):
            released.append(threading.get_ident())

    for _ in range(50):
        context.jobs.query(lambda held=Held(): None)  # noqa: B008
    settle()
    assert released == [threading.get_ident()] * 50


def test_a_worker_that_allocates_collects_no_garbage(context, settle, eventually):
    collected = []

    class Cycle:
        def __del__(self):
            collected.append(threading.get_ident())

    cycle = Cycle()
    cycle.itself = cycle
    del cycle
    context.jobs.query(lambda: len([[] for _ in range(100_000)]))
    settle()
    eventually(lambda: collected)
    assert collected == [threading.get_ident()]


def test_a_slow_page_is_answered_however_often_its_data_changes(context, qtbot, eventually):
    class Slow(Page):
        def refresh(self):
            context.jobs.query(lambda: time.sleep(0.2), shown.append, self, "slow")

    shown = []
    qtbot.addWidget(slow := Slow(context))
    changes = QTimer(slow, interval=10)
    slow.refresh_on(changes.timeout, every_ms=10)
    changes.start()
    slow.show()
    eventually(lambda: len(shown) >= 2)
