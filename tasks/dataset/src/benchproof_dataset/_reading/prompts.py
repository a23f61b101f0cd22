"""What the agent is told: templates, choices and chat messages."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from benchproof_dataset._matching.choice import LETTERS

ASK_FOR_A_LETTER = 'End your reply with "Answer: X", where X is the letter of the right choice.'

# Other braces stay, as in \boxed{} and in an example of JSON. So does LaTeX's \neq.
_PIECE = re.compile(
    r"\{\{(?P<kept>[^\W\d][\w .-]*)\}\}|\{(?P<field>[^\W\d][\w .-]*)\}"
    r"|(?P<break>\\n(?!(?:eq?|u|ot|abla|eg|ewline)\b))"
)


class Template:
    def __init__(self, text: str) -> None:
        self.fields: list[str] = []
        self._literals = [""]
        end = 0
        for piece in _PIECE.finditer(text):
            self._literals[-1] += text[end : piece.start()]
            end = piece.end()
            if piece["field"]:
                self.fields.append(piece["field"])
                self._literals.append("")
            else:
                self._literals[-1] += "\n" if piece["break"] else f"{{{piece['kept']}}}"
        self._literals[-1] += text[end:]

    def fill(self, columns: Mapping[str, Sequence[str]]) -> list[str]:
        """Write each row's prompt."""
        form = "{}".join(each.replace("{", "{{").replace("}", "}}") for each in self._literals)
        return list(map(form.format, *(columns[field] for field in self.fields)))


def lettered(choices: Sequence[str]) -> str:
    return "\n".join(map("{}) {}".format, LETTERS, choices))


class Chat(NamedTuple):
    text: str
    system: str
    images: list[Any]
    turns: int


def read_messages(messages: Sequence[Any]) -> Chat:
    """Read chat messages as Inspect AI and OpenAI write them, or raise ValueError."""
    system, turns, images = [], [], []
    for message in messages:
        if not (isinstance(message, dict) and {"role", "content"} <= message.keys()):
            raise ValueError("a question is text, or messages that each have a role and content")
        content, texts = message["content"], []
        for part in content if isinstance(content, list) else [content]:
            if isinstance(part, str):
                texts.append(part)
            elif isinstance(part, dict) and (image := part.get("image") or part.get("image_url")):
                images.append(image)
            elif isinstance(part, dict) and isinstance(part.get("text"), str):
                texts.append(part["text"])
            else:
                raise ValueError("a message can hold only text and images")
        if message["role"] in ("system", "developer"):
            system.append("\n".join(texts))
        else:
            turns.append((str(message["role"]).capitalize(), "\n".join(texts)))
    if turns and turns[-1][0] != "User":
        raise ValueError("the last message must be the user's, or it may give the answer away")
    spoken = [f"{role}: {text}" if len(turns) > 1 else text for role, text in turns]
    return Chat("\n\n".join(spoken), "\n\n".join(system), images, len(turns))


def as_text(cell: Any) -> str:
    """Spell a cell for a prompt: a list has a line for each item."""
    return cell if isinstance(cell, str) else "\n".join(map(str, cell))
