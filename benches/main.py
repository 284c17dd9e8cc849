"""Runs one group of benchmarks, and prints its figures beside their targets as Markdown."""

import argparse
import secrets

import learning
import scale
import speed
import strength

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument(
        "group", nargs="?", choices=["speed", "strength", "learned", "training", "python", "scale"], default="speed"
    )
    parser.add_argument("--rounds", type=int, default=9, help="speed: how often each figure is timed")
    parser.add_argument("--games", type=int, default=4000, help="games against the yardstick")
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(2**53), help="of the games; by default, a fresh one"
    )
    parser.add_argument("--minutes", type=float, default=10, help="training: how long")
    options = parser.parse_args()
    if options.group == "speed":
        speed.report(options.rounds)
    elif options.group == "strength":
        strength.report(options.games, options.seed)
    elif options.group == "learned":
        learning.embedded(options.games, str(options.seed))
    elif options.group == "scale":
        scale.report()
    elif options.group == "python":
        # Only this group builds the package.
        import python_side

        python_side.report(options.rounds)
    else:
        learning.from_nothing(options.minutes, str(options.seed))
