import pytest

from es_smoke.extract import Extractor


@pytest.mark.parametrize(
    ("text", "sentence", "terms"),
    [
        ("Knee pain. He SMOKES a pipe. Review soon.", "He SMOKES a pipe.", "he smokes a pipe"),
        ("Tobacco: no\nHis wife is a nonsmoker\nDone", "His wife is a nonsmoker", "his wife is a nonsmoker"),
        ("İİİ é. Uses 1.5 mg nicotine", "Uses 1.5 mg nicotine", "uses 1 5 mg nicotine"),
    ],
)
def test_the_last_sentence_with_a_keyword_counts(text, sentence, terms):
    (statement,) = Extractor("paper").statements(text, None)
    assert (text[statement.start : statement.end], statement.terms) == (sentence, terms)


def test_only_the_six_keywords_count():
    assert Extractor("paper").statements("Two cigars, 30 pack-years.", None) == []
