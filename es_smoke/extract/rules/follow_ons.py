"""When a line or sentence belongs to the smoking statement before it, or a heading to the one after it."""

# It answers a heading or a question.
ANSWERS = """
    [ANSWER DASH COLON]* [REPLY TOPIC PACK NUMBER] (?! [OTHER_HABIT] | [WORD]+ COLON | (?<=NEGATION) WORD)
  | [^OTHER_HABIT RELATIVE SMOKELESS]{0,3} TOPIC
  | SUBJECT AUXILIARY? NEGATION END
"""

# It is another field of the same form.
FIELDS = """
    [FIELD QUIT_DATE] (?! [^SEPARATOR]* OTHER_HABIT) | PASSIVE EXPOSURE COLON | STARTED COLON
  | NOW? PACK ([SLASH PER] DAY | DASH? YEAR) [SEPARATOR] | YEAR [SINCE SMOKED QUIT COLON] | FORMER MENTION COLON
  | QUESTION? [DID HAS] YOU EVER SEPARATOR | ANSWER REPLY
"""

# It carries on about the smoking, without naming it again.
CARRIES_ON = """
    (?! ANY* [MENTION OTHER_HABIT])
    ( ([^RELATIVE]{0,8} [^RELATIVE WORD IS WAS])? [QUIT QUITTING STOP NO_LONGER RELAPSE CUT_DOWN] (?! [HIS A]? WORD)
    | [SUBJECT AUXILIARY STILL]* ABSTINENT (?! WORD)
    | [^RELATIVE]{0,5} (USED_TO END | STILL DOES | [NONE NOT] [WORD BUT]? SINCE | NEVER [HAS DID] END)
    | [^RELATIVE NEGATION]{0,6} (NUMBER (PPD | PACK | [PER A SLASH] DAY (?!WORD)) | STARTED [IN]? AGE)
    | SUBJECT? HAS WORD? BUT? FOR NUMBER YEAR )
"""

# A heading under which statements are not about the patient's own tobacco.
GOVERNS = "[^SOCIAL_HISTORY MENTION]* [FAMILY_HISTORY GENERIC] [^SOCIAL_HISTORY MENTION]* END"
