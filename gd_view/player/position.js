import { momentOf, trialMoments } from "./motion.js";

const MOST_BEYOND = 200; // steps that are added to a line between two frames

/** Where the player is: at a frame, at an iteration between two, or in a run tried by hand. */
export class Position {
  /**
   * @param {Motions | null} motions
   * @param {number} frame
   * @param {number | null} step
   * @param {Trial | null} trial
   */
  constructor(motions, frame, step = null, trial = null) {
    this.motions = motions;
    this.frame = frame;
    this.step = step ?? motions?.steps?.[frame] ?? null;
    this.trial = trial;
    this.isBetween = step !== null && step !== motions.steps[frame];
    this.colour = motions?.runs[0].color;
    this.tried = trial ? trialMoments(motions, trial) : [];
  }

  /**
   * @param {number} run
   * @param {Trial | null} trial
   * @returns {Moment} a start that is held stays in the hand; a new α is shown some steps on
   */
  moment(run, trial) {
    if (trial) return this.tried.at(trial.shift ? 0 : -1);
    const motion = this.motions.runs[run];
    return momentOf(motion, Math.min(this.step, motion.last));
  }

  /**
   * @param {number} run
   * @param {Trial | null} trial
   * @returns {Moment[]} those that the frame does not yet show
   */
  beyond(run, trial) {
    if (trial || !this.isBetween) return trial ? this.tried : [];
    const motion = this.motions.runs[run];
    const last = Math.min(this.step, motion.last);
    const length = Math.min(last - this.motions.steps[this.frame], MOST_BEYOND);
    return Array.from({ length }, (_, i) => momentOf(motion, last - length + 1 + i));
  }
}
