// Fills dist/ with all that the extension carries: its code, the server's wheel and pip.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

// Some systems' Python comes without pip, so it travels with the server.
const PIP = "pip==26.3.1";

const extension = fileURLToPath(new URL("..", import.meta.url));
const repository = join(extension, "..");
const dist = join(extension, "dist");

function findPip() {
  const candidates = [
    ["uv", "tool", "run", "pip"],
    ...["python3", "python", "py"].map((name) => [name, "-m", "pip"]),
  ];
  const found = candidates.find(
    ([program, ...rest]) => spawnSync(program, [...rest, "--version"]).status === 0,
  );
  return found ?? fail("Building the server's wheel needs uv, or Python with pip.");
}

function buildWheels() {
  const [program, ...pip] = findPip();
  // Both wheels are pure Python, so it does not matter which Python builds them.
  const options = ["--quiet", "--no-deps", "--ignore-requires-python", "--wheel-dir", dist];
  if (spawnSync(program, [...pip, "wheel", ...options, repository, PIP], { stdio: "inherit" }).status !== 0) {
    fail("The server's wheel could not be built.");
  }
  const wheel = (name) => readdirSync(dist).find((file) => file.startsWith(`${name}-`));
  const project = readFileSync(join(repository, "pyproject.toml"), "utf8");
  return {
    server: wheel("archline"),
    pip: wheel("pip"),
    python: project.match(/^requires-python = ">=([\d.]+)"/m)[1],
    digest: createHash("sha256")
      .update(readFileSync(join(dist, wheel("archline"))))
      .digest("hex")
      .slice(0, 12),
  };
}

/** Our licence, then those of the packages that were bundled. */
function licences(inputs) {
  const packages = new Set(
    inputs.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const texts = [...packages].sort().map((name) => {
    const folder = join(extension, name);
    const file = readdirSync(folder).find((file) => /^licen[sc]e/i.test(file));
    return `${name.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  return [readFileSync(join(repository, "LICENSE"), "utf8"), ...texts].join("\n\n---\n\n");
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

rmSync(dist, { recursive: true, force: true });
const { metafile } = buildSync({
  absWorkingDir: extension,
  entryPoints: ["src/extension.ts"],
  outdir: dist,
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  define: { CARRIED: JSON.stringify(buildWheels()) },
});
writeFileSync(join(dist, "LICENSES.txt"), licences(Object.keys(metafile.inputs)));
