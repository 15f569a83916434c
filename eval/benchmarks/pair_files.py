"""Reading rated word pairs: which columns hold the words, the score and the part of speech."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from eval.tables import Row, Table, parse_number, read_table
from funcsem.errors import FuncsemError

_TAGS = {"n": "n", "noun": "n", "v": "v", "verb": "v", "r": "a", "adv": "a", "adverb": "a"}
_TAGS |= dict.fromkeys(("a", "j", "adj", "adjective"), "a")
_SUFFIXED = re.compile(r"(.+)-([nvajr])", re.IGNORECASE)
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_SPOILT_SCORE = re.compile(r"n/?a|nan|null|none|inf|[-?]|#.+|.*\d\W\d.*", re.IGNORECASE)
_WORD_NAME = re.compile(r"(word|w|term|lemma|concept|verb|noun)([12ab])")
_INDEX_NAMES = ("", "id", "no", "nr", "index", "item", "pair", "pairid", "row", "unnamed0")
_SCORE_NAMES = ["score", "simlex999", "humanmean", "avgscore", "similarity", "sim", "rating"]
_SCORE_NAMES += ["mean", "average", "gold", "human", "relatedness", "label"]
_CURE = "Start the file with a header that names the columns word1, word2 and score."
_USE_TABS = "If words have spaces or scores have decimal commas, separate the columns with tabs."


class Pair(NamedTuple):
    left: str
    right: str
    gold: float
    left_pos: str = ""
    right_pos: str = ""
    cells: tuple[str, ...] = ()  # the whole row, for benchmarks that select by another column


@dataclass(frozen=True)
class _Columns:
    left: int
    right: int
    score: int
    pos: int | None


def _column_name(cell: str) -> str:
    """A header cell without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", cell.lower())


def _score(cell: str) -> float | None:
    return _TRUTH.get(cell.lower(), parse_number(cell))


