"""Sentence alignment by hunalign, which is looked for in $LEXSPACE_PEERS/hunalign."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def hunalign(folder, size):
    """Aligns each document with no dictionary, as many at once as there are cores."""
    program = Path(os.environ.get("LEXSPACE_PEERS", ""), "hunalign/src/hunalign/hunalign")
    if not program.is_file():
        return None
    dictionary = folder / "empty.dic"
    dictionary.write_text("")

    def align(source):
        command = [program.resolve(), "-utf", "-realign", dictionary, source, source.with_suffix(".target")]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def work():
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(align, sorted(folder.glob("*.source"))))

    return work
