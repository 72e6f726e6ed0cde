"""What is said of a class's table of answers, and of its marks."""

from collections import Counter
from collections.abc import Mapping

from gd_core.phrases import counted, listed, quoted, short
from gd_core.teaching.class_answers import Answer, Answers, Field, Marked
from gd_core.teaching.marking import Mark
from gd_core.teaching.questions import ITERATIONS, Question
from gd_view.wording.mistakes import advice
from gd_view.wording.questions import coefficient_names


def answer_name(answers: Answers, answer: Answer, symbol: str) -> str:
    names = coefficient_names(next(iter(answers.questions.values())), symbol)
    return f"{names[answer[1]]} after {answer[0]}"


def field_name(field: Field) -> str:
    part = f", number {field.place + 1} of {field.size}" if field.size > 1 else ""
    header = f": {short(field.header, 40)}" if field.header else ""
    return f"Column {field.column + 1}{part}{header}"


def columns_taken(answers: Answers, fields: Mapping[Answer, Field], symbol: str) -> str:
    def source(field: Field) -> str:
        return quoted(field.header) if field.header else f"column {field.column + 1}"

    taken: dict[int, tuple[Field, list[str]]] = {}
    for answer, field in fields.items():
        taken.setdefault(field.column, (field, []))[1].append(answer_name(answers, answer, symbol))
    return (
        "; ".join(f"{listed(names)} from {source(field)}" for field, names in taken.values()) + "."
    )


def why_not_marked(answers: Answers) -> str:
    if answers.found:
        return "No marks yet. The values do not show where every answer is: choose the rest below."
    return (
        "No marks were given, as no column matches this set's answers. Use the set name, method "
        "and conventions that the sheet was made with. If these are they, choose the columns below."
    )


def mistake_named(question: Question, found: Mark | None) -> str:
    if found is None or found.first_wrong is None or found.lacks_digits:
        return ""
    titles = [advice(mistake, question.problem)[0] for mistake in found.mistakes]
    return "; or: ".join(titles) or "No known mistake"


def class_summary(questions: Mapping[str, Question], marks: Mapping[str, Marked]) -> str:
    marked = {name: one.mark for name, one in marks.items() if one.mark}
    whole = sum(one.right_iterations == ITERATIONS for one in marked.values())
    told = (
        f"Of {counted(len(marks), 'student')}, {len(marked):,} could be marked, and {whole:,} had "
        "everything right."
    )
    named = Counter(
        mistake_named(questions[name], one) for name, one in marked.items() if one.mistakes
    )
    if not named:
        return told
    most = max(named.values())
    if most == 1 and len(named) > 1:
        return f"{told} No known mistake was made twice."
    commonest = [quoted(title) for title, count in named.items() if count == most]
    each = " each" if len(commonest) > 1 else ""
    by = f"by {counted(most, 'student')}{each}"
    return f"{told} The commonest mistake: {listed(commonest)}, {by}."
