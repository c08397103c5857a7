"""Asking who is reviewing, where no proxy says."""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

LONGEST_NAME = 80

pages = Blueprint("reviewer", __name__)


@pages.get("/reviewer")
def ask() -> ResponseReturnValue:
    return render_template("reviewer.html", longest=LONGEST_NAME)


@pages.post("/reviewer")
def name() -> ResponseReturnValue:
    session["who"] = " ".join(request.form.get("name", "").split())[:LONGEST_NAME]
    return redirect(url_for("worklist.show"), 303)
