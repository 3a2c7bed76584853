"""The paper's person controls, as an editor wants them: the narrator's "I" in the third person."""

_PLURAL = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_SINGULAR = ("i", "me", "my", "mine", "myself")

#: For each narrator, what each first-person pronoun becomes.
NARRATORS = {
    forms[0]: dict(zip(_SINGULAR, forms, strict=True)) | _PLURAL
    for forms in map(
        str.split, ("she her her hers herself", "he him his his himself", "they them their theirs themselves")
    )
}
FIRST_PERSON = frozenset({*_SINGULAR, *_PLURAL})
