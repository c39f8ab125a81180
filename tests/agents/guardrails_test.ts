import * as fc from "fast-check";
import assert from "node:assert/strict";
import {
  Agent,
  Blocked,
  blockKeywords,
  type Guardrail,
  memoryStore,
  scrubPii,
} from "../../src/agents/mod.ts";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { call, scriptedModel, together } from "../support/scripted_model.ts";
import { registry, statuses, tool } from "./sample_tools.ts";

const WHO = { tenant: "default", conversationId: "chat" };
const scrub = (text: string) => scrubPii().input!(text, WHO);

Deno.test("guardrails run in order on messages, results and replies", async () => {
  const mark = (sign: string): Guardrail => {
    const hook = (text: string) => text + sign;
    return { input: hook, output: hook, toolResult: hook };
  };
  const model = scriptedModel({ text: "Wait", ...call("echo") }, "Bye");
  const guardrails = [mark("1"), mark("2")];
  const agent = new Agent({ model, tools: registry(tool("echo")), guardrails });
  assert.equal((await agent.run("chat", "Hi")).text, "Bye12");
  assert.deepEqual(model.prompts[1]!.lines.map(({ text }) => text), ["Hi12", "Wait12", "ok12"]);
});

Deno.test("a guardrail that breaks lets nothing through", async () => {
  let runs = 0;
  const agent = new Agent({
    model: scriptedModel(call("echo")),
    tools: registry(tool("echo", () => runs++)),
    guardrails: [{ toolCall: () => Promise.reject(new Error("Moderation is down")) }],
  });
  await assert.rejects(agent.run("chat", "Go."), /Moderation is down/);
  assert.equal(runs, 0);
});

Deno.test("a keyword stops a message, a call and a reply, and none of it is streamed", async () => {
  const model = scriptedModel(call("echo", { text: "a casino" }), "Try the casino.");
  const guardrails = [blockKeywords(["casino"], "No.")];
  const agent = new Agent({ model, tools: registry(tool("echo")), guardrails });
  assert.partialDeepStrictEqual(await agent.run("chat", "A casino?"), { stopReason: "blocked" });
  assert.deepEqual([model.prompts, await agent.history("chat")], [[], []]);

  const events = await Array.fromAsync(agent.stream("chat", "Somewhere fun?"));
  assert.partialDeepStrictEqual(events, [
    { type: "tool_result", status: "denied" },
    { type: "text", text: "No." },
    { type: "stop", text: "No.", stopReason: "blocked" },
  ]);
  assert.doesNotMatch(JSON.stringify([events, await agent.history("chat")]), /Try/);
});

Deno.test("a stream says the refusal of a message, as it does that of a reply", async () => {
  const agent = new Agent({ model: scriptedModel(), guardrails: [blockKeywords(["bet"], "No.")] });
  const [first] = await Array.fromAsync(agent.stream("chat", "Bet?"));
  assert.deepEqual(first, { type: "text", text: "No." });
});

Deno.test("keywords match whole words, whatever their case, accents or spacing", () => {
  const { input } = blockKeywords(["sex", "strip club", "c++", "赌场"]);
  for (
    const text of ["SEX!", "séx", "s\u200bex", "ｓｅｘ", "strip\n club", "in C++", "附近的赌场吗"]
  ) {
    assert.throws(() => input!(text, WHO), Blocked, text);
  }
  for (const text of ["Essex Road", "a sextant", "airstrip clubhouse", "c"]) {
    assert.equal(input!(text, WHO), text);
  }
});

Deno.test("personal data becomes a label", () => {
  const samples = {
    email: ["ana.o'neil+x@mail.example.co.uk", "zoë@example.com"],
    phone: [
      "(415) 555-0132",
      "415.555.0132",
      "+1 415 555 0132",
      "+44 20 7946 0958",
      "020 7946 0958",
    ],
    card: ["4111 1111 1111 1111", "4111111111111111", "3782-822463-10005"],
    ssn: ["078-05-1120"],
    iban: ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000"],
  };
  for (const [kind, texts] of Object.entries(samples)) {
    for (const text of texts) assert.equal(scrub(`Use ${text}. Thanks`), `Use [${kind}]. Thanks`);
  }
  assert.ok(!`${scrub(`My token is ${TOKEN}`)}`.includes(TOKEN));
});

