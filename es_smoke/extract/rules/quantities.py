"""Numbers with their units: how much, how long and when."""

from es_smoke.extract.grammar import NOTHING, Rule

EACH = "([PER A SLASH] count? [DAY WEEK MONTH] | DAILY | WEEKLY)"

RULES = [
    Rule(
        "YES", "YEAR", "Smoker? Y", left="(?<!PACK) [SEPARATOR BOX] BREAK*", right="END | [BREAK COMMA BOX DASH OPEN]"
    ),
    Rule(
        "date",
        "(NUMBER DASH?)? MONTH_NAME (DASH? NUMBER)? [COMMA OF DASH]? CALENDAR | CALENDAR",
        "Quit smoking 5 May 2019",
    ),
    Rule("date", "MONTH_NAME NUMBER?", "Quit smoking in July", left="[IN SINCE LAST QUIT UNTIL]"),
    Rule(
        "NONE",
        "ZERO",
        "Tobacco: 0",
        left="(MENTION USE? | PACK DASH? YEAR) SEPARATOR?",
        right="END | [CLAUSE_END COMMA]",
    ),
    Rule("NO", "ZERO", "0 tobacco, 0 alcohol", right="[PRODUCT SMOKING]"),
    Rule("NUMBER", "ZERO", "Current packs/day: 0.00"),
    Rule("period", "AGE NUMBER [TO DASH UNTIL AND] AGE? NUMBER", "Smoked from age 18 to 40"),
    Rule("count", "NUMBER ((AND A? | [TO DASH OR])? NUMBER)* PLUS?", "Smokes one to one and a half packs"),
    Rule("age", "AGE count | count DASH? YEAR DASH? OLD | AGE", "Smoked until age 40"),
    Rule(NOTHING, "MORE_THAN", "Over 40 pack-years", right="[count A]"),
    Rule(
        "span",
        "YEAR COLON count (?!PACK DASH? YEAR (?!COLON))",
        "Packs/day: 1 Years: 20",
        left="(?<![PACK])(?<!PACK [DASH SLASH])",
    ),
    Rule("pack_years", "count DASH? PACK [DASH SLASH]? YEAR", "30 pack-years"),
    Rule(
        "pack_years",
        "count PACK [PER A] YEAR",
        "A 30 pack per year history",
        left="HISTORY OF | (?=count PACK ANY YEAR MENTION* HISTORY)",
    ),
    Rule(
        "pack_years",
        "PACK [DASH SLASH]? YEAR (OPEN [^CLOSE]* CLOSE (?=SEPARATOR))? [HISTORY MENTION SEPARATOR OF IS WAS OPEN CLOSE WORD LESS_THAN]* count (?![UNIT])",
        "Pack years: 30",
    ),
    Rule("TOBACCO", "PACK [DASH SLASH]? YEAR", "No pack-year history"),
    Rule(
        "rate",
        "(?<!count)(NOW? PACK SLASH DAY | PPD | PACK DAILY | [PACK CIGARETTE] [PER A SLASH] DAY) COLON count (PACK SLASH DAY)?",
        "Packs/day: 0.5",
    ),
    Rule(
        "rate",
        f"""(count [OF A]* | A | (?=PACK DASH? A)) DASH? PACK (AND A count)? CLOSE? (OF WORD? PRODUCT? | PRODUCT)? USE? DASH? {EACH}
          | count A? DASH? PPD | A PPD (?=[SMOKER FOR])""",
        "Half a pack of cigarettes a day",
    ),
    Rule("rate", f"(count | A | FEW) (WEIGHT OF? | WORD)? [CIGARETTE CIGAR TOBACCO] {EACH}", "10 cigarettes daily"),
    Rule("rate", f"count WEIGHT? {EACH} (?!AGO)", "Smokes 20/day", left="MENTION [^OTHER_HABIT BREAK count]{0,5}"),
    Rule("rate", f"count {EACH}", "A 20 a day smoker", right="[SMOKER CIGARETTE]"),
    Rule(
        "rate",
        f"count {EACH}",
        "Was off cigarettes. Now at 15 a day",
        left="TOPIC [^OTHER_HABIT]* [NOW STILL CUT_DOWN RELAPSE] [IN TO]?",
    ),
    Rule("rate", "PACK [PER SLASH] DAY", "Smokes pack/day", left="[VERB LESS_THAN]"),
    Rule("rate", "count [OF A]* PACK", "Half pack of tobacco", right="OF PRODUCT"),
    Rule("rate", "(count [OF A]* | A) PACK", "Smokes two packs", left="MENTION COLON? [^OTHER_HABIT BREAK COLON]{0,4}"),
    Rule("TOBACCO", "PACK [PER SLASH] DAY | CIGARETTE [PER SLASH] DAY", "Packs per day: ___"),
    Rule("other_sense", "PPD | PIPE", "PPD negative"),
    Rule(NOTHING, "[LAST FORMER]", "Quit smoking within the past 12 months", left="LESS_THAN", right="count? UNIT"),
    Rule(
        "SMOKES",
        "STARTED (TO SMOKE | SMOKING PRODUCT?) [count A FEW]+ [DAY WEEK MONTH] [AGO BEFORE]",
        "Started smoking two weeks ago",
    ),
    Rule(
        "span",
        "LESS_THAN UNIT | LESS_THAN? (count [OF A]* | A? FEW | A) WORD? DASH? UNIT (AND (A count | count MONTH))? | UK_SPAN",
        "Smoked for a year and a half",
    ),
    Rule("years_smoked", "YEAR OF? [SMOKED SMOKING] COLON count", "Years smoked: 20"),
    Rule(
        "ago",
        "(span | UNIT | count HOUR) (AGO | [FORMER BEFORE] (?![MENTION HISTORY ENDING SUBJECT]))",
        "Quit smoking years ago",
    ),
    Rule("span", "UNIT", "Smoked for years", left="[FOR IN] LAST? | FORMER"),
    Rule(NOTHING, "[LAST FORMER]", "Smoked for the past 5 years", right="span (?!HISTORY)"),
    Rule("ago", "LAST YEAR", "Quit smoking last year"),
]
