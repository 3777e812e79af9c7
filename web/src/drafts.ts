// Scripts that have been edited, in the browser's storage.
//
// Whatever is opened becomes a new draft at its first edit, so opening never overwrites one.

import { isWork, type Work } from "./link";

const PREFIX = "gelt.draft.";

/** Which draft this tab has open. */
const CURRENT = "gelt.current";

export interface Draft extends Work {
  key: string;
  savedAt: number;
}

/** The open draft, and what this tab last knew its stored form to be. */
let open: { key: string; stored: string | null } | undefined;

/** The latest first. */
export function drafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap(read).toSorted((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

function read(key: string): Draft[] {
  try {
    const draft: unknown = JSON.parse(localStorage.getItem(key) ?? "");
    return isWork(draft) ? [{ savedAt: 0, ...draft, key }] : [];
  } catch {
    return [];
  }
}

/** This tab's draft, or else the latest. */
export function lastDraft(): Draft | undefined {
  const all = drafts();
  return all.find(({ key }) => key === sessionStorage.getItem(CURRENT)) ?? all[0];
}

/** Edits go to `draft` from now on, or to a new one. */
export function openDraft(draft?: Draft): void {
  open = draft && { key: draft.key, stored: localStorage.getItem(draft.key) };
  if (draft) sessionStorage.setItem(CURRENT, draft.key);
}

/** False if the storage is full or forbidden. */
export function saveDraft(work: Work): boolean {
  try {
    // If another tab has changed it, each keeps its own.
    const isOwn = open && localStorage.getItem(open.key) === open.stored;
    const key = open && isOwn ? open.key : PREFIX + crypto.getRandomValues(new BigUint64Array(1)).join("");
    const stored = JSON.stringify({ ...work, savedAt: Date.now() });
    localStorage.setItem(key, stored);
    open = { key, stored };
    sessionStorage.setItem(CURRENT, key);
    return true;
  } catch {
    return false;
  }
}

export function deleteDraft(draft: Draft): void {
  localStorage.removeItem(draft.key);
}
