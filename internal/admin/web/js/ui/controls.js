// Buttons and other small parts.
import { h } from '../dom.js';
import { moment, sentence } from '../format.js';
import { icon } from './icons.js';
import { toastFailure } from './toast.js';
/** @import { IconName } from './icons.js' */

/** @typedef {'ok' | 'warning' | 'failed' | 'info' | 'skipped'} Tone Each has a colour and an icon. */
/**
 * @typedef {object} Look
 * @property {'primary' | 'danger' | 'quiet'} [kind]
 * @property {IconName} [icon]
 * @property {string} [name] the full name, where the label alone is ambiguous or empty
 */

/** @type {(label: string, look: Look) => Record<string, string | undefined>} */
const attributes = (label, { kind = '', name }) => ({
  class: `button ${kind} ${label ? '' : 'square'}`,
  'aria-label': name,
  title: label ? undefined : name,
});

/**
 * A button that is busy until its action ends, and reports an action that throws.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Look} [look]
 */
export function button(label, action, look = {}) {
  const element = h('button', { type: 'button', ...attributes(label, look) }, look.icon && icon(look.icon), label);
  element.addEventListener('click', async () => {
    // Not `disabled`, which would drop the keyboard's focus.
    if (element.ariaDisabled) return;
    element.ariaDisabled = 'true';
    try {
      await action();
    } catch (error) {
      toastFailure(error);
    } finally {
      element.ariaDisabled = null;
    }
  });
  return element;
}

/** @type {(label: string, href: string, look?: Look) => HTMLElement} */
export const linkButton = (label, href, look = {}) => h('a', { href, ...attributes(label, look) }, look.icon && icon(look.icon), label);

/** @type {(text: string, tone?: Tone) => HTMLElement} */
export const badge = (text, tone = 'skipped') => h('span', `badge ${tone}`, text);

/** @type {Record<string, Tone>} */
const outcomeTones = { ok: 'ok', refused: 'warning', unknown: 'warning', pending: 'warning', unfinished: 'warning', failed: 'failed' };

/** @param {string} word the outcome of a call or a change */
export const outcome = (word) => badge(word === 'ok' ? 'OK' : sentence(word), outcomeTones[word]);

/** @param {string} timestamp */
export const time = (timestamp) => h('time', { datetime: timestamp, title: new Date(timestamp).toString() }, moment(timestamp));

export const brand = () => h('span', 'brand', h('img', { src: 'icon.svg', alt: '', width: 26, height: 26 }), 'sap-mcp');
