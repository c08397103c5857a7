"""Fields and questions that are left with no answer at all."""

from es_smoke.extract.grammar import Rule

NO_VALUE = "[^REPLY count span WHEN AMOUNT never denied now former]"

RULES = [
    # Several names of fields in a row
    Rule(
        "Tobacco: Years quit:",
        left="START (?![^COLON]* [QUIT SUBJECT])",
        match=f"{NO_VALUE}* COLON ({NO_VALUE} | QUIT COLON)* QUIT? COLON",
        right="END",
        becomes="unanswered",
    ),
    # One field or question
    Rule(
        "Smoking status:",
        left="START",
        match="""[^SEPARATOR REPLY never denied]* [heading MENTION] [^SEPARATOR REPLY]{0,3}
            [COLON QUESTION_MARK BREAK]* [COLON QUESTION_MARK]""",
        right="END",
        becomes="unanswered",
    ),
    Rule(
        "Current smoker?",
        left="START",
        match="[NOW FORMER] MENTION (OPEN BLANK CLOSE)? [QUESTION_MARK COLON] BLANK?",
        right="END",
        becomes="unanswered",
    ),
    # The header row of a table
    Rule(
        "Tobacco status\tSource\tOnset",
        left="(?=ANY* STARTED)",
        match="heading (COLON [^REPLY COLON count date]+)+",
        right="END",
        becomes="unanswered",
    ),
]
