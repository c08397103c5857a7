import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_smoke.extract.escapes import Unescaped

LINES = ["Brother smokes", "Tob: never", "Alcohol: weekly"]


@pytest.mark.parametrize(
    "line_break", [r"\n", r"\r\n", r"\\n", "\\.br\\", "\\X0D\\\\X0A\\", "_x000D_\n", "_x000D_", "~", "&#10;", r"\u000a"]
)
def test_an_escaped_line_break_ends_a_line(classifier, line_break):
    result = classifier.classify_one(line_break.join(LINES))
    assert (result.label, [found.text for found in result.evidence]) == ("NON-SMOKER", LINES[:2])


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("He hasn&#x27;t ever smoked.", "NON-SMOKER"),
        ("He doesn&amp;#39;t smoke.", "NON-SMOKER"),
        (r"He doesn\u2019t smoke.", "NON-SMOKER"),
        ("He doesn''t smoke.", "NON-SMOKER"),
        ("Smoker:\\H\\No\\N\\", "NON-SMOKER"),
        ("\U0001d40d\U0001d428\U0001d427-smoker", "NON-SMOKER"),
        ("Smokes \ud800 daily", "CURRENT SMOKER"),
        ("Angina (<HCC>) Nonsmoker Gout", "NON-SMOKER"),
        ("Tobacco:&nbsp;none", "NON-SMOKER"),
        (r"Tobacco:\tformer", "PAST SMOKER"),
        ("ＮＯＮ－ＳＭＯＫＥＲ", "NON-SMOKER"),
        ("Ex\u2011smoker", "PAST SMOKER"),
        ("\x1b[1mNever\x1b[0m smoker", "NON-SMOKER"),
        ('<content>Tobacco:</content> <content ID="a">never</content>', "NON-SMOKER"),
    ],
)
def test_escapes_and_lookalikes_leave_the_label_alone(classifier, text, label):
    assert classifier.classify_one(text).label == label


def test_they_leave_the_amounts_alone(classifier):
    result = classifier.classify_one("Smokes 1\u20442 ppd for &gt;40\xa0years.")
    assert (result.pack_years_least, result.pack_years_most) == (20, None)


@given(
    st.sampled_from(["Never smoked.", "Quit smoking 9 years ago.", "Uses tobacco daily.", "His aunt smokes."]),
    st.lists(st.tuples(st.integers(0, 30), st.sampled_from("\xad\u200b\u200d\u2060\ufeff")), max_size=4),
)
def test_invisible_characters_change_nothing(classifier, plain, insertions):
    text = plain
    for at, character in insertions:
        text = text[:at] + character + text[at:]
    result, expected = classifier.classify_one(text), classifier.classify_one(plain)
    assert (result.label, result.years_since_quit) == (expected.label, expected.years_since_quit)
    assert Unescaped(result.evidence[0].text).text == plain
