"""The controls (Gero et al. 2019, Table 3). `own.py` adds a researcher's own to them."""

from dataclasses import dataclass
from functools import cached_property

from fairseq_styleeq.errors import unknown_name


@dataclass(frozen=True)
class Control:
    """One thing that is counted in a sentence, in one of four ways.

    It counts the tokens among its `words`, or adds up the controls that are its `parts`, or counts the nodes
    with its `label` in the constituency tree. An own control with none of these is counted by a function.
    """

    name: str
    group: str
    description: str
    example: str
    words: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    label: str = ""


def _listed(name: str, group: str, description: str, words: str) -> Control:
    listed = tuple(words.split())
    return Control(name, group, description, " ".join(listed[:5]), words=listed)


CONTROLS = (
    Control("s", "clauses", "clauses", "[she left] and [he stayed]", label="S"),
    Control("sbar", "clauses", "dependent clauses", "he stayed [because she left]", label="SBAR"),
    Control("advp", "clauses", "adverb phrases", "she left [very quietly]", label="ADVP"),
    Control("frag", "clauses", "fragments", "[Not a sound.]", label="FRAG"),
    _listed("conjunction", "joints", "conjunctions", "and or nor but so yet"),
    _listed("determiner", "small words", "determiners", "a an the this that some"),
    _listed(
        "third_neutral",
        "pronouns",
        "neutral third-person pronouns",
        "they their theirs them themselves it its itself",
    ),
    _listed("third_female", "pronouns", "female pronouns", "she her hers herself"),
    _listed("third_male", "pronouns", "male pronouns", "he him his himself"),
    _listed(
        "first_person", "pronouns", "first-person pronouns", "i me mine my myself we us our ours ourselves"
    ),
    _listed(
        "second_person",
        "pronouns",
        "second-person pronouns",
        "you your yours yourself yourselves thou thee thy thine ye",
    ),
    Control(
        "third_person",
        "pronouns",
        "all third-person pronouns",
        "they she he it",
        parts=("third_neutral", "third_female", "third_male"),
    ),
    _listed(
        "helper_verb",
        "small words",
        "helper verbs",
        "be is am are was were can could dare do have has may might must should will would had "
        "'ll 'd 'm 're 've ca wo",
    ),
    _listed("negation", "small words", "negations", "no not n't"),
    _listed(
        "simple_preposition",
        "prepositions",
        "simple prepositions",
        "about after as astride before beyond by despite during except for from into notwithstanding of off "
        "out past per sans since than through throughout till to unlike until versus via with within without",
    ),
    _listed(
        "position_preposition",
        "prepositions",
        "prepositions of position",
        "aboard above across against along alongside amid among around at atop behind below beneath beside "
        "besides between down in inside near on onto opposite outside over toward towards under underneath "
        "up upon",
    ),
    _listed("punctuation", "joints", "punctuation marks inside the sentence", ", ; : -- ("),
)

#: These are not the paper's, and `controls/shape.py` counts them.
SHAPE_CONTROLS = (
    Control("words", "shape", "words in the longest sentence", "a long sentence is split"),
    Control("passive", "shape", "verbs in the passive", "it [was written] by her"),
)


@dataclass(frozen=True)
class ControlSet:
    """The controls of one data set or model: the paper's, and after them any of its `own`."""

    own: tuple[Control, ...] = ()

    @cached_property
    def all(self) -> tuple[Control, ...]:
        return (*CONTROLS, *self.own)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(control.name for control in self.all)

    @cached_property
    def listed(self) -> dict[str, str]:
        """Each listed word with the name of the control whose list it is on."""
        return {word: control.name for control in self.all for word in control.words}

    @property
    def functions(self) -> list[str]:
        """The names of the controls that a function counts."""
        return [control.name for control in self.own if not control.words]


BUILT_IN = ControlSet()
NAMES = BUILT_IN.names
LISTED = BUILT_IN.listed
SHAPE_NAMES = frozenset(control.name for control in SHAPE_CONTROLS)
#: The controls that need a parser, and those that word lists settle.
PARSE_CONTROLS = tuple(control for control in CONTROLS if control.label)
WORD_CONTROLS = tuple(control for control in CONTROLS if not control.label)
PARSE_NAMES = frozenset(control.name for control in PARSE_CONTROLS)


def find_control(name: str, controls: ControlSet = BUILT_IN) -> Control:
    """The control called `name`, in any letter case."""
    by_name = {control.name: control for control in (*controls.all, *SHAPE_CONTROLS)}
    if name.lower() not in by_name:
        raise unknown_name("control", name, by_name)
    return by_name[name.lower()]


def describe_controls(controls: ControlSet = BUILT_IN) -> dict[str, list[str]]:
    """What each control counts, as sidecars, checkpoints and bundles record it. A function gets no words."""
    return {each.name: [each.label] if each.label else [*each.words, *each.parts] for each in controls.all}
