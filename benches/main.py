"""Runs one group of benchmarks, and prints its figures beside their targets as Markdown."""

import argparse
import os
import secrets
from pathlib import Path

import learning
import presets
import release
import scale
import speed
import strength
import training
import verdicts
import web_table

GROUPS = [
    "speed",
    "strength",
    "presets",
    "learned",
    "training",
    "exploits",
    "python",
    "scale",
    "serve",
    "release",
    "check",
]

# The groups that can be run a part at a time.
PARTS = {
    "release": release.PARTS,
    "presets": presets.PARTS,
    "check": verdicts.PARTS,
    "learned": list(learning.PARTS),
    "exploits": training.EXPLOITED,
    "python": ["states", "environments", "opponents", "random_rules", "dask"],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("group", nargs="?", choices=GROUPS, default="speed")
    parser.add_argument(
        "--rounds",
        type=int,
        default=9,
        help="speed, presets and release: how often each figure is timed; check: how many seeds",
    )
    parser.add_argument("--games", type=int, default=4000, help="against the yardstick; other counts follow it")
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(2**53), help="of the games; by default, a fresh one"
    )
    parser.add_argument("--minutes", type=float, help="training and exploits: how long [default: 10 and 20]")
    parser.add_argument("--only", metavar="PART", help=f"just one part of a group: {PARTS}")
    options = parser.parse_args()
    if options.only not in [None, *PARTS.get(options.group, [])]:
        parser.error(f"{options.group} has no part called {options.only}")
    if options.group == "speed":
        speed.report(options.rounds)
    elif options.group == "strength":
        strength.report(options.games, options.seed)
    elif options.group == "presets":
        presets.report(options.rounds, options.seed, options.only)
    elif options.group == "learned":
        learning.report(options.games, options.seed, options.only)
    elif options.group == "exploits":
        training.best_responses(options.minutes or 20, options.games, options.seed, options.only)
    elif options.group == "scale":
        scale.report()
    elif options.group == "check":
        verdicts.report(options.rounds, options.seed, options.only)
    elif options.group == "serve":
        web_table.report()
    elif options.group == "release":
        release.report(Path(os.environ["RELEASE_BUILD"]).resolve(), options.rounds, options.only)
    elif options.group == "python":
        # Only this group builds the package.
        import python_side

        python_side.report(options.rounds, options.only)
    else:
        training.from_nothing(
            Path(os.environ["RELEASE_BUILD"]).resolve(), options.minutes or 10, options.games, options.seed
        )
