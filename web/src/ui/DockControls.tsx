import { AppWindow, Maximize2, PanelBottom, PanelRight, PictureInPicture2 } from "lucide-preact";
import { detachChat, dock, dockChat, type Dock } from "../state/dock";
import { isChatWindow } from "../state/link";
import { narrow } from "../state/theme";
import { IconButton, type Icon } from "./Button";
import { MenuButton } from "./Menu";

const PLACES: Record<Dock, { label: string; icon: Icon }> = {
  right: { label: "Dock right", icon: PanelRight },
  bottom: { label: "Dock at the bottom", icon: PanelBottom },
  main: { label: "Open in the main pane", icon: Maximize2 },
};

/** Moves the chat; belongs at the end of its header. */
export function DockControls() {
  if (isChatWindow) {
    const back = () => dockChat(dock.value);
    return <IconButton icon={PictureInPicture2} label="Return to the main window" onClick={back} />;
  }
  if (narrow.value) return null;
  const items = () => [
    ...(Object.keys(PLACES) as Dock[]).map((place) => ({
      ...PLACES[place],
      checked: dock.value === place,
      run: () => dockChat(place),
    })),
    { label: "Open in its own window", icon: AppWindow, run: detachChat },
  ];
  return <MenuButton icon={PLACES[dock.value].icon} label="Move the chat" items={items} />;
}
