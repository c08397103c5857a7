"""What a negation covers."""

from es_smoke.extract.grammar import NOTHING, Rule

# A negation runs on through a list, until something starts a new clause.
LISTED = "[^CLAUSE_END SUBJECT NEGATION SMOKES SMOKER ADMITS YES PLUS EXCEPT AMOUNT COLON USES STILL quit yet_to_quit IS WAS CLOSE WHO HIS YOU CUT_DOWN cutting_down MANAGED]"
NOUN = "[SMOKE SMOKED SMOKING PRODUCT heading]"
NEGATED = f"[NO NOT WITHOUT DENIES NEVER] {LISTED}* {NOUN} ([JOIN A]+ {NOUN})* [HISTORY DEPENDENCE]?"

RULES = [
    # Negations of something other than the smoking
    Rule(
        "never",
        "SUBJECT AUXILIARY? NEVER AUXILIARY",
        "Said to be a smoker, but he never was",
        left="[TOPIC unanswered] [^quit yet_to_quit relapsed]*",
        right="END | [CLAUSE_END COMMA]",
    ),
    Rule("has_smoked", "NEVER SMOKED", "Never smoked more than five a day", right="[rate count HEAVY]"),
    Rule(NOTHING, "NOT DENIES", "Does not deny smoking"),
    Rule(
        "SMOKES",
        "[NOT NEVER] [SMOKE SMOKES] (IN HIS? HOME | HOME | HEAVY | DAILY | EXCEPT | rate)",
        "Never smokes in the house",
    ),
    Rule("SMOKES", "NOT [AUXILIARY]* SMOKED RECENT", "Has not smoked today"),
    Rule("never", "[SMOKING PRODUCT] IS NOT [^CLAUSE_END]* EVER", "Smoking is not something she has ever done"),
    Rule(
        "former",
        "[BUT COMMA AND] SUBJECT? (DID | FORMER DID | USED_TO | HAS (?=FORMER | IN) | WAS (?=IN HIS | FORMER))",
        "Does not smoke, but she did in college",
        left="[NOT NO DENIES NON] [^NEGATION]* MENTION [^NEGATION TOPIC]*",
        right="END | [IN FORMER BEFORE WHEN FOR BUT BREAK]",
    ),
    Rule("never", "[HAS HAD] SMOKED [NOT NO] PRODUCT", "Has smoked neither cigarettes nor cigars"),
    Rule("SMOKER", "NOT A [HEAVY DAILY] SMOKER", "Not a heavy smoker"),
    Rule("has_smoked", "NOT A [NEVER NON] SMOKER", "Not a never-smoker"),
    Rule("SMOKES", "EXCEPT [FOR A MANNER OF USE OTHER AND]* [PRODUCT SMOKING]", "No habits other than cigarettes"),
    Rule("SMOKES", "[INTEND] [^CLAUSE_END]* WITHOUT A? MENTION", "Cannot go an hour without a cigarette"),
    Rule(
        NOTHING,
        "[NO NOT DENIES] WORD? [SWITCHED INTEND CUT_DOWN cutting_down]",
        "No interest in changing his smoking",
        right="(IN | TO | HIS) [IN TO HIS WORD]* MENTION",
    ),
    Rule("WORD", "NOT IN", "Not on oxygen, prior tobacco abuse"),
    Rule(
        "WORD",
        "[NO WITHOUT DENIES NOT] [^TOPIC CLAUSE_END]*? (AND HAS | COMMA AND HAS | [WITH] (?=A? MANNER* HISTORY))",
        "No diabetes and has a smoking history",
    ),
    Rule("WORD", "[NO DENIES] [^TOPIC CLAUSE_END]* [COMMA AND]", "Denies alcohol, reports tobacco use", right="SAYS"),
    Rule("WORD", "NOT [^TOPIC CLAUSE_END]* [COMMA AND]", "Does not run, does smoke", right="DOES SMOKE"),
    Rule(
        "WORD",
        "[NO WITHOUT] [^TOPIC CLAUSE_END]* JOIN",
        "No alcohol, occasional cigar",
        right="(?<!OR)[MANNER NOW FORMER count]+ MENTION (?![^CLAUSE_END]* OR)",
    ),
    Rule(
        "WORD",
        "[NO WITHOUT] [^TOPIC CLAUSE_END]* JOIN",
        "No alcohol, smoking 10 a day",
        right="MENTION [OPEN COLON FOR]* [AMOUNT span count]",
    ),
    # Never, not now, or simply not
    Rule(
        "never",
        "NEVER (BEEN COMMA)? [RELAPSE ADMITS AUXILIARY A DASH SUBJECT STARTED INTEND MANNER PRODUCT OR OTHER EVER]* [SMOKER SMOKES MENTION]",
        "Has never been a smoker",
    ),
    Rule(
        "never",
        "[NO NOT DENIES] [AUXILIARY HISTORY OF A]* ([NOW FORMER] [JOIN A]+ [NOW FORMER] | EVER | FORMER (?!SMOKER COLON)) "
        + f"{LISTED}* MENTION",
        "Denies current or past smoking",
    ),
    Rule("never", "EVER NON DASH? [SMOKER USER] (OF MENTION)?", "Lifelong non-smoker"),
    Rule(
        "not_now",
        f"[NO NOT DENIES] [A IS]* NOW [A OTHER JOIN USE OF]* MENTION | NOW [AUXILIARY SUBJECT A]* [NO NOT DENIES NON] [A OTHER JOIN]* MENTION",
        "Not currently smoking",
    ),
    Rule(
        "denied",
        "NON DASH? (SMOKER | SMOKING | PRODUCT | USER OF PRODUCT) | [NOT NO DENIES] [AUXILIARY A PATIENT]* (OTHER OR A?)? [SMOKER SMOKES] | NOT PATIENT VERB",
        "Non-smoker",
    ),
    Rule(
        "denied",
        "OR (A? SMOKER | SMOKES | [DOES DID HAS] HE [SMOKE SMOKED USE] PRODUCT?)",
        "Not diabetic, obese or a smoker",
        left="[NOT NON NEVER] [^CLAUSE_END]*",
    ),
    Rule("never", "denied COMMA? OR [A IS HE]* FORMER MENTION", "Not a smoker, nor an ex-smoker"),
    Rule("never", f"NEVER {LISTED}* {NOUN}", "Never had any contact with tobacco"),
    Rule("denied", NEGATED, "Denies alcohol, drugs or tobacco"),
    Rule(
        "denied",
        "[NO DENIES] COLON [^CLAUSE_END COLON REPLY]* [SMOKING PRODUCT]",
        "Pertinent negatives: travel, smoking",
        right="END | JOIN",
    ),
    Rule("denied", "NON USER", "Screened for tobacco and is a non-user", left="MENTION [^OTHER]*"),
    Rule(
        "denied",
        "(DASH | MINUS) PRODUCT",
        "-tob, -EtOH",
        left="[COMMA COLON] | SLASH | START (?=ANY ANY JOIN [DASH PLUS] | MINUS)",
    ),
    Rule(
        "denied",
        "[SMOKING PRODUCT] [JOIN OTHER WORD HISTORY DEPENDENCE USE]* [IS WAS]+ ([DENIES NO NONE] | NOT (?=END | BREAK))",
        "Smoking, gout and asthma were denied",
    ),
    Rule(
        "denied",
        "SUBJECT? [AUXILIARY]* [NOT DENIES NONE NO]",
        "Tobacco: he does not",
        left="heading [SEPARATOR BREAK]+",
        right="(?![WORD INTEND yet_to_quit])",
    ),
    Rule(
        "denied",
        "[SMOKING PRODUCT] [^CLAUSE_END TOPIC]{0,8} (HAS NEVER | SUBJECT HAS NO WORD HISTORY)",
        "Asked about smoking, which she has never done",
        left="START [^QUIT quit FORMER HIS YES]*",
        right="(?![INTEND MANAGED yet_to_quit quit BEEN] [^A])",
    ),
    Rule(
        "never",
        "denied",
        "Does not smoke and never has",
        right="[^BREAK TOPIC]* (NEVER [HAS DID] | EVER | OR FORMER | FORMER OR)",
    ),
    Rule("not_now", "denied", "Not smoking at present", right="IN? NOW"),
    Rule(
        "not_now",
        "NOW [AUXILIARY SUBJECT]* NOT | [AUXILIARY] NOT NOW?",
        "Smoked but does not now",
        left="TOPIC [^NEGATION]* BUT SUBJECT?",
        right="END | [CLAUSE_END COMMA]",
    ),
    Rule(NOTHING, "[yet_to_quit AID] ", "Never smoked; cessation advice not needed", left="[never denied] [^TOPIC]*"),
]
