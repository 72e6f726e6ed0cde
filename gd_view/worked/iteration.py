"""One iteration in seven stages, each in matrix form and then number by number."""

from gd_core.data.reader.names import name_key
from gd_core.phrases import quoted
from gd_core.teaching.worked import WorkedStep
from gd_view.wording import labels
from gd_view.wording.numbers import exact, subscript
from gd_view.worked.tex import Stage, Tex, added, course_of_cost, powered

STAGE_NAMES = ("X and y", "Predict", "Errors", "Cost", "Sums", "Gradient", "Update")


def iteration_stages(tex: Tex, step: WorkedStep) -> list[Stage]:
    builders = (_table, _predict, _errors, _cost, _sums, _gradient, _update)
    return [
        Stage(name, *build(tex, step)) for name, build in zip(STAGE_NAMES, builders, strict=True)
    ]


def legend(tex: Tex) -> str:
    names = tex.problem.design.names[: tex.most_features]
    named = {subscript("x", j + 1): name for j, name in enumerate(names)}
    told = [
        f"{symbol} is {quoted(name)}"
        for symbol, name in (named | {"y": tex.problem.design.target}).items()
        if name_key(symbol) != name_key(name)
    ]
    return f"{', '.join(told)}." if told else ""


def _rows_named(tex: Tex, step: WorkedStep) -> str:
    first, last, count = step.rows.start + 1, step.rows.stop, len(step.rows)
    if count == tex.problem.n_rows:
        return f"all n = {count:,} rows" if count > 1 else "the one row"
    return f"row {last:,}" if count == 1 else f"rows {first:,} to {last:,}"


def _design_matrix(tex: Tex, step: WorkedStep) -> str:
    return tex.matrix(step.X[:, : tex.most], step.is_cut, tex.has_more_columns)


