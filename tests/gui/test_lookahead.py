"""The next slide is computed ahead, out of sight, and only while the present one is at rest."""

import gc
import weakref

import pytest

from shatterlab.engine import lab, labs
from shatterlab.engine.lab import Pacer
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.gui.lessons import lookahead
from shatterlab.gui.lessons.computed_slide import ResumableRun


def interval(m, **step):
    return {"scene": {"lab": "interval", "m": m, "trials": 200}, "text": "m is {{m}}", **step}


@pytest.fixture
def started_runs(monkeypatch):
    """The m of each scene whose run has begun."""
    started, run = [], labs.run
    monkeypatch.setattr(labs, "run", lambda scene, earlier=None: started.append(scene.m) or run(scene, earlier))
    return started


@pytest.fixture
def teach(start, monkeypatch):
    monkeypatch.setattr(lookahead, "REST", 0)
    user = start()

    def begin(*steps):
        user.window.open_lesson.begin(Lesson.parse({"lesson": "Ahead", "steps": steps}))
        user.settle()
        return user

    return begin


def test_the_next_press_and_step_are_computed_once_and_not_shown(teach, started_runs):
    asked = {"question": "And with more?", "answer": "Now {{m}}.", "set": {"m": 22}}
    user = teach(interval(21, prediction=asked), interval(23), interval(24))
    assert started_runs == [21, 22, 23]
    assert user.result.scene.m == 21 and user.bench.panel.concealed and "22" not in user.window.slideshow.text()
    user.keys("PgDown", "PgDown")
    assert user.result.report() == lab.last(labs.find("interval").run(user.scene, None)).report()
    user.keys("PgUp")
    assert "Now 22." in user.window.slideshow.text() and started_runs == [21, 22, 23, 24]


def test_a_change_by_the_user_reaches_the_next_press(teach):
    user = teach(interval(21, lines=[{"text": "seed {{seed}}", "set": {"m": 22}}]))
    user.bench.panel.edit(seed=77)
    user.keys("PgDown")
    assert (user.result.scene.m, user.result.scene.seed) == (22, 77) and "seed 77" in user.window.slideshow.text()


def test_a_lab_that_is_built_ahead_stays_hidden(teach):
    user = teach({"title": "Words"}, interval(21, prediction={"question": "Well?", "answer": "So."}))
    (bench,) = user.window.slideshow.findChildren(type(user.bench))
    user.window.hide()
    user.window.show()
    assert not bench.isVisible() and not bench.controls.isVisible()
    user.window.slideshow.forward()
    assert bench.isVisible() and bench.panel.concealed


def test_nothing_is_computed_ahead_during_an_animation(teach, started_runs):
    user = teach({"title": "Words"}, interval(21, play=True), interval(22))
    user.keys("PgDown")
    assert user.bench.animating and started_runs == [21]
    user.keys("PgDown")
    assert not user.bench.animating and started_runs == [21, 22]


def test_the_results_of_earlier_steps_are_let_go(teach):
    user, results = teach(*map(interval, range(20, 27))), []
    for _ in range(6):
        results.append(weakref.ref(user.result))
        user.keys("PgDown")
    gc.collect()
    assert [result() for result in results[:3]] == [None] * 3


def test_a_run_that_is_left_and_taken_up_ends_as_a_fresh_one(monkeypatch):
    monkeypatch.setattr(Pacer, "due", lambda self: True)
    scene = labs.opening_scene("interval").edit(trials=12_000)
    run = ResumableRun(scene)
    first = next(run.results())
    assert first.progress < 1 and next(run.results()) is first
    assert lab.last(run.results()).report() == lab.last(labs.run(scene)).report()


def test_each_reader_of_a_run_meets_its_refusal(monkeypatch):
    def refused(scene, earlier):
        raise Refusal("no")
        yield

    monkeypatch.setattr(labs, "run", refused)
    run = ResumableRun(labs.opening_scene("interval"))
    for _ in range(2):
        with pytest.raises(Refusal):
            next(run.results())
