"""Kills StarTrack at seeded lines of its storage code: `python kill_driver.py PROJECT SCRATCH ACTION=COUNT...`.

SCRATCH/ACTION/after gets a copy of the project in which the action ran to its end, and 0, 1... the killed ones.
Each victim is a fork of this process, which spares it seconds of imports, and plays both server and worker.
"""

import os
import random
import shutil
import signal
import sys
from pathlib import Path

from conftest import as_file, made_up, run_here

from startrack_core import files, projects
from startrack_core.projects import library

WATCHED = (str(Path(projects.__file__).parent), files.__file__)
ACTIONS = {
    "import": lambda project: run_here(project, "import", files=[as_file("more.csv", made_up(30, 3))]),
    "train": lambda project: run_here(project, "train", method="svorim"),
    "correct": lambda project: project.correct("r2-0", 2),
    "remove": lambda project: run_here(project, "remove-upload", upload=project.contents().uploads[1].id),
    "delete": lambda project: library.delete_project(project.id),
}
# Reading records runs most of the lines, and a kill there shows nothing new.
READING = {"get", "all", "_select", "_checksum", "<genexpr>", "<dictcomp>", "<listcomp>", "<setcomp>", "<lambda>"}


def act(folder, home, action, fatal_line=None):
    """Do the action on a copy of the project, and count the lines that it runs."""
    shutil.copytree(folder, home / folder.name)
    os.environ["STARTRACK_HOME"] = str(home)
    project, lines = library.open_project(folder.name), 0

    def trace(frame, event, argument):
        nonlocal lines
        if not frame.f_code.co_filename.startswith(WATCHED) or frame.f_code.co_name in READING:
            return None
        lines += event == "line"
        if lines == fatal_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)
    ACTIONS[action](project)
    sys.settrace(None)
    return lines


def main(folder, scratch, plan):
    for action, count in plan:
        act(folder, scratch / action / "warm", action)
        lines, seeded = act(folder, scratch / action / "after", action), random.Random(action)
        # One moment in each stretch of the work, so that its end is tried as well as its start.
        moments = [1 + int((number + seeded.random()) * lines / count) for number in range(count - 1)] + [lines]
        for number, moment in enumerate(moments):
            if (victim := os.fork()) == 0:
                act(folder, scratch / action / str(number), action, moment)
                os._exit(0)
            status = os.waitpid(victim, 0)[1]
            assert os.waitstatus_to_exitcode(status) == -signal.SIGKILL, f"{action} outlived line {moment} of {lines}"


if __name__ == "__main__":
    pairs = (argument.split("=") for argument in sys.argv[3:])
    main(Path(sys.argv[1]), Path(sys.argv[2]), [(action, int(count)) for action, count in pairs])
