import { h } from '../dom.js';

/** Milliseconds before a question takes an answer other than Cancel. */
const timeToRead = 500;

/**
 * Resolves to the value of the button that was pressed. Enter and Escape both decline, with the empty text.
 * @param {string} question
 * @param {string} consequence
 * @param {string} layout the class of the buttons' form
 * @param {HTMLButtonElement[]} answers
 * @returns {Promise<string>}
 */
function ask(question, consequence, layout, answers) {
  const dialog = h('dialog', { 'aria-labelledby': 'question', 'aria-describedby': 'consequence' },
    h('h2', { id: 'question' }, question),
    h('p', { id: 'consequence' }, consequence),
    h('form', { method: 'dialog', class: layout }, answers));
  // A question can open under the pointer, between the clicks of a double click or of an impatient hand.
  dialog.addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
  for (const answer of answers.filter((button) => button.value)) {
    answer.disabled = true;
    setTimeout(() => { answer.disabled = false; }, timeToRead);
  }
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

const cancel = () => h('button', { class: 'button', autofocus: true }, 'Cancel');

/**
 * Asks before something that cannot be taken back.
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb the label of the button that agrees
 */
export async function confirm(question, consequence, verb) {
  return Boolean(await ask(question, consequence, 'actions', [cancel(), h('button', { class: 'button danger', value: 'yes' }, verb)]));
}

/**
 * Asks for one of several values.
 * @param {string} question
 * @param {string} consequence
 * @param {{value: string, label: string}[]} options
 */
export function choose(question, consequence, options) {
  return ask(question, consequence, 'options', [...options.map(({ value, label }) => h('button', { class: 'button', value }, label)), cancel()]);
}
