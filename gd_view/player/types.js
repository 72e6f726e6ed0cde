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
 * @property {number[]} [edges] of the chart, at which dots stay
 * @property {number} [digits]
 * @property {number[]} [negligible] for each value, what is only rounding
 * @property {number} [knee] the iteration from which the axis is squeezed
 * @property {number} [room]
 */
/** @typedef {Follow & {kind: string, inverse: number[][], ends?: number[], isPinned?: boolean}} Handle */
/**
 * @typedef {object} Track
 * @property {number} trace
 * @property {number[]} [upto]
 * @property {Record<string, Packed>} [frames]
 * @property {string} [part] of a grid of parabolas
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
/** @typedef {{step: number, excess: number, moved: number[], isTried: boolean}} Moment */
/**
 * @typedef {object} Trial
 * @property {number} [alpha]
 * @property {string} [colour]
 * @property {number[]} [shift] of the start, along each direction
 * @property {number} [iteration] at which a parabola's dot was first taken in hand
 * @property {{panel: number, span: number}} [held] a panel that must keep its scale
 * @property {number} [top] the most J − J* that the held dot can make
 * @property {number} [moves] made so far, while the coefficients are fitted by hand
 */
/** @typedef {{middle: number, span: number, reach: number}} PanelWindow `reach` is how far from its bottom a dot is at the top */
/**
 * @typedef {object} ParabolaGrid
 * @property {number} run
 * @property {number} reach
 * @property {boolean} zooms
 * @property {string} floorcolor
 * @property {string} tagcolor
 * @property {{index: number, names: string[], symbol: string, best: number, middle: number, span: number, tags: string[]}[]} panels
 * @property {Record<"values" | "offsets" | "steps", number[][]>} frames
 * @property {Record<"values" | "offsets", Follow>} follow
 * @property {boolean} [hidesSteps]
 */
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
 * @property {{choices: string[][], at: string} | null} planes
 * @property {ParabolaGrid | null} parabolas
 * @property {{trace: number, texts: string[]}[]} names of lines, each from long to short
 * @property {string[][]} row_names
 * @property {string} summary
 * @property {[string, Packed | string[]][]} numbers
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
 * @property {string[]} captions for each frame, or none if one caption suits them all
 * @property {number | null} restAt
 * @property {Trial} [byHand] a lesson's fit by hand as it stands: it opens so, and reports each move
 * @property {Record<string, string>} dark
 * @property {Show} [heldBack] what stands in for it while a class guesses
 */
/**
 * @typedef {object} Look
 * @property {Record<string, string>} colours replacements, empty in the light theme
 * @property {string} font
 * @property {number} zoom how much larger type and lines are drawn
 * @property {boolean} [isSpare] whether there are two charts at most
 */
/** @typedef {{clientX: number, clientY: number, pointerType?: string}} Pointer */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Rectangle */
