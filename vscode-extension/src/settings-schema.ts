// Reads the settings' JSON Schema for a place in a TOML file that may be half typed.

export interface Schema {
  $ref?: string;
  definitions?: Record<string, Schema>;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  description?: string;
  enum?: unknown[];
}

const HEADER = /^\s*\[\[?\s*([\w.-]+)\s*\]\]?\s*(#.*)?$/;
const RULE_TYPE = /^\s*type\s*=\s*["']([\w-]+)["']/;

/** The keys of the table that holds a line. `prefix` is where the settings are, such as `tool.archline`. */
export function keysAt(root: Schema, lines: string[], line: number, prefix: string[]): Map<string, Schema[]> {
  const start = lines.findLastIndex((text, index) => index <= line && HEADER.test(text));
  const end = lines.findIndex((text, index) => index > line && HEADER.test(text));
  const path = lines[start]?.match(HEADER)?.[1]?.split(".") ?? [];
  if (!prefix.every((key, index) => path[index] === key)) return new Map();

  let tables = forms(root, root);
  for (const key of path.slice(prefix.length)) {
    tables = tables.flatMap((table) => forms(root, table.properties?.[key]));
  }
  const own = lines.slice(start + 1, end < 0 ? undefined : end);
  const type = own
    .find((text, index) => start + 1 + index !== line && RULE_TYPE.test(text))
    ?.match(RULE_TYPE)?.[1];
  const typed = tables.filter((table) => table.properties?.type?.enum?.includes(type));

  const keys = new Map<string, Schema[]>();
  for (const table of typed.length ? typed : tables) {
    for (const [key, schema] of Object.entries(table.properties ?? {})) {
      keys.set(key, [...(keys.get(key) ?? []), ...forms(root, schema)]);
    }
  }
  return keys;
}

/** A schema and all that it can stand for, with an array standing for its items. */
function forms(root: Schema, schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  const inner = [
    root.definitions?.[schema.$ref?.split("/").at(-1) ?? ""],
    schema.items,
    ...(schema.anyOf ?? []),
  ];
  return [schema, ...inner.flatMap((each) => forms(root, each))];
}
