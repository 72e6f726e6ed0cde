// The shape of what gd_view/charts/show.py sends.

/** @typedef {{dtype: "f4" | "f8", bdata: string, shape?: string}} Packed */
/** @typedef {{trace: number, upto?: number[], frames?: Record<string, Packed>}} Track */
/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} note
 * @property {Record<string, any>[]} data
 * @property {Record<string, any>} layout
 * @property {Track[]} tracks
 * @property {boolean} clickable
 */
/**
 * @typedef {object} Show
 * @property {string} id
 * @property {{views: View[], selected: number}[]} panels
 * @property {number[]} holds
 * @property {[string, string[]][]} readout
 * @property {string} arrangement
 * @property {number | null} restAt
 * @property {Record<string, string>} dark
 */
/**
 * @typedef {object} Look
 * @property {Record<string, string>} colours replacements, empty in the light theme
 * @property {string} font
 * @property {number} zoom how much larger type and lines are drawn
 */
