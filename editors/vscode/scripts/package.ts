// Makes the .vsix, with the version that Cargo.toml has, and prints its path.
//
//   npm run package -- [--out FOLDER] [--target PLATFORM --program FILE]
//
// With --program, the package carries that build of tfsteady, and is only for PLATFORM, such as linux-x64.

import { chmodSync, cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const source = path.dirname(import.meta.dirname);
const repository = path.join(source, "../..");

function cargoVersion(): string {
  const version = /^version = "(.+)"/m.exec(readFileSync(path.join(repository, "Cargo.toml"), "utf8"))?.[1];
  if (version === undefined) {
    throw new Error("Cargo.toml has no version.");
  }
  return version;
}

/** Bundles the code, and gathers the licenses of the packages that went into it. */
async function bundle(stage: string): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: source,
    entryPoints: ["src/extension.ts"],
    outfile: path.join(stage, "dist/extension.cjs"),
    bundle: true,
    external: ["vscode"],
    format: "cjs",
    platform: "node",
    target: "node20",
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const license = readdirSync(path.join(source, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (license === undefined) {
      throw new Error(`${folder} has no license file.`);
    }
    return `${path.basename(folder)}\n\n${readFileSync(path.join(source, folder, license), "utf8")}`;
  });
  writeFileSync(path.join(stage, "dist/NOTICES.txt"), notices.join("\n\n"));
}

const { out, target, program } = parseArgs({
  options: { out: { type: "string" }, target: { type: "string" }, program: { type: "string" } },
}).values;
if ((target === undefined) !== (program === undefined)) {
  throw new Error("Give both --target and --program, or neither.");
}

const version = cargoVersion();
const packagePath = path.resolve(
  out ?? path.join(source, "dist"),
  `tfsteady-${version}${target ? `-${target}` : ""}.vsix`,
);
const stage = mkdtempSync(path.join(tmpdir(), "tfsteady-vsix-"));
try {
  const manifest = JSON.parse(readFileSync(path.join(source, "package.json"), "utf8")) as object;
  const files = ["README.md", "LICENSE", "dist", ...(program ? ["bin"] : [])];
  writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, version, files }, null, 2));
  cpSync(path.join(source, "README.md"), path.join(stage, "README.md"));
  cpSync(path.join(repository, "LICENSE"), path.join(stage, "LICENSE"));
  await bundle(stage);
  if (program) {
    const copy = path.join(stage, "bin", path.basename(program));
    cpSync(program, copy);
    chmodSync(copy, 0o755);
  }
  mkdirSync(path.dirname(packagePath), { recursive: true });
  await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
  console.log(packagePath);
} finally {
  rmSync(stage, { recursive: true });
}
