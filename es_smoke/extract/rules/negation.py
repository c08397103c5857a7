"""Negations that do not simply deny the smoking beside them."""

from es_smoke.extract.grammar import NOTHING, Rule

OTHER_ITEMS = "[^TOPIC CLAUSE_END]*"

RULES = [
    # The negation takes back what was just said.
    Rule(
        "Said to be a smoker, but he never was",
        left="[TOPIC unanswered] [^quit yet_to_quit relapsed]*",
        match="SUBJECT AUXILIARY? NEVER AUXILIARY",
        right="END | PAUSE",
        becomes="taken_back",
    ),
    # It covers only an amount, a place or a day, or it is itself negated.
    Rule("Never smoked more than five a day", match="NEVER SMOKED", right="[rate count HEAVY]", becomes="has_smoked"),
    Rule(
        "Does not smoke indoors",
        match="[NOT NEVER] [SMOKE SMOKES] (IN HIS? HOME | [HOME HEAVY DAILY EXCEPT rate])",
        becomes="SMOKES",
    ),
    # A later word settles whether the patient ever smoked.
    Rule(
        "Does not smoke, but she did in college",
        left="[NOT NO DENIES NON] [^NEGATION]* MENTION [^NEGATION TOPIC]*",
        match="[BUT COMMA AND] SUBJECT? (FORMER? DID | USED_TO | HAS (?=[FORMER IN]) | WAS (?=IN HIS | FORMER))",
        right="END | [IN FORMER BEFORE WHEN FOR BUT BREAK]",
        becomes="former",
    ),
    # The negation implies smoking.
    Rule(
        "No habits other than cigarettes",
        match="EXCEPT [FOR A MANNER OF USE habit AND]* [PRODUCT SMOKING]",
        becomes="SMOKES",
    ),
    Rule("Cannot go an hour without a cigarette", match="INTEND [^CLAUSE_END]* WITHOUT A? MENTION", becomes="SMOKES"),
    Rule(
        "No change in smoking habits",
        match="[NO NOT DENIES] WORD? [SWITCHED INTEND CUT_DOWN cutting_down]",
        right="[IN TO HIS] [IN TO HIS WORD]* MENTION",
        becomes=NOTHING,
    ),
    # The negation is of something else, and ends before the smoking.
    Rule("Not on oxygen, prior tobacco abuse", match="NOT IN", becomes="WORD"),
    Rule(
        "No diabetes and has a smoking history",
        match="[NO WITHOUT DENIES NOT] [^TOPIC CLAUSE_END]*? ([AND COMMA] (?=[HAS HAD]) | WITH (?=A? MANNER* HISTORY))",
        becomes="WORD",
    ),
    Rule(
        "Denies alcohol, reports tobacco use",
        match=f"[NO NOT DENIES] {OTHER_ITEMS} [COMMA AND]",
        right="SAYS | DOES SMOKE",
        becomes="WORD",
    ),
    Rule(
        "Migraine without aura, smoking",
        match="WITHOUT WORD [^PAUSE DASH TOPIC]*",
        right="DASH | COMMA (?![^CLAUSE_END]* OR)",
        becomes="WORD",
    ),
    Rule(
        "No alcohol, occasional cigar",
        match=f"[NO WITHOUT] {OTHER_ITEMS} [COMMA AND SLASH]",
        right="([MANNER NOW FORMER count]+ | [DOES HAS]* HISTORY OF?) MENTION (?![^CLAUSE_END]* OR)",
        becomes="WORD",
    ),
    Rule(
        "No alcohol, smoking 10 a day",
        match=f"[NO WITHOUT] {OTHER_ITEMS} JOIN",
        right="MENTION [OPEN COLON FOR]* [AMOUNT span count]",
        becomes="WORD",
    ),
]
