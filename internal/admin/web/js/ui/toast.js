// Says how an action ended.
import { h } from '../dom.js';
import { reason, sentence } from '../format.js';
import { icon } from './icons.js';

const shownFor = 4000;

export const toasts = h('div', { class: 'toasts', role: 'status' });

/** @type {(tone: 'ok' | 'warning' | 'failed', text: string, notes: string[]) => HTMLElement} */
function show(tone, text, notes) {
  const element = h('div', `toast ${tone}`,
    icon(tone),
    h('div', {}, h('strong', {}, text), notes.map((note) => h('p', {}, sentence(note)))),
    h('button', { class: 'button quiet square', 'aria-label': 'Dismiss', onclick: () => element.remove() }, icon('close')));
  return toasts.appendChild(element);
}

/**
 * Reports a success. One with notes stays until it is dismissed.
 * @param {string} text
 * @param {string[]} [notes]
 */
export function toast(text, notes = []) {
  const element = show('ok', text, notes);
  if (notes.length === 0) setTimeout(() => element.remove(), shownFor);
}

/**
 * Reports an action that got only part of the way. It stays until it is dismissed.
 * @param {string} text
 * @param {string[]} notes
 */
export function toastWarning(text, notes) {
  show('warning', text, notes);
}

/** @param {unknown} error */
export function toastFailure(error) {
  show('failed', 'That did not work', [reason(error)]);
}
