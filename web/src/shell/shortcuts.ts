// Shortcuts are written like "Mod+Shift+F". Mod is Cmd on a Mac and Ctrl elsewhere. Alt is
// Control+Option on a Mac, where Option alone types characters.

const mac = /Mac|iPhone|iPad/.test(navigator.userAgent);
const MAC_SIGNS: Record<string, string> = { Mod: "⌘", Alt: "⌃⌥", Shift: "⇧" };
const SIGNS: Record<string, string> = {
  Comma: ",",
  Period: ".",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
};

export function shortcutText(keys: string): string {
  if (!mac) return keys.replace("Mod", "Ctrl");
  return keys
    .split("+")
    .map((key) => MAC_SIGNS[key] ?? key)
    .join("");
}

export function shortcutOf(event: KeyboardEvent): string | undefined {
  const { ctrlKey, metaKey, altKey, shiftKey, key, code } = event;
  const mod = !altKey && (mac ? metaKey && !ctrlKey : ctrlKey && !metaKey);
  const alt = altKey && !metaKey && ctrlKey === mac;
  if (key === "F1" && !ctrlKey && !metaKey && !altKey && !shiftKey) return key;
  if (!mod && !alt) return undefined;
  // The key's place stands in where the layout types no Latin letter there.
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : (SIGNS[code] ?? code.replace("Key", ""));
  return `${mod ? "Mod" : "Alt"}+${shiftKey ? "Shift+" : ""}${name}`;
}
