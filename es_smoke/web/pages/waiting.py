"""The page that shows a task's progress, and leads on to its outcome."""

from concurrent.futures import wait

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from es_smoke.web.site import site
from es_smoke.web.task import Task

PATIENCE = 0.1  # seconds: quick work needs no page of its own

pages = Blueprint("waiting", __name__)


def wait_for(task: Task) -> ResponseReturnValue:
    return redirect(url_for("waiting.show", token=site().tasks.add(task)), 303)


@pages.get("/waiting/<token>")
def show(token: str) -> ResponseReturnValue:
    task = site().task(token)
    if wait([task.outcome], PATIENCE).not_done:
        return render_template("waiting.html", task=task)
    task.outcome.result()  # which raises what the work did
    return redirect(url_for(task.then, token=token), 303)
