"""Files of questions, as people have them."""

import base64
import json
from pathlib import Path

import pandas as pd
import pytest

import benchproof as bp
from benchproof_dataset._options import DatasetOptions
from benchproof_dataset._reading.corpus import Corpus

PNG = b"\x89PNG\r\n\x1a\n made up"
# Written by pyarrow, in the layout of Hugging Face: a struct of lists, and images as structs.
NESTED = Path(__file__).with_name("nested.parquet")


def read(content, **options):
    text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
    Path("questions").write_text(text)
    return Corpus(DatasetOptions(corpus="questions", **options))


def test_answers_stay_as_typed_and_rows_are_numbered_from_one():
    typed = ["007", "1.10", "NA", "None", "TRUE", "[1, 2]", "a|b"]
    corpus = read("Question,Answer\n" + "".join(f'Total,"{each}"\n\n' for each in typed))
    assert corpus.targets == [(each,) for each in typed]
    assert corpus.ids == list("1234567")


TEXTS = ["red", "green", "blue"]
STRUCT = {"text": TEXTS, "label": ["1", "2", "3"]}
OBJECTS = [{"text": text, "label": label} for text, label in zip(TEXTS, "ABC", strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        [{"question": "Grass?", "choices": TEXTS, "answer": 1}],
        [{"question": "Grass?", "options": TEXTS, "answer": "B", "answer_index": 1}],
        [{"input": "Grass?", "choices": TEXTS, "target": ["b"]}],
        [{"question": "Grass?", "choices": STRUCT, "answerKey": "2"}],
        [{"question": {"stem": "Grass?", "choices": OBJECTS}, "answerKey": "B"}],
        [{"question": "Grass?", "choices": ["(A) red", "(B) green", "(C) blue"], "answer": "(B)"}],
        "Question,A,B,C,D,Answer\nGrass?,red,green,blue,,B",
        "question,option_1,option_2,option_3,correct answer\nGrass?,red,green,blue,Green",
        "question,choices,answer\nGrass?,['red' 'green' 'blue'],1",
        """question,choices,answer\nGrass?,"['red', 'green', 'blue']",B""",
    ],
    ids=range(10),
)
def test_the_usual_layouts_of_choices_need_no_flag(content):
    corpus = read(content)
    assert corpus.targets == [("B",)]
    assert corpus.prompts[0].startswith("Grass?\n\nA) red\nB) green\nC) blue\n\n")


@pytest.mark.parametrize(
    ("row", "options", "targets"),
    [
        ({"answer": "2 + 2 = <<2+2=4>>4\n#### 1,004"}, {}, ("1,004",)),
        ({"answer": {"value": "UK", "aliases": ["UK", "Britain"]}}, {}, ("UK", "Britain")),
        ({"answer": "UK", "aliases": "['Britain']"}, {}, ("UK", "Britain")),
        ({"answers": {"text": ["a", "b"], "answer_start": [0, 5]}}, {}, ("a", "b")),
        ({"solution": "Long.", "answer": "x"}, {}, ("x",)),
        ({"target": "['a', 'b']"}, {}, ("a", "b")),
        ({"target": "['a', 'b']"}, {"target_as": "text"}, ("['a', 'b']",)),
        ({"target": "a | b"}, {"separator": "|"}, ("a", "b")),
        ({"key": r"So \boxed{7}."}, {"target": "KEY", "target_pattern": r"boxed\{(.*)\}"}, ("7",)),
    ],
)
def test_right_answers(row, options, targets):
    assert read([{"question": "Why?", **row}], **options).targets == [targets]


def test_a_template_fills_in_columns_and_leaves_other_braces():
    template = r'{Topic}: {input}\n{choices} \boxed{} {{answer}} {"a": 1} \neq'
    row = {"problem": "{topic} {0}", "topic": "Sums", "choices": ["1", "2"], "answer": "A"}
    assert read([row], template=template).prompts == [
        'Sums: {topic} {0}\nA) 1\nB) 2 \\boxed{} {answer} {"a": 1} \\neq'
    ]