Deno.test("a card is found with its expiry, and two phones side by side", () => {
  assert.equal(scrub("4111 1111 1111 1111 12/29"), "[card] 12/29");
  assert.equal(scrub("415-555-0132,415-555-0133"), "[phone],[phone]");
});

Deno.test("an IBAN is found before a capitalised word, and a phone with any separator", () => {
  assert.equal(scrub("ES91 2100 0418 4502 0005 1332 BIC CAIX"), "[iban] BIC CAIX");
  assert.equal(scrub("IBAN BE68 5390 0754 7034 THEN GO"), "IBAN [iban] THEN GO");
  for (
    const phone of [
      "06.12.34.56.78",
      "+33.6.12.34.56.78",
      "030/1234567",
      "0176/12345678",
      "0151 123456789",
      "+49 30 / 123456",
      "+33\u00a06\u00a012\u00a034\u00a056\u00a078",
      "415\u2011555\u20110132",
    ]
  ) assert.equal(scrub(`Call ${phone} now`), "Call [phone] now");
});

Deno.test("addresses, postcodes, times and coordinates are left alone", () => {
  for (
    const text of [
      "1600 Pennsylvania Ave NW, Washington, DC 20500-0003",
      "10 Downing St, London SW1A 2AA",
      "Av. Paulista 1578, 01310-200 São Paulo",
      "東京都千代田区1-1-1 100-0001",
      "2027-01-04T08:30:00+01:00, 04-01-2027 08:30",
      `48°51'24.1"N 2°21'07.9"E`,
      "+48.8566+002.3522/",
      "600x400@2x.png",
      "05.01.2027 or 05/01/2027 10:00",
    ]
  ) assert.equal(scrub(text), text);

  const degrees = (max: number) => fc.double({ min: -max, max, noNaN: true });
  const joint = fc.constantFrom(",", ", ", " ", ";");
  const digits = fc.integer({ min: 0, max: 17 });
  const property = fc.property(degrees(180), degrees(90), joint, digits, (lon, lat, joint, n) => {
    const text = [lon.toFixed(n), lat.toFixed(n), lon, lat].join(joint);
    assert.equal(scrub(text), text);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

Deno.test("routes, matrices and their refs pass through the scrubber whole", async () => {
  await using api = startFakeMapbox();
  const coordinates = town.inCategory("hotel").slice(0, 8).map(({ position }) => position);
  const calls = together(
    call("directions_tool", { coordinates, geometries: "geojson" }),
    call("matrix_tool", { coordinates, annotations: "duration,distance" }),
  );
  const { toolCalls } = await new Agent({
    model: scriptedModel(calls, "Done."),
    tools: registry().addMapbox({ token: TOKEN, endpoint: api.endpoint }),
    guardrails: [scrubPii()],
  }).run("chat", "Go.");
  assert.deepEqual(statuses({ toolCalls }).sort(), ["directions_tool ok", "matrix_tool ok"]);
  for (const { text, result } of toolCalls) assert.equal(text, result!.content[0].text);
});

Deno.test("scrubbed data reaches neither the model nor the store, with exceptions", async () => {
  const store = memoryStore();
  const model = scriptedModel(together(call("guest"), call("shop")), "Done.");
  const tools = registry(tool("guest", () => "078-05-1120"), tool("shop", () => "415-555-0199"));
  const guardrails = [scrubPii({ keep: ["email"], exceptTools: ["shop"] })];
  await new Agent({ model, tools, guardrails, store }).run("chat", "a@b.example 415-555-0132");
  assert.deepEqual(
    model.prompts[1]!.lines.map(({ text }) => text),
    ["a@b.example [phone]", "", "[ssn]", "415-555-0199"],
  );
  const stored = (await store.tail('["default","chat"]', 10)).join();
  assert.deepEqual(stored.match(/555-\d+|078-05/g), ["555-0199"]);
});