def _is_data(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    has_word = any(parse_number(cell) is None for cell in cells)
    return len(cells) >= 3 and has_word and any(_score(cell) is not None for cell in cells)


def is_named_header(row: Row) -> bool:
    names = [_column_name(cell) for cell in row.cells]
    return sum(bool(_WORD_NAME.fullmatch(n)) for n in names) == 2 and bool(
        {*names} & {*_SCORE_NAMES}
    )


def _split_heading(table: Table) -> tuple[list[str], list[Row]]:
    """The header's cells (none if there is no header) and the rows below any title and header."""
    rows = [row for row in table.rows if not row.cells[0].startswith("#") or _is_data(row)]
    named = (i + 1 for i, row in enumerate(rows[:10]) if is_named_header(row))
    start = next(chain(named, (i for i, row in enumerate(rows) if _is_data(row))), len(rows))
    if start == len(rows):
        raise FuncsemError(
            f"{table.path} has no line with two words and a score. "
            "Write one pair a line, with the same separator (a tab or a comma) throughout."
        )
    above, body = rows[start - 1].cells if start else [], rows[start:]
    if len(above) >= 3 and not _SPOILT_SCORE.fullmatch(above[2]):
        if all(len(row.cells) == len(above) + 1 and row.cells[0].isdigit() for row in body):
            return ["", *above], body  # R gives its row numbers no heading
        return above if len(above) <= max(len(row.cells) for row in body) else [], body
    # A spoilt score, or two words of which the pairs have one, is a bad pair and not a title.
    known = {cell for row in body for cell in row.cells}
    if len(above) >= 3 or (len(above) == 2 and known & {*above}):
        return [], rows[start - 1 :]
    return [], body


def _column_kinds(body: list[Row], width: int) -> list[str]:
    """`number`, `pos`, `text` or `empty` for each column, by most of its first cells."""

    def kind(cell: str) -> str:
        return "number" if _score(cell) is not None else "pos" if cell.lower() in _TAGS else "text"

    cells = ([r.cells[i] for r in body[:1000] if r.cells[i:] and r.cells[i]] for i in range(width))
    return [Counter(map(kind, c)).most_common(1)[0][0] if c else "empty" for c in cells]


def _find_columns(table: Table, header: list[str], body: list[Row]) -> _Columns:
    names = [_column_name(cell) for cell in header]
    kinds = _column_kinds(body, len(header) or min(max(len(row.cells) for row in body), 100))
    usable = [i for i in range(len(kinds)) if not names or names[i] not in _INDEX_NAMES]
    numbers = [i for i in usable if kinds[i] == "number"]
    words = [i for i, name in enumerate(names) if _WORD_NAME.fullmatch(name)]
    words.sort(key=lambda i: names[i][-1])
    if len(words) != 2:
        words = [i for i in usable if kinds[i] == "text"]
        if (
            len(words) < 2 and "pos" not in names
        ):  # words such as "a" and "verb" look like parts of speech
            words = [i for i in usable if kinds[i] in ("text", "pos")][:2]
        if len(words) > 2 and numbers:
            words = [i for i in words if i < numbers[-1]]
    if len(words) != 2:
        raise table.error(body[0], f"cannot tell which two columns hold the words. {_CURE}")
    scores = [names.index(name) for name in _SCORE_NAMES if name in names][:1]
    scores = scores or [i for i in numbers if i > max(words)] or numbers
    if len(scores) != 1:
        raise table.error(
            next((row for row in body if len(row.cells) != len(body[0].cells)), body[0]),
            f"{len(scores)} columns hold numbers, and one must be the score. {_CURE} {_USE_TABS}",
        )
    pos = next((i for i in usable if kinds[i] == "pos" and i not in words), None)
    return _Columns(words[0], words[1], scores[0], pos)


def _pair(table: Table, row: Row, columns: _Columns) -> Pair:
    cells = dict(enumerate(row.cells))
    left, right, score = (cells.get(i, "") for i in (columns.left, columns.right, columns.score))
    if not (left and right and score):
        raise table.error(row, "a word or the score is missing. Complete the line, or delete it.")
    if (gold := _score(score)) is None:
        raise table.error(row, f"the score {score[:40]!r} is not a number. Correct or delete it.")
    pos = "" if columns.pos is None else _TAGS.get(cells.get(columns.pos, "").lower(), "")
    return Pair(left, right, gold, pos, pos, tuple(row.cells))


def _check_numbers(table: Table, header: list[str], body: list[Row], score: int) -> None:
    """Refuse the two ways in which a comma can change a number unseen."""
    open_ended = not header or header[-1].endswith("..")  # HyperLex ends in a list of ratings
    marks: set[str] = set()
    for row in body:
        if not open_ended and len(row.cells) > len(header):
            raise table.error(
                row,
                f"there are {len(row.cells)} cells under a header of {len(header)}. {_USE_TABS}",
            )
        marks |= {*"".join(row.cells[score : score + 1])} & {".", ","}
        if len(marks) > 1:
            raise table.error(row, "the scores mix decimal points and commas. Use one of them.")


def _respell(pairs: list[Pair]) -> list[Pair]:
    """Undo what was done to every word of the file: capitals, or MEN's `-n` suffixes."""
    if all((pair.left + pair.right).isupper() for pair in pairs):
        pairs = [pair._replace(left=pair.left.lower(), right=pair.right.lower()) for pair in pairs]
    untagged = []
    for pair in pairs:
        left, right = _SUFFIXED.fullmatch(pair.left), _SUFFIXED.fullmatch(pair.right)
        if not (left and right):
            return pairs
        tags = _TAGS[left[2].lower()], _TAGS[right[2].lower()]
        untagged.append(Pair(left[1], right[1], pair.gold, *tags, pair.cells))
    return untagged


def pairs_of(table: Table) -> list[Pair]:
    """Every pair in order, repeats included. A line that cannot be one is an error."""
    header, body = _split_heading(table)
    body = [row for row in body if row.cells != header]  # files that were joined end to end
    columns = _find_columns(table, header, body)
    _check_numbers(table, header, body, columns.score)
    return _respell([_pair(table, row, columns) for row in body])


def read_pairs(path: str | Path) -> list[Pair]:
    return pairs_of(read_table(path))
