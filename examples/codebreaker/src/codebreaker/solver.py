"""An adapter that plays one family, from the brief's data and the tools."""

import itertools
import random

from benchproof import Adapter, Step, Task
from codebreaker.family import clue


class Eliminator(Adapter):
    """Guesses any code that fits all the clues so far."""

    def supports(self, family: str, task: Task) -> bool:
        return family == "codebreaker"

    def play(self, step: Step) -> None:
        generator, facts = random.Random(step.seed), step.brief.data
        codes = list(map("".join, itertools.product(facts["digits"], repeat=facts["length"])))
        while len(codes) > 1:
            guess = generator.choice(codes)
            reply = step.call_sync("guess", {"code": guess})
            if reply.status != "ok":
                break
            codes = [code for code in codes if clue(code, guess) == reply.data]
        step.call_sync("unlock", {"code": codes[0]})
