"""Print a seeded sample of the places on which servers and drawn labels disagree, for reading.

It takes one place from each of 30 cases that some run failed.

    python benchmarks/usages_draw_disagreements.py RUN...
"""

import random
import sys
from collections import defaultdict

import benchproof

if __name__ == "__main__":
    mistakes = defaultdict(lambda: defaultdict(list))
    for folder in sys.argv[1:]:
        for episode in benchproof.load(folder).report.episodes:
            for mistake in episode.mistakes:
                # A long list ends with a line that says how many more there are.
                if " usage of " in mistake:
                    mistakes[episode.task][mistake].append(folder)
    chance = random.Random(0)
    print(f"{len(mistakes)} cases have a disagreement.")
    for task in sorted(chance.sample(sorted(mistakes), min(30, len(mistakes)))):
        mistake = chance.choice(sorted(mistakes[task]))
        print(f"{task}\n  {mistake}\n  by {', '.join(mistakes[task][mistake])}")
