"""Tobacco words that mean something else."""

from es_smoke.extract.grammar import Rule

RULES = [
    Rule("other_sense", "OTHER_SENSE", "Working smoke alarms"),
    Rule("other_sense", "VERB [OR AND]? WORD? FOOD | FOOD SMOKER", "Eats smoked salmon"),
    Rule("other_sense", "SMOKED", "Eats smoked, salted and pickled foods", right="[JOIN WORD]+ FOOD"),
    Rule(
        "other_sense",
        "SMOKE",
        "Wheezy from wildfire smoke",
        left="FIRE ([^CLAUSE_END SUBJECT NOT PASSIVE]* [^TO DOES NOT NEVER PASSIVE PRODUCT OR YOU CLAUSE_END SUBJECT])?",
    ),
    Rule(
        "other_sense",
        "SMOKE",
        "Smoke in the left atrium",
        left="(?<![TO DOES NOT PASSIVE OR YOU])",
        right="[^CLAUSE_END COMMA]* FIRE",
    ),
    Rule("other_sense", "SMOKE", "No thrombus or smoke on echo", right="IN WORD? FIRE"),
    Rule(
        "other_sense",
        "SMOKE",
        "The atrium is without clot or smoke",
        left="FIRE [^SUBJECT BREAK]* [NO WITHOUT] WORD+ OR",
    ),
    Rule("other_sense", "SMOKES", "A stove that smokes", left="FIRE"),
    Rule("other_sense", "PRODUCT SMOKE", "Keeps smelling cigarette smoke", left="FIRE OF?"),
    Rule(
        "other_sense",
        "SMOKER | [WAS IS STARTED]? SMOKING | STARTED TO SMOKE",
        "Burned on a barbecue smoker",
        left="FIRE",
    ),
    Rule(
        "other_sense",
        "PACK [^MENTION]*",
        "Ice, 3 packs a day",
        left="START [^MENTION]* PACKAGED [^MENTION]*",
        right="END",
    ),
    Rule(
        "other_sense",
        "PACK",
        "Two packs a day of gum",
        right="[PER A DAY DAILY SLASH]* OF? [PACKAGED HABIT] (?!COLON)",
        left="(?<!OF)",
    ),
    Rule(
        "other_sense",
        "PACK",
        "EtOH 6 pack/day",
        left="HABIT [COLON A OPEN]* NUMBER DASH?",
        right="(?![DASH]? YEAR | OF? PRODUCT)",
    ),
    Rule("other_sense", "PPD", "Down to 2 PPD; pads are only damp", right="[^MENTION BREAK]* PACKAGED [^MENTION]* END"),
    Rule(
        "other_sense",
        "[PRODUCT SMOKING]+ CESSATION?",
        "Works at a cigarette plant",
        left="JOB [A COLON WORD]{0,3}",
        right="WORD | END",
    ),
    Rule("other_sense", "PPD", "Two-step PPD", left="TEST"),
    Rule(
        "CIGAR",
        "PIPE",
        "Smokes a pipe",
        left="(VERB | [CIGARETTE CIGAR] JOIN+ | [QUIT ADMITS] | HIS | FIELD COLON?) [A MANNER]*",
    ),
    Rule(
        "CIGAR",
        "PIPE",
        "Pipe smoker",
        left="(?<!DRUG)",
        right="[SMOKER SMOKING] | COLON REPLY | JOIN+ [CIGARETTE CIGAR]",
    ),
    Rule("WORD", "[FIRE FOOD PACKAGED TEST JOB]", "Smoker, stopped her nasal spray"),
]
