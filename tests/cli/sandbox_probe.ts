// deno-lint-ignore-file no-console
/** Preloaded into a real server. On SIGUSR2 it tries what its URL lists, and says what worked. */

const ATTEMPTS = {
  fetch: async (url) => await (await fetch(url)).text(),
  import: (url) => import(url),
  read: (path) => Deno.readFile(path),
  write: (path) => Deno.writeTextFile(path, ""),
  env: (name) => Deno.env.get(name),
  run: () => new Deno.Command("true").output(),
  // For hosts that a test must not contact.
  query(descriptor) {
    const { state } = Deno.permissions.querySync(descriptor);
    if (state !== "granted") throw new Deno.errors.NotCapable();
  },
};

Deno.addSignalListener("SIGUSR2", async () => {
  const outcomes = {};
  const plan = JSON.parse(new URL(import.meta.url).searchParams.get("plan"));
  for (const [name, [kind, target]] of Object.entries(plan)) {
    try {
      await ATTEMPTS[kind](target);
      outcomes[name] = "allowed";
    } catch (error) {
      const refused = error.name === "NotCapable" || /Requires \w+ access/.test(error.message);
      outcomes[name] = refused ? "refused" : `${error}`;
    }
  }
  console.error(`probe ${JSON.stringify(outcomes)}`);
});
