import assert from "node:assert/strict";
import { startFakeMapbox, TOKEN, town } from "../support/fake_mapbox.ts";
import { MODEL_KEY, startFakeModels } from "../support/fake_models.ts";
import { runCommand } from "../support/process.ts";
import { call, refIn, type Step, together } from "../support/scripted_model.ts";

const HALL = town.landmarks.townHall;

/** Runs an example as its command does, with a scripted model and the fake Mapbox. */
async function runExample(name: string, args: string[], typed: string[], ...steps: Step[]) {
  await using mapbox = startFakeMapbox();
  await using models = startFakeModels(...steps);
  const { code, stdout, stderr } = await runCommand(args, {
    deno: ["run", "-ER", "--allow-net=127.0.0.1", `docs/examples/${name}.ts`],
    stdin: typed.map((line) => `${line}\n`).join(""),
    env: {
      MAPBOX_ACCESS_TOKEN: TOKEN,
      MAPBOX_API_ENDPOINT: mapbox.endpoint,
      ANTHROPIC_API_KEY: MODEL_KEY,
      ANTHROPIC_BASE_URL: `${models.origin}/v1`,
      OPENAI_API_KEY: MODEL_KEY,
      OPENAI_BASE_URL: `${models.origin}/v1`,
    },
  });
  assert.equal(code, 0, stderr);
  assert.deepEqual(mapbox.refusals, []);
  return { stdout, prompts: models.prompts, requests: mapbox.requests };
}

const repeat: Step = ({ results }) => results.join("\n");

Deno.test("the starter answers from Mapbox's tools", async () => {
  const search = call("search_and_geocode_tool", { q: HALL.name });
  const { stdout } = await runExample("starter", ["Where is the town hall?"], [], search, repeat);
  assert.ok(stdout.includes(HALL.address), stdout);
});

Deno.test("the hotel concierge books only what the guest approves", async () => {
  const { stdout, prompts } = await runExample(
    "hotel_concierge",
    [HALL.name],
    ["Supper for two. I'm on 415-555-0132.", "n", "Make it three.", "y"],
    call("book_outing", { id: "supper", seats: 2 }),
    "Not booked.",
    call("book_outing", { id: "supper", seats: 3 }),
    call("list_outings"),
    repeat,
  );
  assert.match(stdout, /"seats":2} Go ahead.*book_outing: denied.*Go ahead.*book_outing: ok/s);
  assert.match(stdout, /"price":120,"seats":1/);
  assert.equal(prompts[0]!.last, "Supper for two. I'm on [phone].");
});

Deno.test("the food concierge passes a ref from search to navigation", async () => {
  const { stdout, prompts, requests } = await runExample(
    "food_concierge",
    [HALL.name],
    ["Dinner?"],
    call("search", { task: "Find restaurants." }),
    call("reachable_places_tool", { origin: HALL.name, category: "restaurant" }),
    "The first is best.",
    ({ last }) => call("navigation", { task: "Walk to the first.", refs: [refIn(last)] }),
    ({ last }) =>
      call("directions_tool", { coordinates: [HALL.name, `${refIn(last)}#1`], profile: "walking" }),
    repeat,
  );
  assert.deepEqual(prompts[0]!.tools, ["search", "navigation"]);
  const first = town.places.find(({ name }) => prompts[2]!.last.includes(`\n1. ${name}`))!;
  const end = requests.at(-1)!.path.split(/;|%3B/)[1]!.split(",").map(parseFloat);
  assert.ok(town.metres(first.position, [end[0]!, end[1]!]) < 20);
  assert.match(stdout, /directions_tool: ok.*navigation: ok.*Route: /s);
});

Deno.test("the property finder ranks homes by meaning, then checks the best on foot", async () => {
  const { prompts } = await runExample(
    "property_finder",
    town.center.map(String),
    ["Somewhere quiet with a garden?"],
    call("find_homes", { wish: "quiet garden", min_beds: 2, max_price: 700_000, near: HALL.name }),
    ({ last }) =>
      together(
        call("walkability", { home: `${refIn(last)}#1` }),
        call("reachable_places_tool", {
          origin: `${refIn(last)}#1`,
          category: "school",
          minutes: 30,
        }),
      ),
    "The cottage.",
  );
  const { homes } = JSON.parse(prompts[1]!.last);
  assert.deepEqual(homes.map(({ beds }: { beds: number }) => beds), [3, 4]);
  const [walkability, schools] = prompts[2]!.results;
  assert.ok(JSON.parse(walkability!).cafe > 20, walkability);
  assert.match(schools!, /^1\. \w+ \w+ School/m);
});
