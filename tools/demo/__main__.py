"""Rebuild `artifacts/`: the drawn photos and their index."""

import shutil

from retrieval import build
from retrieval.cli.output import print_line, progress_bar
from retrieval.locations import ARTIFACTS, DEMO_GALLERY, DEMO_INDEX, DEMO_QUERIES
from tools.demo import write_demo

for folder in (DEMO_GALLERY, DEMO_QUERIES, DEMO_INDEX):
    if folder.exists():
        shutil.rmtree(folder)
write_demo(ARTIFACTS)
with progress_bar() as progress:
    report = build(DEMO_GALLERY, DEMO_INDEX, progress=progress)
print_line(f"Drew and indexed {report.photos} photos in {ARTIFACTS}.")
