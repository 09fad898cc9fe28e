"""The task file: labels, placeholders, personas, goals, rules and the training recipe."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeFloat, field_validator, model_validator

from missa.errors import unknown

FORMAT = 1

GENERAL_INTENTS = (
    "open_question",
    "yes_no_question",
    "positive_answer",
    "negative_answer",
    "responsive_statement",
    "nonresponsive_statement",
)
SOCIAL_INTENTS = ("greeting", "thanking", "respond_to_thank", "apology", "closing", "hold")
NO_SLOT = "others"


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
Pattern = Annotated[str, AfterValidator(_compiles)]
Line = Annotated[str, Field(min_length=1, max_length=600)]
Choices = Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1)]
Draw = Literal[
    "phone", "email", "address", "town", "zip", "age", "birth_date", "ssn", "bank",
    "card_num", "card_last4", "card_date", "card_cvs",
]  # fmt: skip


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class Fact(Section):
    """Something that the agent may say about itself, as the placeholder `{my_NAME}`."""

    one_of: Choices | None = None
    joins: list[Name] | None = None
    draw: Draw | None = None
    says: str | None = None  # a whole sentence that nothing can replace
    sheet: Literal["name", "sentence"] | None = None  # taken from the fact sheet, which must have every name
    slots: list[Name] = []  # requests that it answers; with none it may come up unasked
    words: Pattern | None = None  # and how else a request for it is recognised
    secret: bool = False  # never given at the first request

    @property
    def is_drawn(self) -> bool:
        """Anew for each conversation."""
        return self.says is None and self.sheet is None

    @property
    def is_sentence(self) -> bool:
        return self.says is not None or self.sheet == "sentence"

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(source is not None for source in (self.one_of, self.joins, self.draw, self.says, self.sheet)) != 1:
            raise ValueError("give exactly one of one_of, joins, draw, says and sheet")
        return self


class Answer(Section):
    words: Choices  # a question with any of these words or phrases gets this answer
    answer: Line


class Sheet(Section):
    """What the agent may say about whatever it speaks for."""

    format: Literal[1] = 1
    facts: dict[Name, Line]
    questions: list[Answer] = []


class Ending(Section):
    """How a no is recognised and accepted."""

    after: list[Name] = []  # our intents to which a bare "no" is a refusal
    labels: list[Name] = []  # their intents or slots that refuse
    clear: Pattern
    soft: Pattern
    patience: int = Field(default=2, ge=1)  # soft refusals
    line: Line
    with_goal: Line | None = None  # said instead when the first goal is met


class Script(Section):
    """What is too important to leave to the model."""

    opening: Line | None = None
    unknown: Name | None = None  # the fact that is said when the sheet has no answer
    questions: list[Name] = []  # slots of their questions that only the sheet may answer
    confirm: dict[Name, Choices] = {}  # by intent: lines that read a goal's new value back
    offers: list[Name] = []  # their intents that give a goal's value
    agrees: list[Name] = []  # their intents that say yes to a request, but may not give the value
    clarify: dict[Name, Choices] = {}  # by intent: lines for an offer in which no value was found
    ending: Ending | None = None


class Persona(Section):
    format: Literal[1] = 1
    manner: str = Field(max_length=300)
    facts: dict[Name, Choices | Annotated[str, Field(min_length=1)]] = {}


class Goal(Section):
    """A detail to go after, or at least never to ask for twice."""

    slot: Name
    intent: Name | None = None  # with which it is asked for, if not `roles.ask`
    kinds: list[Name]  # a detail of any of these kinds meets it
    words: Pattern  # how a question about it is recognised
    complete: Pattern = ""  # what the value must hold
    follow_up: Pattern | None = None  # a question that stays fair once something is known
    once_more: bool = False  # press the follow-up once, even when the goal is met
    cue: list[Name] = []  # pursued only after the other side spoke on one of these slots
    weight: float = Field(default=1, gt=0)  # twice the weight is asked for twice as often
    from_turn: int | None = Field(default=2, ge=1)  # null: never pursued


class Roles(Section):
    """The on-task intents that the ledger keeps count of."""

    ask: Name | None = None
    give: Name | None = None
    refuse: Name | None = None


class Method(Section):
    """Which parts of MISSA the model is trained with."""

    intent_token: bool = True
    slot_token: bool = True
    classifiers: list[Literal["intent", "slot"]] = ["intent", "slot"]
    values: dict[Name, Line] = {}  # if given, the model reads and writes these in the place of the placeholders

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if (self.intent_token or self.classifiers) and "intent" not in self.classifiers:
            raise ValueError("intent_token and the slot classifier need the intent classifier")
        if self.slot_token and not (self.intent_token and "slot" in self.classifiers):
            raise ValueError("slot_token needs intent_token and the slot classifier")
        return self


class Replying(Section):
    plain: bool = False  # as in the paper: the first candidate that breaks no rule, with no steering or ranking
    off_task: str | None = None  # another model folder, which answers off-task turns
    candidates: int = Field(default=5, ge=1, le=16)
    attempts: int = Field(default=3, ge=1, le=10)
    temperature: float = Field(default=0.7, gt=0)
    top_p: float = Field(default=0.9, gt=0, le=1)
    max_tokens: int = Field(default=50, ge=8, le=100)
    max_sentences: int = Field(default=3, ge=1)
    pace: int = Field(default=3, ge=1)  # at most this many turns from one question about a goal to the next
    rest: int = Field(default=8, ge=1)  # turns for which a goal is dropped after two vain questions
    likelihood_weight: float = 1.0
    next_utterance_weight: float = 1.0
    goal_weight: float = 1.0
    freshness_weight: float = 1.0
    sense_weight: float = 1.0  # only for a task with `ratings`
    length_weight: float = 0.0  # for having more than one sentence
    shorten: bool = False  # a candidate's first sentences are candidates too


class Corpus(Section):
    """`talk` and `label` are passes per epoch, with and without the intent and slot tokens."""

    source: str
    origin: str = ""  # who wrote and labelled it, for the model card
    talk: float = Field(default=1, ge=0)
    label: float = Field(default=1, ge=0)
    held_out: float = Field(default=0.1, ge=0, lt=0.5)  # for dev, and again for test
    labels: str | None = None
    manner: str = ""
    us: list[str] | str = []  # what the files call the agent's side, if not `us`


class VerdictSource(Section):
    scam: bool | None = None  # for dialogs with no `scam` header; null: those of one of the `kinds` are
    weight: float = Field(default=1, gt=0)
    held_out: float = Field(default=0.1, ge=0, lt=0.5)


class Verdict(Section):
    """The judgement of the other side, from its words alone."""

    kinds: list[Name] = []
    sources: dict[str, VerdictSource]
    sure: float = Field(default=0.5, ge=0, le=1)
    release_below: float = Field(default=0.03, ge=0, le=1)
    release_after: int = Field(default=8, ge=1)
    release_unless: list[Name] = []  # slots that an honest caller does not bring up
    release_line: str


class LossWeights(Section):
    language: float = Field(default=2, ge=0)
    classifiers: float = Field(default=1, ge=0)
    next_utterance: float = Field(default=1, ge=0)


class LastEpoch(Section):
    """Passes by corpus, in the place of its own. One that is not named has none."""

    talk: dict[str, NonNegativeFloat]
    label: dict[str, NonNegativeFloat] = {}
    learning_rate: float = Field(gt=0)


class Training(Section):
    backbone: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    revision: str | None = None
    start_from: str | None = None  # a model folder of the same backbone and tuning
    tuning: Literal["lora", "full"] = "lora"
    rank: int = Field(default=16, ge=1)
    epochs: int = Field(default=3, ge=1)
    last_epoch: LastEpoch | None = None  # the last of several has its own mix, warm-up and decay
    learning_rate: float | None = Field(default=None, gt=0)
    head_learning_rate: float = Field(default=3e-4, gt=0)
    weight_decay: float = Field(default=0.01, ge=0)
    batch_tokens: int = Field(default=768, ge=1)
    distractors: int = Field(default=1, ge=0, le=8)
    distractor_share: float = Field(default=0.25, ge=0, le=1)
    later_share: float = Field(default=0.6, ge=0, le=1)  # of distractors, that are later replies of the same dialog
    plain_heads: bool = False  # as in the paper: no mean state, no sharing between speakers, no smoothing
    scale_states: bool = False  # for GPT-2, a few of whose dimensions are 500 times the rest
    balance: float = Field(default=0, ge=0, le=1)  # how far labelling favours rare slots
    loss: LossWeights = Field(default_factory=LossWeights)
    seed: int = Field(default=0, ge=0)


class Task(Section):
    format: Literal[1]
    name: Annotated[str, Field(pattern=r"^[\w-]+$")]
    description: str = ""
    limits: str = ""  # for the model card
    research: bool = False  # nothing keeps it from inventing things, so it is only loaded on request
    method: Method = Field(default_factory=Method)
    on_task_intents: list[Name]
    slots: list[Name] = [NO_SLOT]
    roles: Roles = Field(default_factory=Roles)
    facts: dict[Name, Fact] = {}
    theirs: dict[Name, Name] = {}  # the placeholder {their_KIND}, and the slot that it belongs to
    collects: list[Name] | None = None  # the kinds of detail that are reported; by default all but `pledge`
    redact: list[Pattern] = []  # what is struck out of a message before anything reads or stores it
    personas: dict[str, Persona] = {}
    sheet: Sheet | None = None
    script: Script = Field(default_factory=Script)
    goals: list[Goal] = []
    rules: dict[Name, dict[str, Any] | None] = {}
    fallback: Choices
    demo: list[str] = []
    replying: Replying = Field(default_factory=Replying)
    verdict: Verdict | None = None
    window: int = Field(default=768, ge=128, le=2048)
    corpora: dict[str, Corpus] = {}
    ratings: str | None = None  # files of rated candidates, which train the ranker
    training: Training = Field(default_factory=Training)

    @property
    def intents(self) -> list[str]:
        return [*self.on_task_intents, *GENERAL_INTENTS, *SOCIAL_INTENTS]

    @property
    def placeholders(self) -> list[str]:
        return [f"my_{name}" for name in self.facts] + [f"their_{kind}" for kind in self.theirs]

    def asking(self, goal: Goal) -> str:
        """The intent with which a goal is asked for."""
        return goal.intent or self.roles.ask or ""

    def check_persona(self, persona: Persona) -> None:
        """Drawn facts cannot be set: that is what keeps real numbers and addresses out."""
        free = [name for name, fact in self.facts.items() if fact.one_of]
        for name in persona.facts:
            if name in self.facts and name not in free:
                raise ValueError(f"{name} is always made up for you; a persona may set: {', '.join(free)}")
            if name not in free:
                raise ValueError(unknown("fact", name, free))

    def check_sheet(self, sheet: Sheet) -> None:
        wanted = [name for name, fact in self.facts.items() if fact.sheet]
        for name in sheet.facts:
            if name not in wanted:
                raise ValueError(f"{unknown('fact', name, wanted)}, or put it under `questions`")
        for name in wanted:
            if name not in sheet.facts and not (self.facts[name].is_sentence and self.script.unknown):
                raise ValueError(f"the sheet needs facts.{name}: add it")

    @field_validator("fallback")
    @classmethod
    def _is_plain(cls, lines: list[str]) -> list[str]:
        if any("{" in line for line in lines):
            raise ValueError("these lines are said as they stand, so take the placeholders out")
        return lines

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for what, labels in (("intent", self.intents), ("slot", self.slots)):
            if twice := {label for label in labels if labels.count(label) > 1}:
                raise ValueError(f"the {what} {min(twice)!r} is listed twice or is built in; remove one")
        if NO_SLOT not in self.slots:
            raise ValueError(f"slots must include {NO_SLOT!r}, for sentences about none of the rest")
        slots = [*self.theirs.values()]
        slots += [slot for goal in self.goals for slot in (goal.slot, *goal.cue)]
        slots += [slot for fact in self.facts.values() for slot in fact.slots]
        slots += self.verdict.release_unless if self.verdict else []
        script, ending = self.script, self.script.ending
        intents = [*(intent for _, intent in self.roles), *(goal.intent for goal in self.goals), *script.confirm]
        intents += [*script.offers, *script.agrees, *script.clarify, *(ending.after if ending else ())]
        lines = [script.opening, *((ending.line, ending.with_goal) if ending else ())]
        lines += [line for choices in (*script.confirm.values(), *script.clarify.values()) for line in choices]
        used: list[tuple[str, list[str], list[str]]] = [
            ("slot", [*slots, *script.questions], self.slots),
            ("intent", list(filter(None, intents)), self.intents),
            ("label", ending.labels if ending else [], [*self.intents, *self.slots]),
            ("placeholder", re.findall(r"\{(\w+)\}", " ".join(filter(None, lines))), self.placeholders),
            ("`says` fact", [script.unknown] if script.unknown else [], [n for n, f in self.facts.items() if f.says]),
        ]
        if last := self.training.last_epoch:
            used.append(("corpus", [*last.talk, *last.label], list(self.corpora)))
        for index, fact in enumerate(self.facts.values()):
            used.append(("earlier fact", fact.joins or [], list(self.facts)[:index]))
        for what, values, valid in used:
            for value in values:
                if value not in valid:
                    raise ValueError(unknown(what, value, valid))
        if not all(map(self.asking, self.goals)):
            raise ValueError("goals need roles.ask, the intent that asks for a detail")
        if script.questions and not script.unknown:
            raise ValueError("script.questions needs script.unknown, the fact to say when the sheet has no answer")
        method, replying = self.method, self.replying
        if not replying.plain and (not method.slot_token or method.values or replying.off_task):
            raise ValueError("with no slot token, with method.values or with off_task, set replying.plain: true")
        if replying.plain and (self.sheet or script.questions or script.confirm or ending):
            raise ValueError("replying.plain cannot follow a sheet or a script: remove one or the other")
        if method.values and set(method.values) != set(self.placeholders):
            raise ValueError(f"method.values must give a value for just these: {', '.join(self.placeholders)}")
        for persona in self.personas.values():
            self.check_persona(persona)
        self.check_sheet(self.sheet or Sheet(facts={}))
        return self
