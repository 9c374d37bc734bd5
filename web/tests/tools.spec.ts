import { join } from "node:path";
import { expect, expectAccessible, test } from "./fixtures.ts";

const SERVER = `node '${join(import.meta.dirname, "mcp/sdk_server.ts")}' v2 stdio`;

test("a server is added and bound, and a client is given its line", async ({
  scripted,
  app,
  ibid,
}) => {
  void scripted;
  const toggle = (name: string) => app.getByRole("switch", { name, exact: true });
  await app.keyboard.press("ControlOrMeta+,");
  await app.getByRole("dialog").getByRole("button", { name: "Tools" }).click();
  await app.getByRole("button", { name: "Add an MCP server" }).click();
  await app.getByLabel("Name", { exact: true }).fill("shop");
  await app.getByLabel("Command or address").fill("no-such-program");
  await app.keyboard.press("Enter");
  await expect(app.getByRole("dialog").getByRole("alert")).toContainText("not found");
  await app.getByLabel("Command or address").fill(SERVER);
  await app.keyboard.press("Enter");

  await app.getByRole("button", { name: /^shop 0 of 3 on/ }).click({ timeout: 20_000 });
  await toggle("shop").click();
  await expect(toggle("shop/count")).toBeChecked();
  await toggle("shop/count").click();
  await expect(app.getByText("2 of 3 on")).toBeVisible();
  await expectAccessible(app);
  await app.getByRole("button", { name: "Remove shop" }).click();
  await app.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(toggle("shop")).toBeHidden();

  await app.getByRole("button", { name: /^Built in/ }).click();
  await toggle("edit_note").click();
  await expect(toggle("edit_note")).not.toBeChecked();

  await app.getByRole("button", { name: "MCP clients", exact: true }).click();
  const line = app.getByRole("dialog").locator("pre");
  await app.getByRole("switch", { name: /edit without asking/ }).click();
  await expect(line).toContainText(`mcp --vault ${ibid.root} --allow-writes`);
  await app.getByRole("combobox", { name: "Client" }).selectOption("http");
  await expect(line).toContainText(`${new URL(ibid.url).origin}/mcp?vault=${ibid.vault}`);
});
