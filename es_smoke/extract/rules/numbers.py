"""Dates, ages and numbers."""

from es_smoke.extract.grammar import NOTHING, Rule

RULES = [
    # A lone "Y" is an answer, not a year.
    Rule(
        "Smoker? Y",
        left="(?<!PACK) [SEPARATOR BOX] BREAK*",
        match="YEAR",
        right="END | [PAUSE BOX DASH OPEN OTHER_HABIT] | WORD+ COLON",
        becomes="YES",
    ),
    # Dates
    Rule(
        "Quit smoking 5 May 2019",
        match="(NUMBER DASH?)? MONTH_NAME (DASH? NUMBER)? [COMMA OF DASH]? CALENDAR | CALENDAR",
        becomes="date",
    ),
    Rule("Quit smoking in July", left="[IN SINCE LAST QUIT UNTIL]", match="MONTH_NAME NUMBER?", becomes="date"),
    # Zero is a denial, unless it is a measurement.
    Rule(
        "Tobacco: 0",
        left="(MENTION USE? | PACK DASH? YEAR) SEPARATOR?",
        match="ZERO",
        right="END | PAUSE",
        becomes="NONE",
    ),
    Rule("0 tobacco, 0 alcohol", match="ZERO", right="[PRODUCT SMOKING]", becomes="NO"),
    Rule("PPD: 0.0", match="ZERO", becomes="NUMBER"),
    # A count is a whole figure, with its fraction or its range.
    Rule("Smoked from age 18 to 40", match="AGE NUMBER [TO DASH UNTIL AND] AGE? NUMBER", becomes="period"),
    Rule("Smokes two or three packs", match="NUMBER ((AND A? | [TO DASH OR])? NUMBER)* PLUS?", becomes="count"),
    Rule("A non-smoking 52-year-old", match="AGE count | count DASH? YEAR DASH? OLD | AGE", becomes="age"),
    Rule("Smoked for over 40 years", match="[MORE_THAN AT_MOST]", right="[count A]", becomes=NOTHING),
]
