"""Whose smoking a statement is, and what its negation covers, where that depends on the text around it."""

import pytest


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Family History: unremarkable\nTobacco use: daily, 25 pack-years", "CURRENT SMOKER"),
        ("Family history: diabetes in an aunt\nSmokes a pack a day", "CURRENT SMOKER"),
        ("FH: none. Quit smoking 9 years ago.", "PAST SMOKER"),
        ("Family history:\nSmoking status: former", "PAST SMOKER"),
        ("Family history:\nHeavy smoker, died of a stroke", "UNKNOWN"),
        ("Family history:\nMother: stroke\n   smoked 2 ppd\nFather: well", "UNKNOWN"),
        ("Allergies:\n- Latex\n- Chantix", "UNKNOWN"),
        ("Family history\nAn uncle died young. Smoked 2 ppd.", "UNKNOWN"),
        ("Current smoker: ____", "UNKNOWN"),
        ("Non-smoker (no regular medicines)", "NON-SMOKER"),
        ("HERNIA WITHOUT OBSTRUCTION - GOUT - NICOTINE DEPENDENCE - ANEMIA", "CURRENT SMOKER"),
        ("lightsmoker, gout", "CURRENT SMOKER"),
        ("Allergies: none\nSmoker", "CURRENT SMOKER"),
        ("Discharge instructions:\n- No driving\n- No smoking", "UNKNOWN"),
        ("Habits:\n- No alcohol\n- No smoking", "NON-SMOKER"),
        ("She cooks for a large family and does not smoke.", "NON-SMOKER"),
        ("Asthma (mother), ex-smoker", "PAST SMOKER"),
        ("She takes no medicines, nor does she smoke.", "NON-SMOKER"),
        ("He reports prior tobacco use and is negative for hepatitis.", "PAST SMOKER"),
        ("Current tobacco use and exposure status\nNot asked", "UNKNOWN"),
        ("Could not be obtained, incl. smoking.", "UNKNOWN"),
        ("Former smoker, ___ packs a day for ___ years.", "PAST SMOKER"),
        ("Visit codes: J44.9, F17.200", "CURRENT SMOKER"),
        ("Visit codes: F17.220", "UNKNOWN"),
        ("Visit codes: Z72.0 Tobacco use", "CURRENT SMOKER"),
        ("Visit codes: Z87.891", "PAST SMOKER"),
        ("Former smoker\nCigarettes smoked current (pack per day): 0", "PAST SMOKER"),
        ("Packs smoked per day: 0", "NON-SMOKER"),
        ("Tobacco use (cigarettes/day): 0", "NON-SMOKER"),
        ("Cigarettes smoked per day: 0-5", "CURRENT SMOKER"),
        ("Fomrer smokr, deneis alcohol", "PAST SMOKER"),
    ],
)
def test_scope(classifier, text, label):
    assert classifier.classify_one(text).label == label