def _table(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    problem = tex.problem
    formula = labels.scaling_formula(problem.scaling, problem.intercept)
    scaled = "not scaled" if problem.scaling == "none" else f"scaled as {formula}"
    ones = "a column of ones for the intercept, then " if problem.intercept else ""
    rows = f" These are the first {len(step.y)} of {len(step.rows):,} rows." if step.is_cut else ""
    if len(step.rows) < problem.n_rows:
        rows = f" This step uses {_rows_named(tex, step)} alone.{rows}"
    if tex.symbol == "wb" and problem.intercept:
        rows += " The vector w holds b first."
    rows += f" {tex.left_out}".rstrip()
    given = [
        f"X = {_design_matrix(tex, step)}",
        f"y = {tex.column(step.y, step.is_cut)}",
        f"{tex.beta}^{{({step.iteration - 1})}} = {tex.coefficients(step.beta)}",
    ]
    # On a phone the line breaks between these, never after an equals sign.
    formula = r" \qquad \allowbreak ".join(f"{{{equation}}}" for equation in given)
    return f"X holds {ones}the features, {scaled}: {legend(tex)}{rows}", [formula]


def _predict(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    sums = [tex.products(row[: tex.most], step.beta, tex.has_more_columns) for row in step.X]
    return "Each row times the coefficients gives its prediction, ŷ.", [
        rf"\hat{{y}} = X{tex.beta} = {_design_matrix(tex, step)} {tex.coefficients(step.beta)}"
        rf" = {tex.column(step.predictions, step.is_cut)}",
        *(
            rf"\hat{{y}}_{{{step.rows[i] + 1}}} = {total} = {tex.number(step.predictions[i])}"
            for i, total in enumerate(sums)
        ),
    ]


def _errors(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    predicted, actual, errors = (
        tex.column(values, step.is_cut) for values in (step.predictions, step.y, step.errors)
    )
    return "The error e is the prediction minus the truth, in that order.", [
        rf"e = \hat{{y}} - y = {predicted} - {actual} = {errors}"
    ]


def _cost(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    n = str(len(step.rows))
    squares = added([f"{tex.factor(error)}^2" for error in step.errors], step.is_cut)
    sentence = f"The cost J squares the errors and adds them over {_rows_named(tex, step)}."
    if len(step.rows) < tex.problem.n_rows:
        sentence += f" So n is {n} here. Over the whole table, J is {tex.plain(step.cost)}."
    if step.ridge:
        share = (
            " times this step's share of the rows" if len(step.rows) < tex.problem.n_rows else ""
        )
        ridge, slopes = (
            tex.number(step.ridge),
            step.slopes[int(tex.problem.intercept) : tex.most],
        )
        shrunk = added([f"{tex.factor(slope)}^2" for slope in slopes], tex.has_more_columns)
        return f"{sentence} Ridge adds the squared slopes, times λ{share}.", [
            rf"J = {tex.cost_factor('n')} [ e^\top e + \lambda \sum_j {tex.beta}_j^2 ]"
            rf" = {tex.cost_factor(n)} [ {squares} + {ridge} ( {shrunk} ) ]",
            rf"J = {tex.cost_factor(n)} [ {tex.number(step.squared_error)} + {ridge} \cdot"
            rf" {tex.number(step.squared_slopes)} ] = {tex.number(step.step_cost)}",
        ]
    return sentence, [
        rf"J = {tex.cost_factor('n')} e^\top e = {tex.cost_factor(n)} [ {squares} ]",
        rf"J = {tex.cost_factor(n)} \cdot {tex.number(step.squared_error)}"
        f" = {tex.number(step.step_cost)}",
    ]


def _sums(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    is_cut = step.is_cut
    turned = tex.matrix(step.X.T[: tex.most], tex.has_more_columns, is_cut)
    if len(step.y) > 5:  # on its side it would run off the page
        turned = rf"{{{_design_matrix(tex, step)}}}^\top"
    return (
        "Each column of X times the errors, added over the rows: that column's share of blame.",
        [
            rf"X^\top (X{tex.beta} - y) = {turned} {tex.column(step.errors, is_cut)}"
            rf" = {tex.coefficients(step.error_sums)}",
            *(
                rf"x_{tex.index(j)}^\top e = {tex.products(step.X[:, j], step.errors, is_cut)}"
                rf" = {tex.number(step.error_sums[j])}"
                for j in tex.shown
            ),
        ],
    )


def _gradient(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    factor = tex.gradient_factor(str(len(step.rows)))
    times = rf"{factor} \cdot" if factor else ""
    sentence = (
        "The gradient ∇J says how steeply the cost rises with each coefficient. It points uphill."
    )
    formula, sums = rf"X^\top (X{tex.beta} - y)", tex.coefficients(step.error_sums)
    entries = [tex.factor(value) for value in step.error_sums[: tex.most]]
    if step.ridge:
        ridge = tex.number(step.ridge)
        sentence += " Ridge pulls each slope towards zero." + (
            " D drops the intercept." if tex.problem.intercept else ""
        )
        formula = rf"[ {formula} + \lambda {tex.slopes_only} {tex.beta} ]"
        sums = f"( {sums} + {ridge} {tex.coefficients(step.slopes)} )"
        entries = [
            rf"( {entry} + {ridge} \cdot {tex.factor(step.slopes[j])} )" if tex.index(j) else entry
            for j, entry in enumerate(entries)
        ]
    return sentence, [
        rf"\nabla J = {tex.gradient_factor('n')} {formula} = {factor} {sums}"
        f" = {tex.coefficients(step.gradient)}",
        *(
            rf"\partial J / \partial {tex.entry(j)} = {times} {entry} = "
            rf"{tex.number(step.gradient[j])}"
            for j, entry in enumerate(entries)
        ),
    ]


def _update(tex: Tex, step: WorkedStep) -> tuple[str, list[str]]:
    alpha, beta, t = powered(exact(step.first_alpha)), tex.beta, step.iteration
    went = course_of_cost(step)
    sentence = "All coefficients step downhill at once, from the same gradient."
    along, formulas = r"\nabla J", []
    if step.decay:
        now = powered(exact(float(f"{step.alpha:.{max(tex.decimals, 3) + 2}g}")))
        formulas.append(
            rf"\alpha = \frac{{{alpha}}}{{1 + {t - 1} / {powered(exact(step.decay))}}} = {now}"
        )
        alpha = now
    if step.momentum:
        sentence = (
            "The velocity v keeps the share μ of itself and gains the gradient. It sets the step."
        )
        along = f"v^{{({t})}}"
        formulas.append(
            rf"{along} = \mu v^{{({t - 1})}} + \nabla J = {powered(exact(step.momentum))}"
            f" {tex.coefficients(step.velocity)} + {tex.coefficients(step.gradient)}"
            f" = {tex.coefficients(step.next_velocity)}"
        )
    whole = "Over the whole table, " if len(step.rows) < tex.problem.n_rows else ""
    sentence += f" {whole}J {went} from {tex.plain(step.cost)} to {tex.plain(step.next_cost)}."
    return sentence, [
        *formulas,
        rf"{beta}^{{({t})}} = {beta}^{{({t - 1})}} - \alpha {along}"
        f" = {tex.coefficients(step.beta)} - {alpha} {tex.coefficients(step.next_velocity)}"
        f" = {tex.coefficients(step.next_beta)}",
        *(
            rf"{tex.entry(j)} \leftarrow {tex.number(step.beta[j])} - {alpha} \cdot"
            rf" {tex.factor(step.next_velocity[j])} = {tex.number(step.next_beta[j])}"
            for j in tex.shown
        ),
    ]
