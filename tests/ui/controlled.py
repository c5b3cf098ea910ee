"""The command line, with the page's slow clocks under a test's control through files in the working folder.

Jobs stand still while `pause` exists, and private galleries expire once `an-hour-later` does.
"""

import time
from pathlib import Path

from retrieval.cli import main
from retrieval.ui import private
from retrieval.ui.jobs import Job

report, make_timer = Job._report, private._timer


def report_when_resumed(job, *progress):
    report(job, *progress)
    while Path("pause").exists():
        time.sleep(0.02)
        report(job, *progress)


def timer_on_call(minutes, job, *arguments):
    def run_when_due():
        while minutes == private.MINUTES and not Path("an-hour-later").exists():
            time.sleep(0.02)
        job(*arguments)
        Path("expired").touch()

    return make_timer(0, run_when_due)


if __name__ == "__main__":
    Job._report, private._timer = report_when_resumed, timer_on_call
    main()
