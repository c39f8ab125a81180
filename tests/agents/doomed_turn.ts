// deno-lint-ignore-file no-console
/** Runs an approved booking beside a look-up, and hangs in both until it is killed. */

import { Agent, requireApproval } from "../../src/agents/mod.ts";
import { call, scriptedModel, together } from "../support/scripted_model.ts";
import { openStore } from "./open_store.ts";
import { booking, ids, never, registry, tool } from "./sample_tools.ts";

const hang = (report: string) => () => (console.log(report), never());
const agent = new Agent({
  model: scriptedModel(together(call("book"), call("look"))),
  tools: registry(booking(hang("booking")).book, tool("look", hang("looking"))),
  guardrails: [requireApproval(() => true)],
  store: await openStore(Deno.args[0]!),
  leaseMs: 1_500,
});
await agent.resume("killed", { approve: ids(await agent.run("killed", "Book it.")) });
