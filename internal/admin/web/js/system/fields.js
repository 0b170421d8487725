// The fields of a system as the form asks for them and explains them.
/** @import { Draft } from './draft.js' */

/**
 * @typedef {object} Field
 * @property {keyof Draft} key
 * @property {'text' | 'password' | 'number' | 'list' | 'switch' | 'choice'} kind
 * @property {string} label
 * @property {string} [help]
 * @property {string} [example]
 * @property {boolean} [required]
 * @property {number} [max] of a number; the least is 1
 * @property {boolean} [half] shares its row with a neighbour
 * @property {boolean} [nested] refines the switch above it
 * @property {{value: string, label: string, help: string, when?: (draft: Draft) => boolean}[]} [options]
 * @property {(draft: Draft) => boolean} [when] whether it applies
 */

/** @type {(draft: Draft) => boolean} */
const writes = (draft) => draft.allow_write && !draft.production;
/** @type {(draft: Draft) => boolean} */
const debugs = (draft) => draft.allow_debug && !draft.production;
/** @type {(draft: Draft) => boolean} */
const byCertificate = (draft) => draft.logon === 'certificate';
/** @type {(draft: Draft, ...stores: string[]) => boolean} */
const keptIn = (draft, ...stores) => draft.logon !== 'cookies' && stores.includes(draft.store);

