"""A language that is a grammar and a meaning for each rule. Any method may be overridden."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from random import Random
from types import FunctionType
from typing import Any, ClassVar, Never

import attrs

from hayek.core.derived import mutation
from hayek.core.derived.breeding import Breeder, Encoding, Step, Tools
from hayek.core.derived.creation import Creation
from hayek.core.derived.evaluator import Evaluator
from hayek.core.derived.expansion import expand
from hayek.core.derived.lexing import Lexicon
from hayek.core.derived.options import ListOptions, TreeOptions
from hayek.core.derived.printing import Printer
from hayek.core.derived.reading import Reader
from hayek.core.derived.soundness import require_sound, vet_variables
from hayek.core.derived.source import Source
from hayek.core.derived.syntax import CREATOR, MAX_DEPTH, MAX_VARIABLES, START, Kind, Node, Rule, Syntax
from hayek.core.derived.tables import Habits, Lengths, lay_out
from hayek.core.derived.trees import joined, lesser, lists_fit, replaced, within_size
from hayek.core.derived.words import pack_words, pack_words_and_variables
from hayek.core.errors import HayekError
from hayek.core.kernels.nodes import WIDTH
from hayek.core.language import Language
from hayek.core.options import Value
from hayek.core.vocabulary import Vocabulary

TRIES = 100
REMEMBERED = 4096  # texts: each save of a run reads its agents back, and most are as they were
CREATORS_BEGIN = re.compile(r"\s*\(\s*(create|modify)\b", re.IGNORECASE)


class DerivedLanguage(Language[bytes]):
    """A program is bytes. `tree(program)` gives it as nodes, and a node's `code` is its bytes again."""

    #: Where the meanings are, if not in the module of the class: a module, or any object with the functions.
    meanings: ClassVar[Any] = None
    Options: ClassVar[type[Any]] = TreeOptions
    # What goes wrong only in large instances must be met in training, and those are dear.
    suits: ClassVar[Mapping[str, Value]] = {"reach": 4, "skew": 3, "idle": 3000}

    #: How many numbers a run can `get` and `set`. All begin at 0.
    memory: ClassVar[int] = 0
    #: A program stops, and does not bid, after a step for each of its nodes and this many more: a + b * size.
    steps: ClassVar[tuple[int, int]] = (1000, 200)
    #: By the name of a rule or of a ready terminal, how likely it is to be grown. The default is 1.
    weights: ClassVar[Mapping[str, float]] = {}
    #: By kind, how likely a node of it is to be edited; `step*` is a list of steps. The default is 1.
    focus: ClassVar[Mapping[str, float]] = {}
    #: What a random CONSTANT draws from.
    constants: ClassVar[Sequence[float]] = (0, 0.25, 0.5, 1, 2, 3)
    #: By terminal, its variables' names: a pattern such as "x{}", or a list.
    variables: ClassVar[Mapping[str, str | Sequence[str]]] = {}
    #: The kind within which a variable means one thing, and the chance that a new one is one already there.
    scope: ClassVar[str] = START
    reuse: ClassVar[float] = 0.7
    #: By terminal, the rule that takes the place of a variable that stands alone.
    unnamed: ClassVar[Mapping[str, str]] = {}
    #: Kinds that pruning leaves whole, since less of a condition holds more often.
    conditions: ClassVar[tuple[str, ...]] = ()
    #: Whether the world's constants are printed with a quote mark, as in 'a; and where lines wrap.
    quoted: ClassVar[bool] = False
    width: ClassVar[int] = 96

    def __init__(self, vocabulary: Vocabulary, options: Any = None) -> None:
        super().__init__(vocabulary, options)
        if not isinstance(self.options, ListOptions):
            raise HayekError(f"{type(self).__name__}.Options must be a subclass of hayek.TreeOptions")
        self._source, self.syntax = _expanded(type(self), self.more_grammar(), vocabulary)
        self.start = self.syntax.kinds[START]
        own = [field.name for field in attrs.fields(type(self.options)) if field.metadata.get("edit")]
        self.edits = (*mutation.LIBRARY, *(name for name in own if name not in mutation.LIBRARY))
        require_sound(self, self._source)
        self._is_creator = {rule.number for rule in self.syntax.kinds[CREATOR].rules}
        self._encoding = self.encoding()
        self._read = lru_cache(REMEMBERED)(self._read_anew)
        if type(self).kernel is None and type(self).run is Language.run:
            memory = max(self.memory, MAX_VARIABLES * bool(self.syntax.variables))
            self.kernel = Evaluator(self._source, self.syntax, self.meaning, memory, self.steps)

    # What a language may say besides

    def more_grammar(self) -> str:
        """Rules that depend on the world."""
        return ""

    def meaning(self, name: str) -> Callable[..., Any] | None:
        for owner in type(self).__mro__[: type(self).__mro__.index(DerivedLanguage)]:
            home = vars(owner).get("meanings") or sys.modules.get(owner.__module__)
            if isinstance(function := getattr(home, name, None), FunctionType):
                return function
        return None

    def weight(self, rule: Rule) -> float:
        return self.weights.get(rule.name, 1) * rule.share

    def edit_weight(self, name: str) -> float:
        usable = {"invert": self.vocabulary.undoing, "link": self.syntax.variables}.get(name, True)
        return getattr(self.options, name, 0) if usable else 0

    def lengths(self) -> dict[str, Lengths]:
        """By kind of item, how long its lists grow."""
        return {}

    def favourites(self) -> dict[Node, float]:
        """Subtrees that are grown whole, each with its chance. A kind may have one."""
        return {}

    @cached_property
    def shorthands(self) -> Mapping[Node, Node]:
        """By subtree, a node with no children that is printed in its place, and is read as it."""
        return {}

    def vet(self, tree: Node) -> None:
        """Raises `refuse(node, cause)` for a program that the grammar allows but that must not run."""

    def tidier(self) -> Step | None:
        """A kernel that mends each child on the draft, or returns 0 to refuse it."""
        return None

    def table(self) -> Sequence[int]:
        """Numbers for its own kernels, which find them in a draft's cells from `desk.stock` on."""
        return ()

    # Text

    def tree(self, program: bytes) -> Node:
        return self.syntax.tree(program)

    def rule(self, name: str, kind: str | None = None) -> Rule:
        """Calling it makes a node."""
        kinds = [self.syntax.kinds[kind]] if kind else self.syntax.kinds.values()
        return next(rule for each in kinds for rule in each.rules if rule.name == name)

    def transformer(self) -> Never:
        raise HayekError(f"the {self.name} language is read by its grammar alone; override `parse` or `vet`")

    def parse(self, text: str) -> bytes:
        return self._read(text)

    def _read_anew(self, text: str) -> bytes:
        tree = self.recogniser(text)(text, self._vet)
        for whole, short in self.shorthands.items():
            tree = replaced(tree, short, whole)
        return tree.code

    def recogniser(self, text: str) -> Reader:
        return self._creator_reader if CREATORS_BEGIN.match(text) else self._reader

    def _vet(self, tree: Node) -> None:
        vet_variables(self, tree)
        if tree.kind is self.start:
            self.vet(tree)

    def format(self, program: bytes) -> str:
        return self._printer(self.tree(program))

    @cached_property
    def lexicon(self) -> Lexicon:
        names = {
            terminal: [own.format(number) for number in range(MAX_VARIABLES)]
            if isinstance(own, str)
            else list(own)
            for terminal, own in self.variables.items()
        }
        return Lexicon(self.syntax, names, self.quoted)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._source, self.syntax, self.lexicon, self.start)

    @cached_property
    def _creator_reader(self) -> Reader:
        return Reader(self._source, self.syntax, self.lexicon, self.syntax.kinds[CREATOR])

    @cached_property
    def _printer(self) -> Printer:
        return Printer(self.lexicon, self.width, self.shorthands)

    # Running

    def encoding(self) -> Encoding:
        packer = pack_words_and_variables if self.syntax.variables else pack_words
        return Encoding(packer, len(self.syntax.rules), in_place=True)

    def encode(self, program: bytes) -> bytes:
        return self.breeder.encode(program, self._encoding)

    # Growing and varying

    @cached_property
    def breeder(self) -> Breeder:
        weights = {rule: self.weight(rule) * rule.visible for rule in self.syntax.rules}
        habits = Habits(
            weights,
            dict(self.focus),
            self.lengths(),
            self.constants,
            self.favourites(),
            self.scope,
            dict(self.unnamed),
            self.reuse,
            self.table(),
        )
        edits = list(map(self.edit_weight, self.edits))
        if not any(edits):
            raise HayekError(f"every edit of the {self.name} language has a weight of 0")
        own = [weight and getattr(self, name, None) for name, weight in zip(self.edits, edits, strict=True)]
        tables = partial(lay_out, self.syntax, habits, self.options, edits)
        return Breeder(
            Tools(self.syntax, tables, own[mutation.OWN_EDITS :], self.tidier(), self.compiled, {})
        )

    def prepare(self) -> None:
        self._reader  # noqa: B018 - refuses a grammar that reads in two ways
        self.breeder.prepare(self._encoding.kernel)

    def grow(self, kind: Kind, rng: Random, depth: int | None = None) -> Node | None:
        """A random tree; None if that kind cannot be grown within the limits."""
        depth = self.breeder.desk.depth - 1 if depth is None else depth
        return self.breeder.grow(kind, depth, rng, partial(within_size, most=self._most_nodes))

    @property
    def _most_nodes(self) -> int:
        return self.breeder.desk.max_words // WIDTH

    def random(self, rng: Random) -> bytes:
        for _ in range(TRIES):
            if not (tree := self.grow(self.start, rng, 0)):
                break
            if program := self.breeder.finished(tree.code, rng):
                return program
        raise self._source.mistake(
            self.start.place, "no program of this grammar can be grown within max_nodes"
        )

    def mutate(self, program: bytes, rng: Random, donor: Callable[[], bytes]) -> bytes:
        if self.creates(program):
            self.last_edits = 1 << mutation.REGROW
            return self._checked(self._creation.mutate(self.tree(program), rng), program, rng) or program
        child = self.breeder.mutate(mutation.MUTATE, program, donor(), rng)
        self.last_edits = self.breeder.desk.edits if child else 0
        return child or program

    def crossover(self, program: bytes, other: bytes, rng: Random) -> bytes:
        return self.breeder.mutate(mutation.CROSS, program, other, rng) or program

    def join(self, programs: Sequence[bytes]) -> bytes | None:
        tree = None if self.syntax.variables else joined(list(map(self.tree, programs)))
        return tree.code if tree else None

    def parts(self, program: bytes) -> Iterator[bytes]:
        return (
            tree.code
            for tree in ([] if self.creates(program) else lesser(self.tree(program), self.conditions))
        )

    # Creation agents

    @cached_property
    def _creation(self) -> Creation:
        return Creation(self.syntax, self.grow)

    def creates(self, program: bytes) -> bool:
        return int.from_bytes(program[:4], sys.byteorder) in self._is_creator

    def random_creator(self, rng: Random) -> bytes:
        for _ in range(TRIES):
            if creator := self._checked(self._creation.random(rng), b"", rng):
                return creator
        raise HayekError(f"no creation agent of the {self.name} language can be grown within max_nodes")

    def create(self, creator: bytes, rng: Random, model: Callable[[], bytes]) -> bytes | None:
        drawn = [b""]

        def draw() -> Node:
            drawn[0] = model()
            return self.tree(drawn[0])

        return self._checked(self._creation.child(self.tree(creator), rng, draw), drawn[0], rng)

    def _checked(self, child: Node | None, model: bytes, rng: Random) -> bytes | None:
        """None past a limit. A part may be as large as the model's were."""
        allowed = max((part.size for part in self.tree(model).children), default=0) if model else 0
        if not child or not within_size(child, max(allowed, self._most_nodes)) or not lists_fit(child):
            return None
        if child.kind is self.start:
            return self.breeder.finished(child.code, rng)
        try:  # only the reader knows all that can be wrong with a pattern's variables
            code = self.parse(self.format(child.code)) if self.syntax.variables else child.code
        except HayekError:
            return None
        return code if child.size <= MAX_DEPTH or child.depth <= MAX_DEPTH else None


@lru_cache(64)
def _expanded(language: type[DerivedLanguage], more: str, vocabulary: Vocabulary) -> tuple[Source, Syntax]:
    """Kept, since pruning and experiments build one language thousands of times."""
    owner = next((each for each in inspect.getmro(language) if "grammar" in vars(each)), None)
    if owner is None:
        raise HayekError(f"{language.__name__} must define `grammar`")
    source = Source(language.grammar, owner, more)
    return source, expand(source, vocabulary)
