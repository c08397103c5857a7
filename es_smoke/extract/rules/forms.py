"""Fields, questions and check boxes, and what they leave unanswered."""

from es_smoke.extract.grammar import NOTHING, Rule

LABEL = "[^SEPARATOR CLAUSE_END COMMA BOX]{0,10}"  # the other words of a field's name
THEN = "[SEPARATOR BREAK OPEN CLOSE ANSWER]{1,8} (PATIENT COLON (WORD COMMA)? | SUBJECT (?=DENIES))?"
DONE = "(?=END | [CLAUSE_END COMMA SEPARATOR CLOSE OPEN SLASH FOR count date OTHER USED USE EVER])"

RULES = [
    Rule(
        NOTHING,
        "BREAK [FIELD IF] [^BREAK]* SEPARATOR [UNKNOWN BLANK]",
        "Never smoked. If you quit: N/A",
        right="END | BREAK",
    ),
    Rule(
        "unanswered",
        "[^TOPIC]* TOPIC [^SEMICOLON BREAK]* ERROR [^SEMICOLON BREAK NEGATION]*",
        "Tobacco use (entered in error)",
        left="START",
    ),
    Rule("unanswered", "ERROR [^CLAUSE_END NEGATION COLON]* TOPIC", "Incorrectly listed as a smoker"),
    Rule(
        "hearsay",
        "RECORD [^CLAUSE_END TOPIC]* [NOW DAILY]* TOPIC+",
        "Chart says smoker, but she has never smoked",
        right="[^TOPIC]* [CLAUSE_END QUESTION_MARK] [^TOPIC]* TOPIC",
    ),
    Rule("hearsay", "RECORD", "The referral letter calls him a smoker", right="[^CLAUSE_END]* TOPIC"),
    Rule("hearsay", "COLON date COLON date", "Every day smoker\t1990\t2009", left="[SMOKER SMOKES] DAILY?"),
    Rule("corrected", "CORRECTION", "Addendum: never smoked"),
    # Check boxes: before their words, or else after them.
    Rule(
        "BLANK",
        "(?=[^COMMA]* FORMER) [NEVER FORMER NOW] (SLASH [NEVER FORMER NOW]){2,} | DASH DASH",
        "Smoking: never / former / current",
        left="SEPARATOR",
    ),
    Rule("UNTICKED", "BLANK", "___ I smoke now", left="START | BREAK"),
    Rule("UNTICKED", "BLANK", "Smoker? ___ yes _x_ no", left="(?=ANY* TICKED) | TICKED [^BOX]*", right="REPLY"),
    Rule("NO", "YES UNTICKED NO TICKED", "Yes [ ] No [x] Smoking", left="(?<!BOX)"),
    Rule("YES", "YES TICKED NO UNTICKED", "Yes [x] No [ ] Smoking", left="(?<!BOX)"),
    Rule(
        "unticked",
        "[^BOX SEPARATOR]+ UNTICKED",
        "Smoking: never [ ] former [x]",
        left="(?<=[SEPARATOR BOX])",
        right="(ANY* BOX)? END",
    ),
    Rule("unticked", "[^BOX]+ UNTICKED", "Smoker [ ]", left="START", right="END"),
    Rule("unticked", "UNTICKED [^BOX BREAK]*", "[ ] Current smoker"),
    Rule("COLON", "SEPARATOR? unticked* TICKED", "Smoker (x) Yes ( ) No", left="MENTION STATUS?", right="REPLY"),
    Rule("YES", "TICKED", "Smoker [x]", left="MENTION COLON?", right="END"),
    Rule(
        "BLANK",
        "(BREAK? unticked)+",
        "Smoking: [ ] Never [ ] Former",
        left="START [^TICKED]* MENTION STATUS? SEPARATOR?",
        right="END",
    ),
    Rule(NOTHING, "unticked+", "Smoking: [x] Never [ ] Former", left="[^unticked]"),
    Rule(NOTHING, "TICKED", "[x] Never smoked"),
    # The label of a field says what it asks, not what is so.
    Rule(
        "heading",
        "TOBACCO COLON",
        "Never smoker Tobacco Use:.",
        left="[REPLY rate CLOSE SMOKER CIGARETTE]",
        right="END",
    ),
    Rule(NOTHING, "OPEN [^CLOSE]* COLON [^CLOSE]* CLOSE", "Smoking (1 = yes, 2 = no): 2", right="COLON"),
    Rule(
        "heading",
        "(NOW [AND SLASH] FORMER | FORMER [AND SLASH] NOW) MENTION",
        "Past and present smoking: none",
        right="COLON",
    ),
    Rule(
        "heading", "[NOW FORMER]? MENTION+ STATUS+ | STATUS OF MENTION", "Current smoking status", right="(?!UNKNOWN)"
    ),
    Rule("heading", "MENTION+ STATUS+", "Smoking status unknown"),
    Rule(
        NOTHING,
        "FIELD [^TOPIC BREAK SEMICOLON count span date ago]*",
        "Smoker. Ready to quit: No",
        right="END | [BREAK SEMICOLON]",
    ),
    Rule(
        NOTHING,
        "[QUIT_DATE] SEPARATOR* [UNKNOWN BLANK NONE]?",
        "Smoker; Quit date: N/A",
        left="(?<![A INTEND MENTION HIS])",
        right="END | [BREAK SEMICOLON]",
    ),
    Rule(
        "unclear_if_now",
        "[NOW STILL] [OR WORD FORMER]* [STATUS heading MENTION FORMER] [^CLAUSE_END COMMA]{0,3} UNKNOWN",
        "Smoker, current status unknown",
    ),
    Rule(
        "unclear_if_now",
        "UNKNOWN [^CLAUSE_END]* [WHETHER IF] [^CLAUSE_END EVER]* [STILL NOW QUIT] [^CLAUSE_END]*",
        "Smoked; unclear whether he still does",
    ),
    Rule(
        "unclear_if_now",
        "UNKNOWN [WHETHER IF] [^CLAUSE_END MENTION]*",
        "Has smoked, but unclear if that is over",
        left="TOPIC [^UNKNOWN]*",
        right="END | CLAUSE_END",
    ),
    Rule(
        "unanswered",
        "(heading SEPARATOR* BREAK?)? UNKNOWN [^CLAUSE_END COMMA EXCEPT]* [MENTION heading]+ [^CLAUSE_END COMMA]*",
        "Smoking status: unknown if ever smoked",
    ),
    Rule("unanswered", "[A IS] BLANK MENTION", "Patient is a {status} smoker"),
    Rule("unanswered", "MENTION CESSATION COLON", "Tobacco cessation:", left="START", right="BREAK* END"),
    Rule(
        "unanswered",
        f"{LABEL} (?<![NEVER FORMER NOW MANNER NON])[MENTION heading] {LABEL} {THEN} PATIENT? [UNKNOWN BLANK] [^BREAK SEMICOLON TOPIC]*",
        "Tobacco use: not on file",
    ),
    Rule(
        "unanswered",
        "[MENTION heading] [HISTORY USE STATUS JOIN OTHER AUXILIARY WORD]{0,6} (?<!AND) [UNKNOWN BLANK]",
        "Smoking history was not documented",
        left="(?<![NEGATION FORMER A QUIT MANNER OF YES])",
    ),
    Rule("unanswered", "heading [SEPARATOR]+ INTEND", "Smoking status: refused", right="END"),
    # A question, answered no.
    Rule("denied", f"NON SMOKER {THEN} YES", "Non-smoker: yes"),
    Rule("SMOKER", f"NON SMOKER {THEN} NO", "Non-smoker: no"),
    Rule(
        "denied",
        "(WHETHER SUBJECT [AUXILIARY EVER]* | INTEND) MENTION [COMMA SUBJECT]* SAYS [NO NEVER]",
        "Asked whether he smokes, he said no",
    ),
    Rule("YES", "HE [DOES IS]", "Do you smoke? I do", left=f"MENTION [^BREAK]* {THEN}", right="END | [COMMA BREAK]"),
    Rule(
        "heading",
        "YOU [^QUESTION_MARK]* MENTION [^QUESTION_MARK]* YOU",
        "You do not smoke, do you? Yes",
        right="QUESTION_MARK",
    ),
    Rule(
        "never",
        f"[EVER FORMER] {LABEL} MENTION [^SEPARATOR CLAUSE_END]* {THEN} [NO NONE DENIES] {DONE}",
        "Ever smoked? No",
    ),
    Rule("never", f"MENTION {LABEL} [EVER FORMER] {LABEL} {THEN} [NO NONE DENIES] {DONE}", "Smoked in the past? No"),
    Rule(
        "not_now",
        f"([NOW STILL] {LABEL} MENTION (COMMA OR {LABEL})? | MENTION {LABEL} [NOW span RECENT]) {LABEL} {THEN} [NO NONE DENIES] {DONE}",
        "Current smoker: no",
    ),
    Rule(
        "never",
        f"[MENTION heading] {LABEL} {THEN} (NEVER [USED SMOKER SMOKED AUXILIARY]* | NO FORMER? HISTORY) {DONE}",
        "Tobacco: never used",
        left="(?<![PASSIVE])(?![MENTION]+ EXPOSURE)",
    ),
    Rule(
        "denied",
        f"[MENTION heading] {LABEL} {THEN} ([NO NONE DENIES MINUS] | NON USER?) {DONE}",
        "Tobacco: none",
        left="(?<![FORMER QUIT NOW MANNER])(?![MENTION heading] [^SEPARATOR]* [ENDING SWITCHED])",
    ),
    Rule(NOTHING, "NOW", "Current tobacco non-user", right="PRODUCT? NON"),
    Rule("denied", "PRODUCT NON USER", "Tobacco non-user"),
    Rule(
        "denied",
        "[MENTION heading] [HISTORY IS WAS COMMA]? [IS WAS]? ([NONE DENIES MINUS] | NO EVER? (?!FOR) | DASH (?=END | COMMA))",
        "Smoking denied",
        left="(?<![FORMER QUIT NOW MANNER A])",
        right="END | [CLAUSE_END COMMA CLOSE] | OTHER [NONE NO]",
    ),
    Rule(
        "never",
        "[PRODUCT heading SMOKING] [BREAK COMMA]? NEVER [USED SMOKER]?",
        "Smoking status never",
        right="END | [CLAUSE_END COMMA CLOSE OPEN] | (?<=USED)",
    ),
    Rule("not_now", f"[MENTION heading] {THEN} [NOT NONE NO DENIES] NOW", "Tobacco: not currently"),
    # A question, answered yes.
    Rule("quit", f"DID YOU [STOP QUIT] MENTION? {THEN}", "When did you quit smoking? 9 years ago", right="[WHEN]"),
    Rule("QUIT", f"QUIT MENTION {THEN} YES", "Stopped smoking? Yes"),
    Rule("now", f"MENTION {LABEL} span {THEN} YES", "Smoked in the past year: yes"),
    Rule(
        "has_smoked",
        f"(EVER {LABEL} MENTION [JOIN A MENTION]* | MENTION {LABEL} EVER | HISTORY OF? MENTION | MENTION HISTORY | NOW OR FORMER MENTION) {LABEL} {THEN} YES",
        "Have you ever smoked? Yes",
    ),
    Rule("former", f"(FORMER {LABEL} MENTION | MENTION {LABEL} FORMER) {LABEL} {THEN} YES", "Former smoker: yes"),
    Rule(
        "now",
        f"[MENTION heading] {LABEL} {THEN} YES",
        "Do you smoke? Yes",
        left="(?<![PASSIVE])(?<!WORD FOR)(?![MENTION]+ (EXPOSURE | IN HIS? HOME))",
        right="(?![^BREAK]* [QUIT FORMER UNTIL] | ANY* QUIT)",
    ),
    # Any other answer speaks for itself.
    Rule(
        "heading",
        "[DOES HAS IS DID] YOU [^SEPARATOR ENDING]* MENTION [^SEPARATOR]*",
        "Do you smoke? Former smoker",
        left="(?<!FIELD)",
        right="SEPARATOR",
    ),
    Rule(
        "heading",
        "[SMOKING PRODUCT SMOKER] (SLASH MENTION)* HISTORY?",
        "Tobacco history: quit",
        left="START | [CLAUSE_END COLON COMMA]",
        right="[COLON QUESTION_MARK] (?![count]* END) | [DASH BREAK] [REPLY TOPIC heading never denied unanswered]",
    ),
    Rule(
        "unanswered",
        "[^REPLY count span WHEN AMOUNT never denied now former]* COLON ([^REPLY count span WHEN AMOUNT never denied now former] | QUIT COLON)* (COLON | QUIT COLON)",
        "Tobacco: Years quit:",
        left="START (?![^COLON]* [QUIT SUBJECT])",
        right="END",
    ),
    Rule(
        "unanswered",
        "[^SEPARATOR REPLY never denied]* [heading MENTION] [^SEPARATOR REPLY]{0,3} [COLON QUESTION_MARK BREAK]* [COLON QUESTION_MARK]",
        "Smoking status:",
        left="START",
        right="END",
    ),
    Rule("unanswered", "[NOW FORMER] MENTION QUESTION_MARK", "Current smoker?", left="START", right="END"),
    Rule(
        "unanswered",
        "heading (COLON [^REPLY COLON count date]+)+",
        "Smoking status\tCode\tStart date",
        left="(?=ANY* STARTED)",
        right="END",
    ),
]
