// abap-adt-api was written against real SAP systems, so it checks the simulator from outside.
import assert from 'node:assert/strict';
import test from 'node:test';
import { ADTClient } from 'abap-adt-api';
import { adtClient, demoSource, startSimulator } from './support.mjs';

const pricing = '/sap/bc/adt/oo/classes/zcl_sales_pricing';
const report = '/sap/bc/adt/programs/programs/zpg_demo';

/**
 * Gives a text the line ends that SAP sends.
 * @param {string} text
 */
const asServed = (text) => text.trimEnd().replaceAll('\n', '\r\n');

for (const release of ['758', '750']) {
  test(`abap-adt-api reads from the simulator as ${release}`, async (t) => {
    const system = await startSimulator(t, '--release', release);
    const adt = adtClient(system);

    await t.test('logon', async () => {
      await assert.rejects(adtClient({ ...system, password: 'wrong' }).login(), /401/);
      await adt.login();
      assert.equal(adt.loggedin, true);
    });

    await t.test('search', async () => {
      const found = await adt.searchObject('ZCL_SALES_R*', 'CLAS/OC');
      assert.deepEqual(
        found.map((hit) => [hit['adtcore:name'], hit['adtcore:packageName']]),
        [['ZCL_SALES_REBATE', 'ZSALES_PRICING'], ['ZCL_SALES_RUN_FREIGHT', 'ZSALES'], ['ZCL_SALES_RUN_QUOTE', 'ZSALES']],
      );
      const [namespaced] = await adt.searchObject('/ACME/CL_*');
      const { metaData } = await adt.objectStructure(namespaced['adtcore:uri']);
      assert.equal(metaData['adtcore:name'], '/ACME/CL_SALES_TAX_CALCULATION');
    });

    await t.test('package', async () => {
      const { nodes } = await adt.nodeContents('DEVC/K', 'ZSALES_PRICING');
      assert.deepEqual(
        nodes.filter((node) => node.OBJECT_NAME).map((node) => [node.OBJECT_TYPE, node.OBJECT_URI]),
        [['CLAS/OC', pricing], ['CLAS/OC', '/sap/bc/adt/oo/classes/zcl_sales_rebate']],
      );
    });

    await t.test('source, by the links in the metadata', async () => {
      const read = async (uri) => (await adt.getObjectSource(uri)).trimEnd();
      assert.equal(await read(ADTClient.mainInclude(await adt.objectStructure(report))), asServed(demoSource('reports/zpg_demo.prog.abap')));
      const includes = ADTClient.classIncludes(await adt.objectStructure(pricing));
      assert.equal(await read(includes.get('main')), asServed(demoSource('pricing/zcl_sales_pricing.clas.abap')));
      assert.equal(await read(includes.get('testclasses')), asServed(demoSource('pricing/zcl_sales_pricing.clas.testclasses.abap')));
      await assert.rejects(read('/sap/bc/adt/programs/programs/zmissing/source/main'), { err: 404, type: 'ExceptionResourceNotFound' });
    });

    await t.test('outline', async () => {
      const { components } = await adt.classComponents(pricing);
      assert.deepEqual(
        components.filter((part) => part['adtcore:type'] === 'CLAS/OM').map((part) => `${part.visibility} ${part.level} ${part['adtcore:name']}`),
        [
          'public static FOR_CUSTOMER',
          'public instance CONSTRUCTOR',
          'private instance DISCOUNT_PERCENT',
          'private instance UNIT_COST',
          'public instance ZIF_SALES_PRICING~PRICE_ITEM',
        ],
      );
    });

    await t.test('syntax check', async () => {
      const main = `${report}/source/main`;
      assert.deepEqual(await adt.syntaxCheck(main, report, demoSource('reports/zpg_demo.prog.abap')), []);
      const messages = await adt.syntaxCheck(main, report, 'REPORT zpg_demo.\nIF 1 = 1.\nENDLOOP.\n');
      assert.deepEqual(messages.map(({ uri, line, severity }) => ({ uri, line, severity })), [{ uri: main, line: 3, severity: 'E' }]);
    });

    await t.test('query', async () => {
      const { values } = await adt.runQuery('SELECT order_id, order_date, net_amount, currency FROM zsales_order WHERE order_id = 1001');
      assert.deepEqual(values, [{ ORDER_ID: 1001, ORDER_DATE: new Date('2025-01-13'), NET_AMOUNT: 3819.76, CURRENCY: 'EUR' }]);
      const companies = await adt.tableContents('T001');
      assert.deepEqual(companies.values.map((row) => row.BUKRS), ['1000', '2000', '3000']);
      await assert.rejects(adt.runQuery('SELECT * FROM zmissing'), { err: 400, message: /ZMISSING/ });
    });

    // The client matches one of the two namespace prefixes that real systems use, and the simulator has that as 7.50.
    await t.test('where-used', { skip: release !== '750' }, async () => {
      const references = await adt.usageReferences(pricing);
      assert.deepEqual(
        references.filter((user) => user['adtcore:type'] === 'CLAS/OC').map((user) => user['adtcore:name']),
        ['ZCL_SALES_ORDER', 'ZCL_SALES_PRICING', 'ZCL_SALES_RUN_FREIGHT'],
      );
      const [{ snippets }] = await adt.usageReferenceSnippets(references.filter((user) => user['adtcore:name'] === 'LOAD'));
      assert.deepEqual(
        snippets.map(({ uri, content }) => content.slice(uri.start.column, uri.end.column)),
        ['zcl_sales_pricing'],
      );
    });

    await adt.logout();
  });
}
