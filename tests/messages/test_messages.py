import re
from pathlib import Path
from string import Formatter

from backprop_explorer import messages
from backprop_explorer.messages.catalogues import CATALOGUES


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_language_has_every_message_with_the_same_fields():
    english = CATALOGUES["en"]
    for catalogue in CATALOGUES.values():
        assert {k: fields(v) for k, v in catalogue.items()} == {
            k: fields(v) for k, v in english.items()
        }


def test_korean_sentences_are_in_korean():
    sentences = [
        key for key, text in CATALOGUES["en"].items() if len(re.findall(r" [a-z]+", text)) > 1
    ]
    assert [key for key in sentences if not re.search("[가-힣]", CATALOGUES["ko"][key])] == []


def test_every_refusal_in_the_source_has_its_message():
    source = "".join(p.read_text("utf-8") for p in Path(messages.__file__).parents[1].rglob("*.py"))
    codes = set(re.findall(r'InputError\(\s*"(\w+)"', source))
    assert len(codes) > 30
    assert [code for code in codes if f"refusal.{code}" not in CATALOGUES["en"]] == []


def test_korean_uses_a_lecturers_terms():
    lessons = (Path(messages.__file__).parents[1] / "course/lessons/files").iterdir()
    text = " ".join([*CATALOGUES["ko"].values(), *(path.read_text("utf-8") for path in lessons)])
    assert re.findall("경주|행렬의 모양|몫|구부|연결 시작|수업", text) == []
    assert all(term in text for term in ("심층 신경망", "비용함수", "레이블", "편미분"))
