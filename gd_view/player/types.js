// The shape of what gd_view/charts/show.py sends.

/** @typedef {{dtype: "f4" | "f8", bdata: string, shape?: string}} Packed */
/**
 * @typedef {object} Follow the iteration, the cost, or at + matrix × how far the run has moved
 * @property {boolean} [step]
 * @property {number} [lowest]
 * @property {number[]} [at]
 * @property {number[][]} [matrix]
 * @property {boolean} [largest]
 * @property {number[]} [limits]
 * @property {number} [digits]
 * @property {number} [listed]
 */
/** @typedef {Follow & {kind: string, inverse: number[][], ends?: number[], isPinned?: boolean}} Handle */
/**
 * @typedef {object} Track
 * @property {number} trace
 * @property {number[]} [upto]
 * @property {Record<string, Packed>} [frames]
 * @property {number} [run]
 * @property {Record<string, Follow>} [follow]
 * @property {number[]} [stemsFrom]
 * @property {{x: number[], y: number[], aspect: number}} [squares]
 */
/**
 * @typedef {object} RunMotion
 * @property {number[]} curvatures
 * @property {number[][]} places from the optimum: at the start, or at every step if alpha is null
 * @property {number | null} alpha
 * @property {number} last
 * @property {string} color
 */
/** @typedef {{runs: RunMotion[], steps: number[] | null, trialSteps: number}} Motions */
/** @typedef {{step: number, excess: number, moved: number[]}} Moment */
/** @typedef {{alpha?: number, colour?: string, shift?: number[]}} Trial */
/** @typedef {import("./position.js").Position} Position */
/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} note
 * @property {Record<string, any>[]} data
 * @property {Record<string, any>} layout
 * @property {Track[]} tracks
 * @property {Record<string, any>[]} stages
 * @property {Record<number, number[]>} shown_during
 * @property {Record<string, any> | null} trial
 * @property {Handle | null} handle
 */
/**
 * @typedef {object} Show
 * @property {string} id
 * @property {{views: View[], selected: number}[]} panels
 * @property {number[]} holds
 * @property {[string, string[], Follow | null][]} readout
 * @property {Motions | null} motions
 * @property {string} arrangement
 * @property {{name: string, label: string, first: number, texts: string[], at: number}[]} dials
 * @property {number | null} restAt
 * @property {Record<string, string>} dark
 */
/**
 * @typedef {object} Look
 * @property {Record<string, string>} colours replacements, empty in the light theme
 * @property {string} font
 * @property {number} zoom how much larger type and lines are drawn
 */
