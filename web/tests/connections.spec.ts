import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, expectAccessible, test } from "./fixtures.ts";

test("a connection is saved, checked, chosen for embeddings and removed", async ({ app, ibid }) => {
  const server = createServer((request, response) => {
    response.statusCode = request.url === "/v1/models" ? 200 : 404;
    response.end(JSON.stringify({ data: [{ id: "writer" }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const dialog = app.getByRole("dialog");
  const press = (name: string) => dialog.getByRole("button", { name, exact: true }).click();
  try {
    await app.keyboard.press("ControlOrMeta+,");
    await press("Connections");
    await expect(dialog).toContainText("keyring cannot be used");
    await press("Add a connection");
    await dialog.getByRole("combobox", { name: "Provider" }).selectOption("custom");
    await dialog.getByLabel("Name", { exact: true }).fill("team");
    await dialog.getByLabel("Address").fill(origin);
    await press("Save and check");
    await expect(dialog.getByRole("alert")).toContainText("/v1");

    await press("Edit team");
    await dialog.getByLabel("Address").fill(`${origin}/v1`);
    await dialog.getByLabel("Count it as remote").check();
    await expectAccessible(app);
    await press("Save and check");
    await expect(dialog.getByRole("listitem")).toContainText(/Remote.*lists 1 chat model/);

    await dialog.getByRole("combobox", { name: "Embeddings" }).selectOption("team");
    await dialog.getByLabel("Embedding model").fill("embedder");
    await press("Send notes to team");
    await expect.poll(() => ibid.run("config", "get", "search-model")).toBe("@team/embedder\n");

    await press("Remove team");
    await press("Remove the connection");
    await expect(dialog.getByRole("status")).toContainText("search-model is no longer");
    await expect(dialog.getByRole("listitem")).toBeHidden();
  } finally {
    server.close();
  }
});
