"""Runs one group of benchmarks, and prints its figures beside their targets as Markdown."""

import argparse
import os
import secrets
from pathlib import Path

import gains
import learning
import presets
import release
import scale
import speed
import strength

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument(
        "group",
        nargs="?",
        choices=["speed", "gains", "strength", "presets", "learned", "training", "python", "scale", "release"],
        default="speed",
    )
    parser.add_argument(
        "--rounds", type=int, default=9, help="speed, gains, presets and release: how often each figure is timed"
    )
    parser.add_argument("--games", type=int, default=4000, help="games against the yardstick")
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(2**53), help="of the games; by default, a fresh one"
    )
    parser.add_argument("--minutes", type=float, default=10, help="training: how long")
    parser.add_argument("--only", choices=release.PARTS, help="release: just this part")
    options = parser.parse_args()
    if options.group == "speed":
        speed.report(options.rounds)
    elif options.group == "gains":
        gains.report(Path(os.environ["RELEASE_BUILD"]).resolve(), options.rounds)
    elif options.group == "strength":
        strength.report(options.games, options.seed)
    elif options.group == "presets":
        presets.report(options.rounds, options.seed)
    elif options.group == "learned":
        learning.embedded(options.games, str(options.seed))
    elif options.group == "scale":
        scale.report()
    elif options.group == "release":
        release.report(Path(os.environ["RELEASE_BUILD"]).resolve(), options.rounds, options.only)
    elif options.group == "python":
        # Only this group builds the package.
        import python_side

        python_side.report(options.rounds)
    else:
        learning.from_nothing(options.minutes, str(options.seed))
