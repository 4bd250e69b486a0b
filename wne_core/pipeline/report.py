"""``report``: one page about a work folder, to ``report.html``."""

import warnings

from wne_core.errors import WneWarning
from wne_core.page.sections import render
from wne_core.pipeline.job import Job
from wne_core.pipeline.lists import known_words
from wne_core.pipeline.options import WordLists, checked_options


@checked_options
def report(job: Job, *, known: WordLists = ()) -> list[str]:
    """Write the page from whatever the folder holds, and return the titles of its sections."""
    page, faults = render(job.folder, job.pool, known_words(job, known))
    job.output("report").write_text(page, encoding="utf-8")
    job.commit()
    for fault in dict.fromkeys(filter(None, faults.values())):
        warnings.warn(fault, WneWarning, stacklevel=2)
    return [title for title, fault in faults.items() if not fault]
