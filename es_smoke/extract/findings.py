"""The findings that become a statement's terms."""

DENIALS = frozenset({"never", "denied", "not_now"})

# The patient has to do with tobacco.
USES = frozenset(
    {"smokes", "smoker", "smoked", "smoked_for", "has_smoked", "uses", "admits", "cigars", "dependence", "aid"}
    | {"rate", "pack_years", "years_smoked"}
)

# These count only beside a mention of the patient's own tobacco.
MODIFIERS = frozenset({"now", "former", "history", "quit", "relapsed", "yet_to_quit", "cutting_down", "unclear_if_now"})

# A tobacco word, and nothing said of it.
BARE = frozenset({"listed", "heading", "mentioned"})

# Where there is no denial, use or modifier, the first of these describes the statement.
ASIDES = (
    *("unanswered", "unticked", "exposure", "other_person", "for_anyone"),
    *("listed", "heading", "other_sense", "mentioned"),
)

# A finding makes these others redundant. Keeping them would only make like statements look unlike.
_AMOUNT_OR_PAST = (USES - {"smokes", "aid"}) | {"history"}
IMPLIED = (
    ("relapsed", USES | {"history", "former", "quit", "now", "cutting_down"}),
    ("quit", _AMOUNT_OR_PAST | {"former", "denied", "not_now", "cutting_down", "aid"}),
    ("unclear_if_now", USES | {"history"}),
    ("now", USES | {"history", "cutting_down"}),
    ("smokes", _AMOUNT_OR_PAST | {"cutting_down", "aid"}),
    ("former", _AMOUNT_OR_PAST | {"not_now"}),
    ("yet_to_quit", _AMOUNT_OR_PAST | {"cutting_down", "aid"}),
    ("cutting_down", _AMOUNT_OR_PAST),
    ("never", {"denied", "not_now", "uses", "history"}),
    ("denied", {"uses"}),
    ("history", {"uses", "admits"}),
    ("pack_years", {"uses"}),
    ("admits", {"uses"}),
)
