// The calls that grader/web/desk.cpp answers. Addresses are relative, and so keep the token.

/**
 * @typedef {{file: string, line: number, note: string}} Spot
 * @typedef {{kind: string, severity: string, message: string, locations: Spot[], advice: string, detail: string}} Finding
 * @typedef {{name: string, met: ?boolean, value: ?number, limit: number, limit_is_minimum: boolean, counts: string,
 *   note: string, explanation: string, limiter: ?string, costliest: ?Spot}} Goal
 * @typedef {{file: string, seed: number, verdict: string, findings: Finding[], goals: Goal[], failed_case: ?string,
 *   cases: {status: string}[], printed: string, notes: string[]}} Result
 * @typedef {{result: Result, text: string, help: ?{page: string, heading: string}, next: ?string,
 *   replayCase: string}} Checked
 * @typedef {{text: string, digest: string, setAside?: ?string}} WorkText
 * @typedef {{shown: string[], total: number}} Hints
 * @typedef {{file: string, task: string, lesson: string, hints: Hints, cases: string[], isStarter: boolean}} Opened
 * @typedef {{next: ?string, exercises: {name: string, chapter: string, status: string}[]}} Listing
 */

export const UNREACHABLE =
  "pmpp serve does not answer. Start it again, and open the address that it prints. Your text is still here to copy.";

/**
 * Throws the server's own words if it refuses.
 * @param {string} address
 * @param {RequestInit} options
 */
export async function load(address, options = {}) {
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(UNREACHABLE);
  if (!response.ok) throw new Error((await response.text()) || "That is too large.");
  return response;
}

/**
 * @param {string} action
 * @param {Record<string, string>} query
 */
export const get = async (action, query = {}) => (await load(`api/${action}?${new URLSearchParams(query)}`)).json();

/**
 * @param {string} action
 * @param {Record<string, string>} query
 */
export const post = (action, query, body = "") =>
  load(`api/${action}?${new URLSearchParams(query)}`, { method: "POST", body });