def test_a_passage_and_chat_messages_reach_the_prompt():
    assert read("context,question,answer\nAnn ran.,Who?,Ann").prompts == ["Ann ran.\n\nWho?"]
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Who?"}]
    corpus = read([{"input": messages, "ideal": "Ann"}], system="Be kind.")
    assert (corpus.prompts, corpus.systems) == (["Who?"], ["Be kind.\n\nBe brief."])


def test_ids_groups_and_labels():
    row = {"input": "Why?", "target": "x", "metadata": {"level": 2}, "explanation": "x it is"}
    rows = [{"id": "007", "book": "Emma", **row}, {"id": 7, **row}]
    tasks = [(task.id, task.group, task.labels) for task in read(rows, group="book").tasks()]
    assert tasks == [("007", "Emma", {"level": "2"}), ("7", "task 7", {"level": "2"})]
    assert next(read(rows, id="", label=["book"]).tasks()).labels == {"book": "Emma"}


def test_a_digest_follows_the_content_and_not_the_format():
    def digest(content, **options):
        return next(read(content, **options).tasks()).digest

    same = digest("question,answer\nWhy?,1.10")
    assert digest('[{"input": "Why?", "target": 1.10}]', match="number") == same
    assert digest("question,answer\nWhy?,1.1") != same
    assert digest("question,answer\nWhy?,1.10", system="Be brief.") != same


def test_images_come_from_files_beside_the_corpus_from_urls_and_from_parquet():
    Path("set").mkdir()
    Path("set/a.png").write_bytes(PNG)
    url = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"
    frame = pd.DataFrame({"question": "What?", "answer": "x", "image": ["a.png", url, ""]})
    frame.to_csv("set/q.csv", index=False)
    tasks = bp.list_tasks("dataset", options={"corpus": "set/q.csv"})
    assert [task.features for task in tasks] == [("images",), ("images",), ()]
    assert tasks[0].digest == tasks[1].digest != tasks[2].digest
    nested = Corpus(DatasetOptions(corpus=NESTED))
    assert nested.images == {0: [(PNG, bp.digest(PNG))]}
    assert (nested.choices[0], nested.targets) == (("red", "green"), [("B",), ("A",)])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("question,prompt,answer\na,b,c", {}, "'question' and 'prompt' could each be meant. Choo"),
        ("question,answer,target\na,b,c", {}, "Choose with --target"),
        ("frage,answer\na,b", {}, "Choose it with --input. Columns: frage, answer"),
        ("frage,antwort\na,b", {}, "choose them with --input and --target"),
        ("question,answer\na,b", {"target": "anser"}, "Did you mean 'answer'?"),
        ("question,answer,answer\na,b,c", {}, "several columns are named 'answer'"),
        ("question,answer\na,b\nc,", {}, "line 3, column 'answer': there is no right answer"),
        ("question,answer\na,b\n,c", {}, "line 3, column 'question': there is no question"),
        ("question,answer\na,b\nquestion,answer", {}, "the header is repeated"),
        ("id,question,answer\n1,a,b\n1,c,d", {}, "'1' is also on line 2"),
        ("question,A,B,C,answer\nq,x,y,z,2", {}, "(--target-as index) or a position from 1"),
        ([{"input": "q", "choices": [1, 0], "target": 0}], {}, "choice's text (--target-as text)"),
        ("question,A,B,answer\nq,x,y,A\nq,x,y,C", {}, "line 3, column 'answer': 'C' names none"),
        ("question,choices,answer\nq,x;y,A", {}, "Say with --separator"),
        ("question,answer\na,b", {"template": r"{input} \boxed{answer}"}, "give the answer away"),
        ("question,answer\na,b", {"template": "Go."}, "no question would be put"),
        ("question,answer\na,b", {"target_pattern": r"\d"}, "finds no answer in 'b'"),
        ("question,answer,image\na,b,gone.png", {}, "line 2, column 'image': there is no file"),
        ("question,answer,image\na,b,questions", {}, "not a PNG"),
        ([{"input": [1], "target": "a"}], {}, "a question is text, or messages"),
    ],
    ids=range(20),
)
def test_what_is_unclear_is_named_with_its_remedy(content, options, message):
    with pytest.raises(bp.UsageError) as raised:
        read(content, **options)
    assert message in str(raised.value)
