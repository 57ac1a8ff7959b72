// The page's only way to the server.

/** @import { Results } from "./types.js" */

/** A token budget that cuts nothing. */
export const WHOLE = 100_000_000;

/** Moves the token out of the address, so that it is in no bookmark or copied link. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", "#map");
  }
}

/**
 * Calls a tool. What an answer says of its own limits is sent as a `notice` event.
 * @template {keyof Results} Tool
 * @param {Tool} tool
 * @param {object} args
 * @param {AbortSignal} [signal]
 * @returns {Promise<Results[Tool]>}
 */
export async function call(tool, args, signal) {
  const answer = await ask(`api/tools/${tool}`, { method: "POST", body: JSON.stringify(args), signal });
  if (answer.complete === false) {
    const detail = "The index is still being built, so this is only a part.";
    dispatchEvent(new CustomEvent("notice", { detail }));
  }
  return answer;
}

/**
 * A text that changes with the project.
 * @returns {Promise<string>}
 */
export const revision = async () => (await ask("revision", {})).revision;

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function ask(path, request) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}`, "Content-Type": "application/json" };
  const response = await fetch(path, { ...request, headers }).catch((cause) => {
    throw new Error("The server does not answer. Start `rutter ui` again, and open the address that it prints.", {
      cause,
    });
  });
  if (response.status === 401) {
    throw new Error("This page lacks the server's token. Open the whole address that `rutter ui` printed.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
