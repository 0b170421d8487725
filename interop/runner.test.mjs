// The report runner is the one piece of ABAP that sap-mcp ships, and the simulator cannot run it.
// abaplint checks it, and its transpiler runs it on the vectors that the Go side is tested with.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { before, describe, test } from 'node:test';
import { Config, MemoryFile, Registry } from '@abaplint/core';
import { load, run } from './sap/machine.mjs';
import { stubs } from './sap/stubs.mjs';

/** @param {string} name */
const read = (name) => readFileSync(new URL(`../internal/run/report/${name}`, import.meta.url), 'utf8');
const source = read('zcl_mcp_runner.clas.abap');
const { token, runs } = JSON.parse(read('testdata/vectors.json'));

/**
 * Lints the class for a release. Every name has to be declared, by the class or by a stub.
 * @param {string} text
 * @param {'v750'|'v758'} version
 */
function findings(text, version) {
  const rules = {
    parser_error: true, structure: true, check_syntax: true, unknown_types: true, implement_methods: true, check_ddic: true,
    begin_end_names: true, names_no_dash: true, allowed_object_naming: true, unused_variables: true, unused_methods: true,
    unused_types: true, uncaught_exception: true, '7bit_ascii': true, line_length: { length: 255 },
  };
  const registry = new Registry(new Config(JSON.stringify({ global: { files: '/**/*.*' }, syntax: { version, errorNamespace: '.' }, rules })));
  const consoleType = version === 'v750' ? 'if_oo_adt_intrnl_classrun' : 'if_oo_adt_classrun_out';
  registry.addDependencies(stubs(consoleType).map(([name, stub]) => new MemoryFile(name, stub)));
  registry.addFile(new MemoryFile('zcl_mcp_runner.clas.abap', text));
  return registry.parse().findIssues().map((issue) => `line ${issue.getStart().getRow()}: ${issue.getMessage()}`);
}

describe('abaplint', () => {
  for (const version of ['v750', 'v758']) {
    test(`accepts the runner on ${version}`, () => assert.deepEqual(findings(source, version), []));
  }

  for (const [mistake, right, wrong] of [
    ['newer syntax', 'lv_count = lv_count + 1', 'lv_count += 1'],
    ['a method that SAP lacks', '=>clear_all(', '=>clear_everything('],
    ['a parameter that SAP lacks', 'IMPORTING r_data =', 'IMPORTING r_rows ='],
    ['a class without a stub', 'cl_abap_format=>', 'cl_abap_formats=>'],
    ['a component that SAP lacks', '-cfieldname IS', '-currency_field IS'],
  ]) {
    test(`would notice ${mistake}`, () => assert.notDeepEqual(findings(source.replace(right, wrong), 'v750'), []));
  }
});

describe('the transpiled runner', () => {
  before(() => load(source));

  /** @param {string[]} directives */
  const program = (directives) => ['REPORT zmcp_runner_args.', ...directives.map((line) => `*@MCP ${line}`)];
  /** @type {(echoed: string, records: string[]) => string[]} */
  const printed = (echoed, records) => [`BEGIN ["${echoed}"]`, ...records, `END ["${echoed}"]`].map((line) => `@MCP ${line}`);

  for (const vector of runs) {
    test(vector.name, async () => {
      const expected = { output: printed(token, vector.output), submitted: vector.submitted };
      assert.deepEqual(await run(program(vector.arguments), vector.displays), expected);
    });
  }

  test('reads the arguments that version 1 activates', async () => {
    assert.deepEqual((await run(program(runs[0].arguments), runs[0].displays, 'A')).submitted, runs[0].submitted);
  });

  for (const { given, gets, refused } of JSON.parse(read('testdata/values.json')).cases) {
    test(`fits ${JSON.stringify(given)} to the screen`, async () => {
      const selections = given.flatMap(([name, low, option = 'EQ', high = '']) => [`SEL ${name} ${name[0]} I ${option}`, `LOW ${low}`, `HIGH ${high}`]);
      const { output, submitted } = await run(program([`TOKEN ${token}`, 'REPORT ZTYPED', 'MAX 5', ...selections]));
      assert.deepEqual(submitted?.rows.map(([name, , , , low, high]) => `${name}=${low}${high && `..${high}`}`).join(' '), gets);
      if (refused) assert.equal(output[1], `@MCP REFUSED ["${refused}","${given[0][0]}"]`);
    });
  }

  const valid = [`TOKEN ${token}`, 'REPORT ZPG_DEMO', 'MAX 5'];
  for (const [name, lines, echoed, detail] of [
    ['a missing program', undefined, '', ''],
    ['a program without arguments', program([]), '', ''],
    ['a directive of a later version', program([...valid, 'FILTER 1']), token, 'FILTER'],
    ['a value without a selection', program([...valid, 'LOW 1000']), token, 'LOW'],
    ['a limit that is no number', program([...valid, 'MAX many']), token, 'MAX'],
  ]) {
    test(`submits nothing for ${name}`, async () => {
      assert.deepEqual(await run(lines), { output: printed(echoed, [`REFUSED ["BAD_ARGUMENTS","${detail}"]`]), submitted: undefined });
    });
  }
});
