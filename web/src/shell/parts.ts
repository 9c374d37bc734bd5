// The parts whose code is not needed for the first paint.
import { lazy } from "../ui/lazy";

export const ChatPanel = lazy(async () => (await import("../chat/ChatPanel")).ChatPanel);
export const Reader = lazy(async () => (await import("../notes/Reader")).Reader);
export const Editor = lazy(async () => (await import("../notes/Editor")).Editor);
export const Comparison = lazy(async () => (await import("../notes/Comparison")).Comparison);
export const Panel = lazy(async () => (await import("../panels/Panel")).Panel);
export const FirstRun = lazy(async () => (await import("../setup/FirstRun")).FirstRun);
export const Settings = lazy(async () => (await import("../setup/Settings")).Settings);
export const FolderChooser = lazy(
  async () => (await import("../setup/FolderChooser")).FolderChooser,
);
export const FileDialogs = lazy(async () => (await import("../files/FileDialogs")).FileDialogs);
