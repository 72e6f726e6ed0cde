// The one formula in the browser. Along a direction of curvature λ, t steps of batch descent
// multiply the error by (1 − αλ)ᵗ. All else here applies matrices that were sent with the show.

/**
 * Where a run is after some steps, along each of the bowl's directions.
 * @param {RunMotion} run
 * @param {number} step
 * @param {Trial | null} trial
 * @returns {Moment}
 */
export function momentOf(run, step, trial = null) {
  const [first] = run.places;
  const shift = trial?.shift ?? first.map(() => 0);
  const start = first.map((place, k) => place + shift[k]);
  const alpha = trial?.alpha ?? run.alpha;
  const moved =
    run.alpha === null && step > 0
      ? run.places[step].map((place, k) => place - first[k])
      : start.map((error, k) => shift[k] + error * change(alpha * run.curvatures[k], step));
  const place =
    run.alpha === null && step > 0
      ? run.places[step]
      : start.map((error, k) => error * (1 - alpha * run.curvatures[k]) ** step);
  const excess = place.reduce((sum, error, k) => sum + (run.curvatures[k] * error ** 2) / 2, 0);
  return { step, excess, moved, isTried: Boolean(trial) };
}

/**
 * @param {number} shrink αλ, which can be too small to subtract from 1
 * @param {number} step
 * @returns {number} (1 − αλ)ᵗ − 1
 */
function change(shrink, step) {
  return shrink < 0.5 ? Math.expm1(step * Math.log1p(-shrink)) : (1 - shrink) ** step - 1;
}

/**
 * @param {number[][]} matrix
 * @param {number[]} vector
 * @returns {number[]}
 */
export function times(matrix, vector) {
  return matrix.map((row) => row.reduce((sum, entry, k) => sum + entry * vector[k], 0));
}

/**
 * @param {Follow} follow
 * @param {Moment} moment
 * @returns {number[]}
 */
export function valuesAt({ step, knee, room, lowest, at, matrix, largest, limits, edges }, moment) {
  const isSqueezed = moment.step > knee && !moment.isTried; // see charts/time_axis.py
  if (step) return [isSqueezed ? knee + room * Math.log(moment.step / knee) : moment.step];
  let values = matrix
    ? times(matrix, moment.moved).map((change, i) => at[i] + change)
    : [lowest + moment.excess];
  if (largest) values = [Math.max(...values.map(Math.abs))];
  // Only the run's own chart says that a dot at its edge is off it, so a trial's dots just leave.
  const [low, high] = (!moment.isTried && edges) || limits || [-Infinity, Infinity];
  return values.map((value) => Math.min(Math.max(value, low), high));
}

/**
 * The steps of a run that is being tried by hand, until it is far beyond any chart.
 * @param {Motions} motions
 * @param {Trial} trial
 * @returns {Moment[]}
 */
export function trialMoments({ runs: [run], trialSteps }, trial) {
  const moments = [momentOf(run, 0, trial)];
  const isNear = () => moments.at(-1).excess <= 1e3 * moments[0].excess;
  const goesOn = run.alpha !== null && trial.moves === undefined;
  while (goesOn && moments.length <= trialSteps && isNear()) {
    moments.push(momentOf(run, moments.length, trial));
  }
  return moments;
}
