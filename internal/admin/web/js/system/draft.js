// Between a system's settings and what the form holds.
/** @import { Edit, Server, Settings, System } from '../contract.js' */

/** @typedef {ReturnType<typeof draftOf>} Draft The form's values: text as typed, and choices that the file has no field for. */

/** @param {Settings} settings */
export function logonOf(settings) {
  if (settings.client_cert) return 'certificate';
  return settings.cookie_file ? 'cookies' : 'password';
}

/**
 * Where a system's password is kept.
 * @param {System} system
 */
export function storeOf(system) {
  if (system.password_keychain) return 'keychain';
  if (system.password_env) return 'variable';
  return system.status.has_password ? 'file' : 'none';
}

/**
 * @param {Server} server
 * @param {System} [system] none for a new one
 */
export function draftOf(server, system) {
  const settings = system ?? server.defaults;
  return {
    ...settings,
    name: system?.name ?? '',
    password: '',
    logon: logonOf(settings),
    store: system ? storeOf(system) : 'none',
    keychain_offered: server.keychain || settings.password_keychain,
    limit_objects: settings.write_objects !== null,
    write_packages: settings.write_packages.join(', '),
    write_objects: settings.write_objects?.join(', ') ?? '',
    deny_tables: settings.deny_tables.join(', '),
    allow_tables: settings.allow_tables.join(', '),
    timeout: String(settings.timeout),
    max_parallel: String(settings.max_parallel),
    debug_timeout: String(settings.debug_timeout),
    debug_listen_seconds: String(settings.debug_listen_seconds),
  };
}

/** @param {string} text */
const list = (text) => text.split(/[\s,;]+/).filter(Boolean);
/** @param {string} text */
const integer = (text) => (text === '' ? null : Number(text));
/** @param {string} text */
const trimmed = (text) => text.trim() || null;

/**
 * The fields of the file that a draft stands for, without the password.
 * @param {Draft} draft
 */
export function fieldsOf(draft) {
  const store = draft.logon === 'cookies' ? 'none' : draft.store;
  const byCertificate = draft.logon === 'certificate';
  return {
    name: draft.name.trim(),
    url: draft.url.trim(),
    client: trimmed(draft.client),
    language: trimmed(draft.language),
    username: trimmed(draft.username),
    password_env: store === 'variable' ? trimmed(draft.password_env) : null,
    password_keychain: store === 'keychain' || null,
    client_cert: byCertificate ? trimmed(draft.client_cert) : null,
    client_key: byCertificate ? trimmed(draft.client_key) : null,
    cookie_file: draft.logon === 'cookies' ? trimmed(draft.cookie_file) : null,
    verify_ssl: draft.verify_ssl,
    ca_bundle: trimmed(draft.ca_bundle),
    proxy: trimmed(draft.proxy),
    timeout: integer(draft.timeout),
    max_parallel: integer(draft.max_parallel),
    cache: draft.cache,
    production: draft.production,
    allow_write: draft.allow_write,
    write_packages: list(draft.write_packages),
    write_objects: draft.limit_objects ? list(draft.write_objects) : null,
    require_transport: draft.require_transport,
    allow_debug: draft.allow_debug,
    debug_timeout: integer(draft.debug_timeout),
    debug_listen_seconds: integer(draft.debug_listen_seconds),
    allow_data: draft.allow_data,
    deny_tables: list(draft.deny_tables),
    allow_tables: list(draft.allow_tables),
  };
}

/** @type {(draft: Draft) => boolean} */
const takesPassword = (draft) => draft.logon !== 'cookies' && (draft.store === 'file' || draft.store === 'keychain');

/**
 * Whether the password that is stored for a system still serves its draft.
 * @param {Draft} saved
 * @param {Draft} draft
 */
export function keepsPassword(saved, draft) {
  /** @type {(keyof Draft)[]} */
  const boundTo = ['logon', 'url', 'proxy'];
  // A password can move from the file to the keychain, but not back.
  if (saved.store === 'keychain') boundTo.push('store', 'client', 'username');
  return takesPassword(saved) && boundTo.every((key) => saved[key] === draft[key]);
}

/**
 * Only what the user changed, so that the rest stays as the file has it by then.
 * @param {Draft} saved
 * @param {Draft} draft
 * @returns {Edit}
 */
export function editOf(saved, draft) {
  /** @type {Edit} */
  const before = fieldsOf(saved);
  /** @type {Edit} */
  const edit = Object.fromEntries(Object.entries(fieldsOf(draft))
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])));
  // The default of allow_data follows production, and must not overrule what the form shows.
  if ('production' in edit) edit.allow_data = draft.allow_data;
  if (takesPassword(draft) && draft.password) {
    edit.password = draft.password;
    if (draft.store === 'keychain') edit.password_keychain = true;
  } else if (saved.store === 'file' && !takesPassword(draft)) {
    edit.password = null;
  }
  return edit;
}
