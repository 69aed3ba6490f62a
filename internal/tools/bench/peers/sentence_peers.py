"""Sentence alignment by hunalign, which is looked for in $LEXSPACE_PEERS/hunalign."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def hunalign(folder, size, at_once=1):
    """Aligns each document with no dictionary."""
    program = Path(os.environ.get("LEXSPACE_PEERS", ""), "hunalign/src/hunalign/hunalign")
    if not program.is_file():
        return None
    dictionary = folder / "empty.dic"
    dictionary.write_text("")

    def align(source):
        command = [program.resolve(), "-utf", "-realign", dictionary, source, source.with_suffix(".target")]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def work():
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(align, sorted(folder.glob("*.source"))))

    return work


def hunalign_on_every_core(folder, size):
    return hunalign(folder, size, len(os.sched_getaffinity(0)))
