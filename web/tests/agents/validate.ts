// Holds what agent.ts has received against the SDK's schema, and prints the names of the types that
// it met. Usage: node validate.ts LOG
import { Ajv2020 } from "ajv/dist/2020.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";

type Definition = { "x-method"?: string; properties?: object };
type Message = { method?: string; params?: object; result?: object };

const file = "../../node_modules/@agentclientprotocol/sdk/schema/v1/schema.json";
const { $defs } = JSON.parse(readFileSync(join(import.meta.dirname, file), "utf8")) as {
  $defs: Record<string, Definition>;
};
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ $defs }, "acp");
const typeOf = (method: string) =>
  Object.keys($defs).find(
    (name) => $defs[name]?.["x-method"] === method && !name.endsWith("Response"),
  );

const met = new Set<string>();
for (const line of readFileSync(process.argv[2] ?? "", "utf8")
  .trim()
  .split("\n")) {
  const { received } = JSON.parse(line) as { received?: Message };
  if (!received) continue;
  const type = received.method ? typeOf(received.method) : "RequestPermissionResponse";
  if (!type || !ajv.validate(`acp#/$defs/${type}`, received.params ?? received.result)) {
    throw new Error(`${line}: ${ajv.errorsText()}`);
  }
  met.add(type);
}
console.log([...met].join("\n"));
