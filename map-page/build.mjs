// Writes the bundle into the Python package. With --check, fails if the one there is out of date.

import { build } from "esbuild";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";

const { outputFiles, metafile } = await build({
  entryPoints: [
    { in: "src/main.ts", out: "map" },
    { in: "src/style.css", out: "map" },
  ],
  outdir: "../analysis/archline/report/bundle",
  bundle: true,
  minify: true,
  lineLimit: 200,
  target: ["chrome123", "firefox121", "safari17.5"],
  metafile: true,
  write: false,
});

/** The licences of the libraries in the script, each text once. */
function notices() {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const libraries = new Set(inputs.flatMap((path) => path.match(/^node_modules\/([^/]+)/)?.[1] ?? []));
  const users = new Map();
  for (const library of [...libraries].sort()) {
    const licence = readFileSync(`node_modules/${library}/LICENSE`, "utf8").trim();
    users.set(licence, [...(users.get(licence) ?? []), library]);
  }
  return [...users].map(([licence, names]) => `/*! ${names.join(", ")}\n\n${licence}\n*/\n`).join("");
}

for (const { path, text } of outputFiles) {
  const heading = "/* Built from map-page/ by `npm run build`. */\n";
  const wanted = heading + text + (extname(path) === ".js" ? notices() : "");
  if (!process.argv.includes("--check")) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, wanted);
  } else if (!existsSync(path) || readFileSync(path, "utf8").replaceAll("\r\n", "\n") !== wanted) {
    console.error(`${path} is out of date: run \`npm run build\`.`);
    process.exitCode = 1;
  }
}
