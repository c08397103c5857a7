import datetime

import pytest

from es_smoke import Note

DAY = datetime.date(2025, 6, 30)


@pytest.mark.parametrize(
    ("text", "pack_years"),
    [
        ("A 37 pack-year smoker.", 37),
        ("Tobacco: 20-30 pk-yrs", 25),
        ("More than forty-five pack years.", 45),
        ("Pack years: 17.50", 17.5),
        ("Smokes 1-1/2 packs a day and has for 12 years.", 18),
        ("Smokes one and a half packs daily x 10 yrs", 15),
        ("Smokes one to one and a half packs daily x 8 yrs", 10),
        ("Smokes one-half pack per day for 14 years.", 7),
        ("Smokes a half a pack a day for 14 years.", 7),
        ("Smokes two and a quarter packs a day for 4 years.", 9),
        ("Smoked 5/day for 16 years.", 4),
        ("Smokes a pack every 2 days, for 30 years.", 15),
        ("Smoked 3 ppd for 4 years and then 1 ppd for 9 years.", 21),
        ("Smoked 2 ppd from 1961 to 1972.", 22),
        ("Smoking status: Former\nPacks/day: 0.75\nYears: 8.00", 6),
        ("Smokes 1 ppd.", None),
        ("Has smoked for 31 years.", None),
        ("Smoked 2 ppd for many years.", None),
        ("Asthmatic for 19 years, smokes 1 ppd.", None),
        ("Smokes 3 cigars a day for 20 years.", None),
        ("Smokes 50 g a week for 20 years.", None),
        ("Her uncle had 70 pack-years.", None),
    ],
)
def test_pack_years(classifier, text, pack_years):
    assert classifier.classify_one(text).pack_years == pack_years


@pytest.mark.parametrize(
    ("text", "date", "label", "years"),
    [
        ("Gave up smoking 7 years ago.", None, "PAST SMOKER", 7),
        ("Gave up smoking 12 months ago.", None, "PAST SMOKER", 1),
        ("Gave up smoking 11 months ago.", None, "CURRENT SMOKER", 0.92),
        ("Gave up smoking a year and a half ago.", None, "PAST SMOKER", 1.5),
        ("Gave up smoking 1 year and 3 months ago.", None, "PAST SMOKER", 1.25),
        ("Gave up smoking 4-6 years ago.", None, "PAST SMOKER", 5),
        ("Off cigs 9/12.", None, "CURRENT SMOKER", 0.75),
        ("Gave up smoking several weeks ago.", None, "CURRENT SMOKER", None),
        ("Gave up smoking under a year ago.", None, "CURRENT SMOKER", None),
        ("Gave up smoking many years ago.", None, "PAST SMOKER", None),
        ("Gave up smoking in 2025.", None, "PAST SMOKER", None),
        ("Gave up smoking in 2025.", DAY, "CURRENT SMOKER", 0),
        ("Gave up smoking in 2015.", DAY, "PAST SMOKER", 10),
        ("Gave up smoking in the 1990s.", DAY, "PAST SMOKER", None),
        ("Gave up smoking 2024-12-30.", DAY, "CURRENT SMOKER", 0.5),
        ("Gave up smoking 30/12/2024.", DAY, "CURRENT SMOKER", 0.5),
        ("Gave up smoking on June 29, 2024.", DAY, "PAST SMOKER", 1),
        ("Gave up smoking in March.", DAY, "CURRENT SMOKER", 0.29),
        ("Smoker. Quit date: 7/15/2025", DAY, "CURRENT SMOKER", None),
        ("Gave up smoking 9 years ago but restarted.", None, "CURRENT SMOKER", None),
    ],
)
def test_the_time_since_quitting(classifier, text, date, label, years):
    result = classifier.classify_one(Note(text, date=date))
    assert (result.label, result.years_since_quit) == (label, years)


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("Smokes every day.", "daily"),
        ("Occasional smoker.", "occasional"),
        ("Smoker.", None),
        ("Quit smoking last week.", "quit"),
        ("Never smoked.", "never"),
        ("Does not smoke.", None),
        ("Breathes second-hand smoke.", "second-hand"),
    ],
)
def test_the_detail_claims_no_more_than_the_note(classifier, text, detail):
    assert classifier.classify_one(text).detail == detail