/** @type {{title: string, lead: string, folded?: boolean, fields: Field[]}[]} */
export const sections = [
  {
    title: 'Connection',
    lead: 'Where the system answers HTTP requests.',
    fields: [
      { key: 'name', kind: 'text', label: 'Name', required: true, example: 'DEV',
        help: 'What you and the agent call this system.' },
      { key: 'url', kind: 'text', label: 'URL', required: true, example: 'https://sap-dev.example.com:44300',
        help: 'Host and port, without a path. Transaction SMICM lists the ports under Goto › Services.' },
      { key: 'client', kind: 'text', label: 'Client', half: true, help: 'Three digits, as on the logon screen.' },
      { key: 'language', kind: 'text', label: 'Language', half: true, help: 'For texts and messages, such as EN or DE.' },
    ],
  },
  {
    title: 'Logon',
    lead: 'The agent works as this SAP user, within that user’s authorisations.',
    fields: [
      { key: 'logon', kind: 'choice', label: 'Log on with', options: [
        { value: 'password', label: 'Password', help: 'Once SAP refuses it, it is not sent again until you change it or test the system.' },
        { value: 'certificate', label: 'Certificate', help: 'An X.509 client certificate that SAP maps to your user. It needs HTTPS.' },
        { value: 'cookies', label: 'Cookies', help: 'For single sign-on: the cookies of a logon in your browser.' },
      ] },
      { key: 'username', kind: 'text', label: 'User', help: 'Your SAP user name. A certificate or cookies do without it.' },
      { key: 'client_cert', kind: 'text', label: 'Certificate file', required: true, when: byCertificate,
        help: 'The path of a PEM or PKCS#12 file (.p12, .pfx).' },
      { key: 'client_key', kind: 'text', label: 'Key file', when: byCertificate,
        help: 'Only if the private key is in a PEM file of its own.' },
      { key: 'cookie_file', kind: 'text', label: 'Cookie file', required: true, when: (draft) => draft.logon === 'cookies',
        help: 'The path of the exported cookies. The file is read again whenever it changes.' },
      { key: 'store', kind: 'choice', label: 'Keep the password in', when: (draft) => draft.logon !== 'cookies', options: [
        { value: 'none', label: 'None needed', when: byCertificate, help: 'Choose a place if a password protects the certificate’s file.' },
        { value: 'keychain', label: 'Keychain', when: (draft) => draft.keychain_offered,
          help: 'Your operating system’s store for secrets (password_keychain). The entry is bound to URL, client and user.' },
        { value: 'file', label: 'Systems file', help: 'As plain text in a file that only your account can read.' },
        { value: 'variable', label: 'Environment variable', help: 'The file then holds only the variable’s name.' },
      ] },
      { key: 'password', kind: 'password', label: 'Password', when: (draft) => keptIn(draft, 'keychain', 'file'),
        help: 'It is never shown again. If the URL or the proxy changes, it must be entered anew.' },
      { key: 'password_env', kind: 'text', label: 'Variable', required: true, example: 'SAP_DEV_PASSWORD', when: (draft) => keptIn(draft, 'variable'),
        help: 'Its name, without $ or %. It must be set before sap-mcp starts.' },
    ],
  },
  {
    title: 'Permissions',
    lead: 'An agent can always read code, and can never change SAP’s standard objects.',
    fields: [
      { key: 'production', kind: 'switch', label: 'Production system',
        help: 'Forbids changing, running and debugging, whatever else is set, and turns table data off unless you allow it.' },
      { key: 'allow_write', kind: 'switch', label: 'Change code', when: (draft) => !draft.production,
        help: 'Create, edit, activate and delete your own objects. The journal keeps the text from before each change.' },
      { key: 'write_packages', kind: 'list', label: 'Packages', nested: true, when: writes,
        help: 'Names or patterns with *, separated by commas. An empty list allows nothing.' },
      { key: 'limit_objects', kind: 'switch', label: 'Limit by object name', nested: true, when: writes,
        help: 'Within those packages, allow only some objects.' },
      { key: 'write_objects', kind: 'list', label: 'Objects', nested: true, example: 'ZCL_SALES_*, ZSALES_*', when: (draft) => writes(draft) && draft.limit_objects,
        help: 'Names or patterns. An empty list allows nothing.' },
      { key: 'require_transport', kind: 'switch', label: 'Require a transport request', nested: true, when: writes,
        help: 'Refuses a change in a transportable package unless a request is named or already holds the object.' },
      { key: 'allow_debug', kind: 'switch', label: 'Run and debug', when: (draft) => !draft.production,
        help: 'Run classes, reports and tests, use the debugger, start and delete traces. Code that runs can change data.' },
      { key: 'debug_timeout', kind: 'number', label: 'Longest stop', max: 86400, half: true, nested: true, when: debugs,
        help: 'Seconds until stopped code is released.' },
      { key: 'debug_listen_seconds', kind: 'number', label: 'Listening time', max: 86400, half: true, when: debugs,
        help: 'Seconds to wait for code to reach a breakpoint.' },
      { key: 'allow_data', kind: 'switch', label: 'Read table data',
        help: 'Query tables and views. The rows go to the agent, and so to the provider of its model.' },
      { key: 'deny_tables', kind: 'list', label: 'Denied tables', nested: true, when: (draft) => draft.allow_data,
        help: 'Names or patterns that no query may read, not even through a view. Tables of passwords and keys are denied anyway.' },
      { key: 'allow_tables', kind: 'list', label: 'Exceptions', nested: true, when: (draft) => draft.allow_data,
        help: 'Whole names: a table of passwords or keys that may be read after all, or a view whose tables cannot be found out.' },
    ],
  },
  {
    title: 'Network and cache',
    lead: 'Certificates, proxy and limits. The defaults suit most systems.',
    folded: true,
    fields: [
      { key: 'verify_ssl', kind: 'switch', label: 'Verify the server’s certificate',
        help: 'Without this, others on the network could pose as the system and read your password.' },
      { key: 'ca_bundle', kind: 'text', label: 'CA bundle',
        help: 'The path of a PEM file with your company’s authorities. With one, the certificate is always verified.' },
      { key: 'proxy', kind: 'text', label: 'Proxy', example: 'http://proxy.example.com:8080',
        help: 'If empty, HTTPS_PROXY, HTTP_PROXY and NO_PROXY apply.' },
      { key: 'timeout', kind: 'number', label: 'Timeout', max: 3600, half: true, help: 'Seconds for an ordinary request. Activation gets longer.' },
      { key: 'max_parallel', kind: 'number', label: 'Parallel requests', max: 64, half: true, help: 'The most that are sent to this system at once.' },
      { key: 'cache', kind: 'switch', label: 'Cache sources', help: 'Keeps sources on this computer’s disk, which makes searches faster.' },
    ],
  },
];
