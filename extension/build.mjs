// Bundles the extension into a folder that Chrome can load: `node build.mjs [FOLDER]`.
import { existsSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = dirname(fileURLToPath(import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, "dist"));

await cp(join(root, "static"), outdir, { recursive: true });
// A folder of src/ui with an index.tsx is a screen.
const screens = Object.fromEntries(
  (await readdir(join(root, "src/ui")))
    .map((name) => [name, `src/ui/${name}/index.tsx`])
    .filter(([, entry]) => existsSync(join(root, entry))),
);
// Unminified, so that anyone can read what runs beside their logged-in tabs.
const common = { absWorkingDir: root, outdir, bundle: true, target: "chrome130", logLevel: "warning" };
await Promise.all([
  build({ ...common, entryPoints: { worker: "src/worker/index.ts", ...screens } }),
  build({
    ...common,
    entryPoints: { content: "src/content/index.ts" },
    // Two calls may race to inject it; a frame must keep its first copy and that copy's state.
    banner: { js: 'if (!Object.hasOwn(globalThis, "tabhand")) {' },
    footer: { js: "}" },
  }),
]);
