"""Which rows are players. One that clearly is none is left out, and one in doubt is for the organiser to settle."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice
from operator import eq

from mag18_competition.roster import shapes
from mag18_competition.roster.columns import Layout
from mag18_competition.roster.header import Table
from mag18_competition.roster.headings import Topic
from mag18_competition.roster.report import RosterOptions
from mag18_competition.roster.sheet import Row
from mag18_competition.roster.statuses import ABSENT, Statuses
from mag18_competition.roster.verdicts import Finding, Verdict
from mag18_competition.roster.words import Word, says_only, words_of

LEAST_TELLING_SUM = 10  # Smaller ones, such as of guests, come about by chance.
LAST_ROWS, FIRST_CELLS = 5, 30  # Where a total is looked for.


@dataclass(frozen=True)
class Judged:
    row: Row
    verdict: Verdict
    remark: str


def judge_rows(table: Table, layout: Layout, options: RosterOptions) -> Iterator[Judged]:
    judge, keep, skip = _Judge(table, layout), set(options.keep_lines), set(options.skip_lines)
    heading: Row | None = None
    for at, row in enumerate(table.body):
        if row.line in skip:
            verdict, remark = Verdict.NO_PLAYER, "It is a line to skip."
        elif row.line in keep:
            verdict, remark = Verdict.PLAYER, ""
        else:
            verdict, remark = judge.finding(at, row)
            if verdict in (Verdict.HEADS_PLAYERS, Verdict.HEADS_ABSENT):
                heading = row if verdict is Verdict.HEADS_ABSENT else None
            elif heading and verdict is Verdict.PLAYER:
                verdict, remark = Verdict.NO_PLAYER, f"It stands under the heading on line {heading.line}."
            elif verdict is Verdict.PLAYER and (row.hidden or row.struck & judge.name_columns):
                verdict, remark = Verdict.IN_DOUBT, "is in a hidden row" if row.hidden else "is struck through"
        yield Judged(row, verdict, remark)


class _Judge:
    """Holds what the rows have in common, against which each is measured."""

    def __init__(self, table: Table, layout: Layout) -> None:
        self.header, self.rows, self.layout = table.header or Row(0, ()), table.body, layout
        self.name_columns = {column.index for column in layout.names.columns}
        names = [name for row in self.rows if (name := layout.names.name_in(row))]
        self.full_rows = sum(len(row.filled) > 1 for row in self.rows)
        self.full_names = sum(map(shapes.is_full_name, names))
        self.mostly_sentences = len(names) > 1 and all(map(shapes.is_sentence, names))
        self.spaced = 2 * sum(row.apart for row in self.rows[1:]) > max(len(self.rows), 3)
        self.last_player = max((at for at, row in enumerate(self.rows) if self._is_ordinary(row)), default=-1)
        self.single_words = sum(map(shapes.is_name, names)) - self.full_names
        self.statuses = Statuses(table, layout)

    def finding(self, at: int, row: Row) -> Finding:
        cells, headings = row.filled.values(), self.header.filled.values()
        if len(cells) == len(headings) and all(map(eq, map(words_of, cells), map(words_of, headings))):
            return Verdict.NO_PLAYER, "It repeats the header."
        column, first = next(iter(row.filled.items()))
        if shapes.is_comment(first) and (column in self.name_columns or len(row.filled) == 1):
            return self._heading(first) or (Verdict.NO_PLAYER, "It is a comment.")
        name = self.layout.names.name_in(row)
        has_email = any(shapes.is_email(cell) for cell in cells if "@" in cell) and not shapes.is_heading(first)
        if not has_email and says_only(name, Word.PLACEHOLDER):
            return Verdict.NO_PLAYER, "It holds a place, and names nobody."
        if found := (None if has_email else self._total(at, row) or self._text(at, row)) or self.statuses.finding(row):
            return found
        if name and shapes.is_sentence(name) and not self.mostly_sentences:
            return Verdict.IN_DOUBT, "looks like a note"
        is_odd = self._is_unlike(name) and not (has_email and shapes.is_name(name))
        return Verdict.PLAYER, "It is unlike the other names." if is_odd else ""

    def _is_ordinary(self, row: Row) -> bool:
        name = self.layout.names.name_in(row)
        return bool(name) and not (shapes.is_sentence(name) or shapes.is_heading(name) or _is_total(name))

    def _is_unlike(self, name: str) -> bool:
        """Whether most of the others have two capitalised words or more, and this one has not."""
        return not shapes.is_full_name(name) and 2 * self.full_names > len(self.rows) - 1

    def _total(self, at: int, row: Row) -> Finding | None:
        texts = list(islice(filterfalse(shapes.is_data, islice(row.filled.values(), FIRST_CELLS)), 3))
        if texts and all(map(_is_total, texts)):
            return Verdict.NO_PLAYER, "It is a row of totals."
        name = self.layout.names.name_in(row)
        if _is_total(name):
            return Verdict.IN_DOUBT, "may be a row of totals"
        if at < max(2, len(self.rows) - LAST_ROWS) or (len(texts) > 1 and not self._is_unlike(name)):
            return None
        thinner = len(row.filled) < min(len(other.filled) for other in self.rows[:at])
        signs = self._is_unlike(name) + thinner + (row.apart and not self.spaced)
        for column, cell in islice(row.filled.items(), FIRST_CELLS):
            figure = shapes.amount(cell)
            above = [each for other in self.rows[:at] if (each := shapes.amount(other[column]))]
            if not figure or shapes.counts_up([*above, figure]):
                continue
            if len(above) > 1 and abs(figure - sum(above)) < 0.01 and (figure >= LEAST_TELLING_SUM or signs > 1):
                if signs:
                    return Verdict.NO_PLAYER, "It holds the sum of the rows above."
                if len(above) > 2 or not shapes.is_full_name(name):
                    return Verdict.IN_DOUBT, "holds the sum of the rows above"
            is_mean = len(set(above)) > 1 and abs(figure - sum(above) / len(above)) <= 0.5 and figure >= 100
            if signs and (is_mean or (figure == at and figure not in above)) and not shapes.is_full_name(name):
                return Verdict.IN_DOUBT, "holds the average or the count of the rows above"
        return None

    def _text(self, at: int, row: Row) -> Finding | None:
        """Headings and notes. Commas may have cut one into several cells."""
        name, (first, *rest) = self.layout.names.name_in(row), row.filled.values()
        above_players, apart = at < self.last_player, row.apart and at > 0 and not self.spaced
        alone = not rest or (name == " ".join(row.filled.values()) and not shapes.is_name(name))
        if (alone or shapes.is_heading(first)) and (known := self._heading(first)):
            return known
        is_note = shapes.is_sentence(first) and not self.mostly_sentences and not any(map(shapes.is_data, rest))
        is_note = is_note and not shapes.is_data(first) and (not name or min(row.filled) in self.name_columns)
        if shapes.is_heading(first) or is_note or (alone and not name and not shapes.is_data(first) and row[0]):
            if above_players:
                return Verdict.IN_DOUBT, "looks like a heading, so the rows below may need skipping too"
            return Verdict.NO_PLAYER, "It is a note."
        if not name and not self.layout.detail(row, Topic.EMAIL) and not self.layout.detail(row, Topic.RATING):
            return Verdict.NO_PLAYER, "It has no name."
        bare = alone and self.full_rows >= max(2, (len(self.rows) + 1) // 2)
        unlike = alone and self._is_unlike(name)
        is_phrase = name[:1].isdigit() or (name[:1].isupper() and shapes.small_words(name) > 0)
        is_label = bare and above_players and shapes.is_name(name) and self.single_words == 1
        if (apart and (bare or unlike)) or (unlike and (is_label or (is_phrase and (bare or at >= self.last_player)))):
            return Verdict.IN_DOUBT, "is unlike the other rows, and may be a heading or a note"
        if bare and not self.header.line and at == 0:
            return Verdict.IN_DOUBT, "may be a title"
        return None

    def _heading(self, text: str) -> Finding | None:
        if says_only(shapes.without_remarks(text) or text, *ABSENT, beside=(Word.PERSON,)):
            return Verdict.HEADS_ABSENT, "It heads those who do not play."
        if shapes.is_heading(text) and says_only(text, Word.PERSON, Word.YES, Word.STATUS):
            return Verdict.HEADS_PLAYERS, "It is a heading."
        return None


def _is_total(text: str) -> bool:
    return says_only(text, Word.TOTAL, beside=(Word.PERSON, Word.RATING, Word.OTHER))
