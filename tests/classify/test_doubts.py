import pytest

from es_smoke.classify.doubts import NOT_ENGLISH


@pytest.mark.parametrize(
    "text", ["Es fumadora.", "N'a pas fumé.", "Ehemaliger Raucher, 20 py.", "Nunca fumou.", "Non fumatore."]
)
def test_tobacco_in_another_language_gets_a_reason(classifier, text):
    result = classifier.classify_one(text)
    assert (result.label, result.review) == ("UNKNOWN", NOT_ENGLISH)


@pytest.mark.parametrize("text", ["Metal fume fever.", "Ferrous fumarate daily.", "Never smoked.", "Smokes 1 ppd."])
def test_plain_english_gets_none(classifier, text):
    assert classifier.classify_one(text).review is None


@pytest.mark.parametrize("other", ["Smokes 1 ppd.", "A 40 pack-year history.", "Ex-smoker, quit in 2015."])
def test_statements_that_disagree_get_one(classifier, other):
    assert classifier.classify_one(f"Never smoked.\n\n{other}").review == "its statements disagree"


def test_wording_that_the_examples_cannot_place_gets_one(classifier):
    assert classifier.classify_one("Tobacco zorbled.").review
